package proxy

import (
	"bytes"
	"io"
	"maps"
	"net/http"

	"github.com/onceplane/onceplane/lab/journal"
)

// This file lets a probe take a write out of the client's hands. It can then send requests of its own: see send.go.

// MaxIntercepted bounds the bodies of a [Request] and an [Answer], which are held in memory.
const MaxIntercepted = 8 << 20

// Intercept hands each write to the function, which ends it with Pass or Reply. If it does neither, the write is
// dropped.
func (p *Port) Intercept(intercept func(*Write)) { p.intercept.Store(&intercept) }

// A Write is a request of the client's that is neither in the journal nor forwarded yet.
type Write struct {
	Operation *journal.Operation
	Key       string
	// Request is nil if the body is over [MaxIntercepted].
	Request *Request

	call   *call
	client http.ResponseWriter
}

// A Request is one that can be changed and sent.
type Request struct {
	Method      string
	Path, Query string // escaped
	Header      http.Header
	Body        []byte
}

func (c *call) isIntercepted() bool { return c.intercept.Load() != nil && c.entry.Operation.Writes() }

func (c *call) handToProbe(client http.ResponseWriter) {
	intercept := *c.intercept.Load()
	intercept(&Write{Operation: c.entry.Operation, Key: c.entry.Key, Request: c.copyRequest(), call: c, client: client})
}

// copyRequest returns nil if the body cannot be held.
func (c *call) copyRequest() *Request {
	body, ok := readIntercepted(c.body.sent())
	if !ok {
		return nil
	}
	header := c.request.Header.Clone()
	header.Del("Expect") // the body is here
	return &Request{
		Method: c.request.Method,
		Path:   c.request.URL.EscapedPath(),
		Query:  c.request.URL.RawQuery,
		Header: header,
		Body:   body,
	}
}

// readIntercepted reports whether it read all of the body, within [MaxIntercepted].
func readIntercepted(r io.Reader) (body []byte, ok bool) {
	body, err := io.ReadAll(io.LimitReader(r, MaxIntercepted+1))
	return body, err == nil && len(body) <= MaxIntercepted
}

// Plain returns a copy that can be changed, with its body decompressed.
func (r *Request) Plain() *Request {
	plain := *r
	plain.Header = r.Header.Clone()
	body, ok := readIntercepted(spoolOf(r.Body).decoded(r.Header))
	if ok && !bytes.Equal(body, r.Body) {
		plain.Body = body
		plain.Header.Del("Content-Encoding")
	}
	return &plain
}

// Abandoned reports whether the client has hung up.
func (w *Write) Abandoned() bool { return w.call.request.Context().Err() != nil }

// ShowKey puts a key that the proxy has not found in the journal, for the write and for every copy of it.
func (w *Write) ShowKey(name, key string) {
	w.call.entry.Key = journal.Clip(key)
	w.call.entry.KeyName = name
}

// Seq is the write's place in the journal, once it has been passed. Until then it is 0.
func (w *Write) Seq() int64 { return w.call.entry.Seq }

// Acknowledge answers in the upstream's place, with a response that it once gave. The write stays out of the journal.
func (w *Write) Acknowledge(like *journal.Entry) {
	w.client.Header().Set("Content-Type", like.Response.Get("Content-Type"))
	w.client.WriteHeader(like.Status)
	_, _ = w.client.Write(like.Response.Body) // a client that has hung up changes nothing
}

// Pass forwards the write as the proxy does any other.
func (w *Write) Pass() { w.call.serve(w.client) }

// Reply gives the client the response. If the upstream gave none, it has failed, as when it fails any other request.
func (w *Write) Reply(a *Answer) {
	if a.Status != 0 {
		maps.Copy(w.client.Header(), a.Header)
		w.client.WriteHeader(a.Status)
		_, _ = w.client.Write(a.rawBody) // a client that has hung up changes nothing
		return
	}
	if a.failure != "" {
		a.call.entry.UpstreamFailure = a.failure
		a.call.config.Wire.Journal.Record(a.call.entry)
		a.call.markFailed()
	}
	writeError(w.client, http.StatusBadGateway, "Onceplane got no response from the upstream.")
}
