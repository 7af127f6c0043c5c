package wire

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"strconv"

	"github.com/onceplane/onceplane/lab/journal"
)

// A Response is an [http.ResponseWriter] that sends nothing yet. So a slow client never holds up the server's
// work, no client hears of a write that did not commit, and a fault can still replace it.
type Response struct {
	Status int // 0 until it is written
	Body   []byte
	// Rest, if set, follows Body, and is sent as it is read. It is for a response that is too long or too slow to hold.
	Rest io.Reader
	// Capture, if set, is what the journal keeps in place of the header and Body.
	Capture *journal.Capture

	header  http.Header
	isDraft bool // the header is a copy of the writer's
}

// NewResponse returns an empty response that writes to the header of the writer to which it will be sent.
func NewResponse(header http.Header) *Response { return &Response{header: header} }

// NewDraft is [NewResponse] for one that may never be sent. It leaves the header as it is until then.
func NewDraft(header http.Header) *Response { return &Response{header: header.Clone(), isDraft: true} }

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
	r.Status = 0
	r.Body = nil
	r.header.Del("ETag")
}

// SendTo writes the response to w.
func (r *Response) SendTo(w http.ResponseWriter) { r.sendStart(w, len(r.Body)) }

// sendStart writes the header and the first n bytes of the body.
func (r *Response) sendStart(w http.ResponseWriter, n int) {
	if r.isDraft {
		maps.Copy(w.Header(), r.header)
	}
	if len(r.Body) > 0 && r.Rest == nil {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	}
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = w.Write(r.Body[:n]) // a client that has hung up changes nothing
}

// streamTo sends Rest, and holds nothing back while it waits for more.
func (r *Response) streamTo(w http.ResponseWriter) error {
	out := flushing{w}
	if _, err := out.Write(nil); err != nil {
		return err
	}
	_, err := io.Copy(out, r.Rest)
	return err
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	return n, cmp.Or(err, http.NewResponseController(f.w).Flush())
}

// flushStart is sendStart for a handler that is not about to return.
func (r *Response) flushStart(w http.ResponseWriter, n int) {
	r.sendStart(w, n)
	_ = http.NewResponseController(w).Flush()
}
