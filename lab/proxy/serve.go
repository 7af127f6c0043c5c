package proxy

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/onceplane/onceplane/internal/loopback"
	"github.com/onceplane/onceplane/internal/tracing"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/wire"
)

// Faults returns those that can be armed on an upstream: the wire's, and the proxy's own error_during.
func Faults() []fault.Row {
	return append(wire.Rows(), fault.Row{
		Kind: fault.ErrorDuring, Need: fault.Need{Met: (*journal.Operation).Writes, What: "a write"},
		Status: http.StatusGatewayTimeout, Waits: true, Delay: time.Second,
		Summary: "Answers with an error at once, and forwards the request after the delay.",
	})
}

// A call is one request on its way through the proxy.
type call struct {
	*Port
	request   *http.Request
	body      *spool
	match     *openapi.Match // nil unless a spec has the request's operation
	described *infer.Request
	entry     *journal.Entry
	exchange  *wire.Exchange
	release   func()  // ends the upstream's request, if there is one
	stream    *stream // nil unless the response is one
	// transport is set for a request that the proxy makes up itself. See [Write.Send].
	transport http.RoundTripper
}

func (p *Port) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status, why := p.refusal(r); status != 0 {
		writeError(w, status, why)
		return
	}
	body := &spool{}
	defer body.Close()
	unread := body.fill(r)

	c := &call{Port: p, request: r, body: body}
	if c.describe(); unread != nil || !c.intercepted(w) {
		c.pass(w, unread)
	}
}

// pass takes the request through the wire. Unread is why its body did not arrive whole, if it did not.
func (c *call) pass(w http.ResponseWriter, unread error) {
	defer c.finish(time.Now())
	answer := c.forward
	if wait := c.throttle(); unread != nil {
		c.entry.Reach, c.entry.Incomplete = journal.ReachedNothing, true
		answer = func(out *wire.Response) { c.refuseBody(out, unread) }
	} else if wait > 0 {
		c.entry.Reach = journal.ReachedNothing
		answer = func(out *wire.Response) {
			out.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
			c.writeFailure(out, http.StatusTooManyRequests, "The sandbox's rate limit is used up.")
		}
	}
	c.config.Wire.Serve(w, c.exchange, answer)
}

// refusal keeps the port from being a forward proxy, and keeps out a web page that has pointed its own name at this machine.
func (p *Port) refusal(r *http.Request) (status int, why string) {
	const hint = " Use this address as the API's base URL, and not as HTTP_PROXY."
	switch {
	case r.Method == http.MethodConnect:
		return http.StatusMethodNotAllowed, "Onceplane opens no tunnel." + hint
	case r.URL.Host != "" && (!loopback.Is(r.URL.Host) || r.URL.Port() != p.Number), r.URL.Opaque != "":
		return http.StatusForbidden, "Onceplane forwards only to its upstream." + hint
	case !p.config.AnyHost && !loopback.Is(r.Host):
		return http.StatusForbidden, "The Host is not a loopback name. Use localhost or 127.0.0.1."
	}
	return 0, ""
}

// describe starts the entry.
func (c *call) describe() {
	r := c.request
	start, size := c.body.start(r.Header)
	c.upstream.spec.NoteCredentials(r, c.Secrets)
	sent := c.Secrets.Capture(r.Header, start, size) // first, so that its credentials are known
	c.match = c.upstream.match(r)
	q := c.upstream.api.Describe(r, c.body.decoded(r.Header), c.Ledger, c.upstream.declared(c.match))
	c.described, c.entry = q, &journal.Entry{
		RequestID: tracing.RequestID(r.Context()), Operation: q.Operation, Key: q.Key, Fingerprint: q.Fingerprint, Request: sent,
		Target: q.Target, Collection: q.Collection,
	}
	c.exchange = &wire.Exchange{Request: r, Entry: c.entry, Server: c, Secrets: c.Secrets}
	c.noteRequest(start, size)
}

func (c *call) throttle() time.Duration {
	if c.config.Throttle == nil {
		return 0
	}
	return c.config.Throttle()
}

// finish runs when the client has its response, or has lost its connection.
func (c *call) finish(began time.Time) {
	if c.release != nil {
		c.release()
	}
	if c.stream != nil {
		c.recordStream()
	}
	e, level := c.entry, slog.LevelInfo
	attrs := []slog.Attr{
		slog.String("operation", e.Operation.ID), slog.Int("status", e.SentStatus),
		slog.Duration("took", time.Since(began).Round(time.Microsecond)), slog.String("request_id", e.RequestID),
	}
	if e.UpstreamFailure != "" {
		level, attrs = slog.LevelWarn, append(attrs, slog.String("error", e.UpstreamFailure))
		c.fail()
	}
	c.config.Logger.LogAttrs(c.open, level, "request", attrs...)
}

// Now implements [wire.Server].
func (c *call) Now() time.Time {
	if c.config.Now == nil {
		return time.Now()
	}
	return c.config.Now()
}

// Fail implements [wire.Server].
func (c *call) Fail(out *wire.Response, f wire.Failure) { c.writeFailure(out, f.Status, f.Detail) }

// writeError puts the words in the two places where most clients look, since the API's own shape is not known.
func writeError(w http.ResponseWriter, status int, message string) {
	quoted, _ := json.Marshal(message) // any string can be
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %s, "error": {"message": %[1]s}}`+"\n", quoted)
}
