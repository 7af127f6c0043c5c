package proxy

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/internal/tracing"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// A call is one request on its way through the proxy.
type call struct {
	*Port
	request   *http.Request
	body      *spool
	match     *openapi.Match // nil unless a spec has the request's operation
	described *infer.Request
	entry     *journal.Entry
	exchange  *wire.Exchange
	stream    *stream // nil unless the response is one

	// endUpstream ends the request to the upstream. It is nil until there is one.
	endUpstream func()
	// probeTransport is set only for a request that a probe made up. See [Write.Send].
	probeTransport http.RoundTripper
}

// ServeHTTP reads the whole request, describes it, and takes it through the wire to the upstream.
func (p *Port) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, why := p.refusal(r)
	if status != 0 {
		writeError(w, status, why)
		return
	}
	body, readErr := readSpool(r)
	defer body.Close() //nolint:staticcheck // it is to be closed after an error too

	c := p.newCall(r, body)
	if err := c.checkOrigin(); err != nil {
		p.RefusePage(w, err)
		return
	}
	switch {
	case readErr != nil:
		c.serveIncomplete(w, readErr)
	case c.isIntercepted():
		c.handToProbe(w)
	default:
		c.serve(w)
	}
}

// newCall works out what the request is, and starts its entry.
func (p *Port) newCall(r *http.Request, body *spool) *call {
	c := &call{Port: p, request: r, body: body}
	start, size := body.start(r.Header)
	c.upstream.spec.NoteCredentials(r, c.Secrets)
	sent := journal.MaskedCapture(c.Secrets, r.Header, start, size) // first, so that its credentials are known
	c.match = c.upstream.match(r)
	c.described = c.upstream.api.Describe(r, body.decoded(r.Header), c.Ledger, c.upstream.declared(c.match))
	c.entry = &journal.Entry{
		RequestID:     tracing.RequestID(r.Context()),
		Operation:     c.described.Operation,
		Key:           c.described.Key,
		UndeclaredKey: c.described.UndeclaredKey,
		Fingerprint:   c.described.Fingerprint,
		Target:        c.described.Target,
		Collection:    c.described.Collection,
		Request:       sent,
	}
	c.exchange = &wire.Exchange{Request: r, Entry: c.entry, Server: c, Secrets: c.Secrets}
	c.checkRequest(start, size)
	return c
}

// serve forwards the request, unless the sandbox's rate limit is used up.
func (c *call) serve(w http.ResponseWriter) {
	wait := c.throttle()
	if wait > 0 {
		c.entry.Reach = journal.ReachedNothing
		c.throughWire(w, func(out *wire.Response) { c.refuseThrottled(out, wait) })
		return
	}
	c.throughWire(w, c.forward)
}

// serveIncomplete refuses a request whose body did not arrive whole.
func (c *call) serveIncomplete(w http.ResponseWriter, readErr error) {
	c.throttle() // it counts towards the rate limit all the same
	c.entry.Reach = journal.ReachedNothing
	c.entry.Incomplete = true
	c.throughWire(w, func(out *wire.Response) { c.refuseBody(out, readErr) })
}

// throughWire has the wire write the journal and apply any fault around answer.
func (c *call) throughWire(w http.ResponseWriter, answer func(*wire.Response)) {
	defer c.finish(time.Now())
	c.config.Wire.Serve(w, c.exchange, answer)
}

func (c *call) throttle() time.Duration {
	if c.config.Throttle == nil {
		return 0
	}
	return c.config.Throttle()
}

// finish runs when the client has its response, or has lost its connection.
func (c *call) finish(began time.Time) {
	if c.endUpstream != nil {
		c.endUpstream()
	}
	if c.stream != nil {
		c.recordStream()
	}
	if c.entry.UpstreamFailure != "" && !c.entry.UpstreamDropped {
		c.markFailed()
	}
	c.log(time.Since(began))
}

func (c *call) log(took time.Duration) {
	level := slog.LevelInfo
	attrs := []slog.Attr{
		slog.String("operation", c.entry.Operation.ID),
		slog.Int("status", c.entry.SentStatus),
		slog.Duration("took", took.Round(time.Microsecond)),
		slog.String("request_id", c.entry.RequestID),
	}
	if c.entry.UpstreamFailure != "" {
		level = slog.LevelWarn
		attrs = append(attrs, slog.String("error", c.entry.UpstreamFailure))
	}
	c.config.Logger.LogAttrs(c.lifetime, level, "request", attrs...)
}

// Now implements [wire.Server].
func (c *call) Now() time.Time {
	if c.config.Now == nil {
		return time.Now()
	}
	return c.config.Now()
}
