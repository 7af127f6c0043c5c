package idempotency

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
)

// A Response is a status, a header and a whole body, held in memory.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

func (a *Response) clone() *Response {
	return &Response{Status: a.Status, Header: a.Header.Clone(), Body: bytes.Clone(a.Body)}
}

// forReplay returns the part of the response that is stored. Outer is the header as the middleware in front
// of the layer has set it.
func (a *Response) forReplay(allowed []string, outer http.Header) *Response {
	kept := &Response{Status: a.Status, Header: http.Header{}, Body: a.Body}
	for _, name := range slices.Concat([]string{"Content-Type", "Content-Encoding"}, allowed) {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Set-Cookie", "Content-Length", "Transfer-Encoding", "Connection", "Keep-Alive", "Upgrade", "Trailer":
		default:
			if values, ok := a.Header[name]; ok {
				kept.Header[name] = slices.Clone(values)
			}
		}
	}
	if outer.Get("Content-Encoding") != "" {
		// The body is compressed further out, after it is stored, and the next client may not ask for that.
		kept.Header.Del("Content-Encoding")
	}
	return kept
}

// send writes the response. A failed write means that the client is gone, which changes nothing (G5).
func (a *Response) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.Header)
	w.WriteHeader(a.Status)
	_, _ = w.Write(a.Body)
}

// A recorder holds a response back until its key's record is safe.
type recorder struct {
	outer  http.Header // as it was set in front of the layer
	header http.Header
	answer Response // its Status is 0 until the final header has been written
	limit  int64
	// spill, if set, sends the response so far when it outgrows the limit, and returns where the rest goes.
	spill      func(*Response) http.ResponseWriter
	rest       http.ResponseWriter
	overflowed bool
}

func newRecorder(w http.ResponseWriter, limit int64) *recorder {
	return &recorder{outer: w.Header(), header: w.Header().Clone(), limit: limit}
}

func (rec *recorder) Header() http.Header { return rec.header }

// WriteHeader drops informational responses: the final one is still to come (RFC 9110 §15.2).
func (rec *recorder) WriteHeader(status int) {
	if rec.answer.Status != 0 || status < http.StatusOK {
		return
	}
	rec.answer.Status = status
	rec.answer.Header = rec.header.Clone()
	for name := range rec.outer {
		_, kept := rec.header[name]
		if !kept {
			rec.answer.Header[name] = nil // the handler deleted it, and net/http sends no line for this
		}
	}
}

func (rec *recorder) Write(p []byte) (int, error) {
	rec.WriteHeader(http.StatusOK)
	if !rec.overflowed && int64(len(rec.answer.Body)+len(p)) > rec.limit {
		rec.overflowed = true
		if rec.spill != nil {
			rec.rest = rec.spill(&rec.answer)
		}
	}
	switch {
	case rec.rest != nil:
		_, _ = rec.rest.Write(p) // as in send, the handler is not told that the client left
	case !rec.overflowed:
		rec.answer.Body = append(rec.answer.Body, p...)
	}
	return len(p), nil
}

// Flush fixes the status and headers, as a real flush would, but sends nothing.
func (rec *recorder) Flush() { rec.WriteHeader(http.StatusOK) }

func (rec *recorder) result() *Response {
	rec.WriteHeader(http.StatusOK)
	return &rec.answer
}
