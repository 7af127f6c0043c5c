package docs

import "net/http"

// CloseWhenAsked closes the connection after a request that says "Onceplane-Connection: close", as each Execute
// does. A script may not set Connection itself, and a browser silently resends a request that loses its response
// on a connection that has been used before.
func CloseWhenAsked(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Onceplane-Connection") == "close" {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
