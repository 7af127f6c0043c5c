package proxy

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file lets a probe take a write out of the client's hands, and send requests of its own in its place.

// MaxIntercepted bounds the bodies of a [Request] and an [Answer], which are held in memory.
const MaxIntercepted = 8 << 20

// Intercept hands each write to the function, which ends it with Pass or Reply. If it does neither, the write is dropped.
func (p *Port) Intercept(intercept func(*Write)) { p.intercept.Store(&intercept) }

// A Write is a request of the client's that is neither in the journal nor forwarded yet.
type Write struct {
	Operation *journal.Operation
	Key       string
	// Request is nil if the body is over [MaxIntercepted].
	Request *Request
	// Pass forwards it as the proxy does any other.
	Pass func()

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

// An Answer is what the upstream said to a [Request].
type Answer struct {
	Seq    int64 // in the journal
	Status int   // 0 if no whole response came
	Header http.Header
	// Body is decompressed, and only the start of a long one.
	Body []byte
	// Named is as in [journal.Entry], and Target is the request's.
	Named, Target string

	call    *call
	sent    []byte
	failure string
}

// intercepted reports whether the write has been dealt with.
func (c *call) intercepted(client http.ResponseWriter) bool {
	intercept := c.intercept.Load()
	if intercept == nil || !c.entry.Operation.Writes() {
		return false
	}
	r := c.request
	w := &Write{Operation: c.entry.Operation, Key: c.entry.Key, call: c, client: client}
	w.Pass = func() { c.pass(client, nil) }
	if body, err := io.ReadAll(io.LimitReader(c.body.sent(), MaxIntercepted+1)); err == nil && len(body) <= MaxIntercepted {
		w.Request = &Request{Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Header: r.Header.Clone(), Body: body}
		w.Request.Header.Del("Expect") // the body is here
	}
	(*intercept)(w)
	return true
}

// Plain returns a copy that can be changed, with its body decompressed.
func (r *Request) Plain() *Request {
	plain := *r
	plain.Header = r.Header.Clone()
	body, err := io.ReadAll(io.LimitReader(decode(r.Header, func() io.Reader { return bytes.NewReader(r.Body) }), MaxIntercepted+1))
	if err == nil && len(body) <= MaxIntercepted && !bytes.Equal(body, r.Body) {
		plain.Body = body
		plain.Header.Del("Content-Encoding")
	}
	return &plain
}

// Abandoned reports whether the client has hung up.
func (w *Write) Abandoned() bool { return w.call.request.Context().Err() != nil }

// Reply gives the client the response. If the upstream gave none, it has failed, as when it fails any other request.
func (w *Write) Reply(a *Answer) {
	if a.Status != 0 {
		maps.Copy(w.client.Header(), a.Header)
		w.client.WriteHeader(a.Status)
		_, _ = w.client.Write(a.sent) // a client that has hung up changes nothing
		return
	}
	if a.failure != "" {
		a.call.entry.UpstreamFailure = a.failure
		a.call.config.Wire.Journal.Record(a.call.entry)
		a.call.fail()
	}
	writeError(w.client, http.StatusBadGateway, "Onceplane got no response from the upstream.")
}

// Send sends a request, and waits for its whole response or the end of ctx. The label is the entry's Fault.
func (w *Write) Send(ctx context.Context, label string, r *Request) *Answer {
	return w.send(ctx, label, r, once{w.call.upstream})
}

func (w *Write) send(ctx context.Context, label string, r *Request, transport http.RoundTripper) (a *Answer) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	request := w.call.request.Clone(ctx)
	path, _ := url.PathUnescape(r.Path) // it came from EscapedPath
	request.Method, request.Header = r.Method, r.Header.Clone()
	request.URL, request.RequestURI = &url.URL{Path: path, RawPath: r.Path, RawQuery: r.Query}, r.Path

	c := &call{Port: w.call.Port, request: request, transport: transport, body: &spool{held: r.Body, size: int64(len(r.Body))}}
	c.describe()
	c.entry.Fault, a = label, &Answer{call: c, Target: c.described.Target}
	defer func() {
		if a.Seq = c.entry.Seq; a.Status == 0 {
			if stop := recover(); stop != nil && stop != http.ErrAbortHandler { //nolint:errorlint // it is the wire's own value
				panic(stop)
			}
		}
	}()
	c.config.Wire.Serve(wire.NewResponse(http.Header{}), c.exchange, func(out *wire.Response) {
		if c.forward(out); !a.fill(out) {
			// Whether that is the upstream's failure is for the caller to say.
			a.failure, c.entry.UpstreamFailure, c.entry.Outcome = c.entry.UpstreamFailure, "", journal.Unseen
			if a.failure == "" {
				hangUp()
			}
			c.exchange.Die()
		}
	})
	return a
}

// fill reads the rest of the response, and reports whether there was one.
func (a *Answer) fill(out *wire.Response) bool {
	c := a.call
	if c.entry.Reach != journal.ReachedHandler {
		return false
	}
	if out.Rest != nil {
		limit := time.AfterFunc(c.upstream.timeout, c.release) // the stream may have no end
		rest, err := io.ReadAll(io.LimitReader(out.Rest, MaxIntercepted))
		if limit.Stop(); err != nil {
			c.noteFailure(err)
			return false
		}
		out.Body, out.Rest = append(out.Body, rest...), nil
	}
	a.Status, a.Header, a.sent, a.Named = out.Status, out.Header(), out.Body, c.entry.Named
	var size int64
	a.Body, size = decodeStart(a.Header, a.sent, int64(len(a.sent)))
	out.Capture = new(c.Secrets.Capture(a.Header, a.Body, size))
	return true
}
