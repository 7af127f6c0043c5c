package pipeline

import (
	"net/http"
	"strconv"
)

// An answer holds a response until its transaction has ended, so that a slow client never holds the
// database and no client hears of a write that did not commit.
type answer struct {
	header http.Header // the real response's
	status int
	body   []byte
}

func newAnswer(header http.Header) *answer { return &answer{header: header} }

func (a *answer) Header() http.Header { return a.header }

func (a *answer) WriteHeader(status int) {
	if a.status == 0 {
		a.status = status
	}
}

func (a *answer) Write(p []byte) (int, error) {
	a.WriteHeader(http.StatusOK)
	a.body = append(a.body, p...)
	return len(p), nil
}

// reset discards what a handler wrote, for an error to take its place.
func (a *answer) reset() {
	a.status, a.body = 0, nil
	a.header.Del("ETag")
}

func (a *answer) send(w http.ResponseWriter) {
	a.WriteHeader(http.StatusOK)
	if len(a.body) > 0 {
		a.header.Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // a client that has hung up changes nothing
}
