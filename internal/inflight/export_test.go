package inflight

import "net/http"

// IsolatedHandler is [Handler] with a budget of its own, so that tests do not meet.
func IsolatedHandler(next http.Handler) http.Handler { return new(budget).handler(next) }
