package emulated

import (
	"io"
	"net/http"
	"time"
)

// longestStall is how long a body may bring nothing. A client that has used up its stream announces a body and
// never sends it, and would otherwise cost each run the server's whole minute.
const longestStall = 5 * time.Second

func limitStalls(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			r = r.WithContext(r.Context()) // a copy, since net/http goes by the type of its own request's body
			r.Body = &watchedBody{ReadCloser: r.Body, connection: http.NewResponseController(w)}
		}
		next.ServeHTTP(w, r)
	})
}

type watchedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	ended      bool // after that, a deadline would pass for the client's hanging up
}

func (b *watchedBody) Read(p []byte) (int, error) {
	if !b.ended {
		_ = b.connection.SetReadDeadline(time.Now().Add(longestStall)) // without it the server's own limit holds
	}
	n, err := b.ReadCloser.Read(p)
	b.ended = b.ended || err != nil
	return n, err
}
