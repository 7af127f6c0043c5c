package wire

import (
	"cmp"
	"maps"
	"net/http"
	"strconv"
)

// A Response is an [http.ResponseWriter] that sends nothing yet. So a slow client never holds up the server's
// work, no client hears of a write that did not commit, and a fault can still replace it.
type Response struct {
	Status int // 0 until it is written
	Body   []byte

	header http.Header
}

// NewResponse returns an empty response that writes to the given header.
func NewResponse(header http.Header) *Response { return &Response{header: header} }

// Header implements [http.ResponseWriter].
func (r *Response) Header() http.Header { return r.header }

// WriteHeader implements [http.ResponseWriter].
func (r *Response) WriteHeader(status int) {
	if r.Status == 0 {
		r.Status = status
	}
}

func (r *Response) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.Body = append(r.Body, p...)
	return len(p), nil
}

// Reset discards what has been written, for an error to take its place.
func (r *Response) Reset() {
	r.Status, r.Body = 0, nil
	r.header.Del("ETag")
}

// SendTo writes the response to w.
func (r *Response) SendTo(w http.ResponseWriter) { r.sendStart(w, len(r.Body)) }

// sendStart writes the header and the first n bytes of the body.
func (r *Response) sendStart(w http.ResponseWriter, n int) {
	maps.Copy(w.Header(), r.header)
	if len(r.Body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	}
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = w.Write(r.Body[:n]) // a client that has hung up changes nothing
}

// flushStart is sendStart for a handler that is not about to return.
func (r *Response) flushStart(w http.ResponseWriter, n int) {
	r.sendStart(w, n)
	_ = http.NewResponseController(w).Flush()
}
