package pipeline

import (
	"maps"
	"net/http"
	"strconv"
)

// An answer holds a response until its transaction has ended, so that a slow client never holds the
// database and no client hears of a write that did not commit.
type answer struct {
	header   http.Header // the real response's, unless detached
	detached bool
	status   int
	body     []byte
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

// detach gives the answer a header of its own, so that another answer can be sent in its place.
func (a *answer) detach() { a.header, a.detached = a.header.Clone(), true }

// send writes the header and the first n bytes of the body.
func (a *answer) send(w http.ResponseWriter, n int) {
	if a.detached {
		maps.Copy(w.Header(), a.header)
	}
	if len(a.body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body[:n]) // a client that has hung up changes nothing
}

// sendNow is send for a handler that is not about to return.
func (a *answer) sendNow(w http.ResponseWriter, n int) {
	a.send(w, n)
	_ = http.NewResponseController(w).Flush()
}
