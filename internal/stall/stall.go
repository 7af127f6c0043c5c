// Package stall gives up on a request's body that has stopped coming. It imports nothing else of this module.
package stall

import (
	"io"
	"net/http"
	"time"
)

// Limit fails the read of a request's body that brings nothing for so long.
func Limit(next http.Handler, longest time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			r = r.WithContext(r.Context()) // a copy, since net/http goes by the type of its own request's body
			r.Body = &watchedBody{ReadCloser: r.Body, connection: http.NewResponseController(w), longest: longest}
		}
		next.ServeHTTP(w, r)
	})
}

type watchedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	longest    time.Duration
	ended      bool // after that, a deadline would pass for the client's hanging up
}

func (b *watchedBody) Read(p []byte) (int, error) {
	if !b.ended {
		_ = b.connection.SetReadDeadline(time.Now().Add(b.longest)) // without it the server's own limit holds
	}
	n, err := b.ReadCloser.Read(p)
	b.ended = b.ended || err != nil
	return n, err
}
