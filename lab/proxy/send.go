package proxy

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// This file sends a probe's own requests through the wire, so that they are in the journal like any other.

// An Answer is what the upstream said to a [Request].
type Answer struct {
	Seq    int64 // in the journal
	Status int   // 0 if no whole response came
	Header http.Header
	// Body is decompressed, and only the start of a long one.
	Body []byte
	// ReturnedID is as in [journal.Entry], and Target is the request's.
	ReturnedID, Target string
	// Entry is the request in the journal.
	Entry *journal.Entry

	call    *call
	rawBody []byte // as the upstream sent it
	failure string // why no response came, if that was the upstream's doing
}

// Send sends a request, and waits for its whole response or the end of ctx. The label is the entry's Fault.
func (w *Write) Send(ctx context.Context, label string, r *Request) *Answer {
	return w.send(ctx, label, r, freshTransport{w.call.upstream})
}

func (w *Write) send(ctx context.Context, label string, r *Request, transport http.RoundTripper) *Answer {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c := w.call.newCall(w.httpRequest(ctx, r), spoolOf(r.Body))
	c.probeTransport = transport
	c.entry.Fault = label
	own := w.call.entry
	if own.KeyName != "" && c.entry.Operation.Writes() {
		c.entry.Key = own.Key
		c.entry.KeyName = own.KeyName
	}

	a := &Answer{call: c, Target: c.described.Target, Entry: c.entry}
	c.serveWithNoClient(func(out *wire.Response) {
		c.forward(out)
		if a.fill(out) {
			return
		}
		// The probe may have meant to get no response. So only [Write.Reply] blames the upstream.
		a.failure = c.entry.UpstreamFailure
		c.entry.UpstreamFailure = ""
		c.entry.Outcome = journal.Unknown
		if a.failure == "" {
			hangUp()
		}
		c.exchange.Die()
	})
	a.Seq = c.entry.Seq
	return a
}

// httpRequest returns r as if it had come on the connection of the client's write.
func (w *Write) httpRequest(ctx context.Context, r *Request) *http.Request {
	path, _ := url.PathUnescape(r.Path) // it came from EscapedPath
	request := w.call.request.Clone(ctx)
	request.Method = r.Method
	request.Header = r.Header.Clone()
	request.URL = &url.URL{Path: path, RawPath: r.Path, RawQuery: r.Query}
	request.RequestURI = r.Path
	return request
}

// serveWithNoClient runs the wire, and stops the panic by which the wire would drop a client's connection.
func (c *call) serveWithNoClient(answer func(*wire.Response)) {
	defer func() {
		cause := recover()
		if cause != nil && cause != http.ErrAbortHandler { //nolint:errorlint // it is the wire's own value
			panic(cause)
		}
	}()
	c.config.Wire.Serve(wire.NewResponse(http.Header{}), c.exchange, answer)
}

// fill reads the rest of the response, and reports whether there was a whole one.
func (a *Answer) fill(out *wire.Response) bool {
	c := a.call
	if c.entry.Reach != journal.ReachedHandler {
		return false
	}
	if err := c.readRest(out); err != nil {
		c.noteFailure(err)
		return false
	}
	plain, size := decodeStart(out.Header(), out.Body, int64(len(out.Body)))
	out.Capture = new(journal.MaskedCapture(c.Secrets, out.Header(), plain, size))
	a.Status = out.Status
	a.Header = out.Header()
	a.Body = plain
	a.ReturnedID = c.entry.ReturnedID
	a.rawBody = out.Body
	return true
}

// readRest moves what is left of a stream into the response's Body.
func (c *call) readRest(out *wire.Response) error {
	if out.Rest == nil {
		return nil
	}
	limit := time.AfterFunc(c.upstream.timeout, c.endUpstream) // the stream may have no end
	defer limit.Stop()
	rest, err := io.ReadAll(io.LimitReader(out.Rest, MaxIntercepted))
	if err != nil {
		return err
	}
	out.Body = append(out.Body, rest...)
	out.Rest = nil
	return nil
}
