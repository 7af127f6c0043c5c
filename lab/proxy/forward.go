package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
)

// forward sends the request to the upstream. A client that hangs up does not stop a write, since only the
// response shows what became of it.
func (c *call) forward(out *wire.Response) {
	if err := c.takeTurn(); err != nil {
		writeError(out, http.StatusServiceUnavailable, fmt.Sprintf("The request was not run: %v.", err))
		return
	}
	ctx, cancel := context.WithCancelCause(c.open)
	c.release = func() { cancel(nil) }
	if !c.entry.Operation.Writes() || c.transport != nil {
		defer context.AfterFunc(c.request.Context(), c.release)() // after that only a stream is left, which does the same
	}
	var answered atomic.Bool // after that a stream may pause for as long as it likes
	silence := time.AfterFunc(c.upstream.timeout, func() {
		if !answered.Load() {
			cancel(fmt.Errorf("it was silent for %s; if it is only slow, raise --upstream-timeout", c.upstream.timeout))
		}
	})
	defer silence.Stop()
	defer answered.Store(true)
	watched := func(r io.Reader) io.Reader { return &progress{r, silence, c.upstream.timeout} }

	c.dropNewMember()
	request := c.request.WithContext(ctx)
	request.Body, request.ContentLength, request.TransferEncoding = io.NopCloser(watched(c.body.sent())), c.body.size, nil
	(&httputil.ReverseProxy{
		Transport:  cmp.Or(c.transport, c.connections),
		BufferPool: noBuffers{},
		Rewrite:    c.rewrite,
		ModifyResponse: func(response *http.Response) error {
			body := response.Body
			response.Body = http.NoBody // the wire sends it, when a fault has had its say
			return c.receive(out, response, watched(body), body)
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			c.entry.Reach = journal.ReachedWire // no fault acts on what is not the upstream's response
			writeError(out, http.StatusBadGateway, "Onceplane got no response: "+c.noteFailure(err)+".")
		},
	}).ServeHTTP(wire.NewResponse(http.Header{}), request)
}

// noBuffers keeps a ReverseProxy from making 32 KiB for a body that it never gets.
type noBuffers struct{}

func (noBuffers) Get() []byte { return make([]byte, 1) }
func (noBuffers) Put([]byte)  {}

// takeTurn carries out error_during: it holds the request that the fault has hit, and lets that go ahead of the next write.
func (c *call) takeTurn() error {
	switch hit := c.exchange.Hit; {
	case hit != nil && hit.Kind == fault.ErrorDuring:
		if c.request.ProtoMajor > 1 { // there the client's error ends only with this handler
			hit.Delay = new(min(*hit.Delay, 2*time.Second))
		}
		return c.exchange.Hold()
	case c.entry.Operation.Writes():
		return c.config.Wire.Faults.Committed(c.open, hit)
	}
	return nil
}

// noteFailure returns the cause in words. It is the upstream's failure unless the proxy ended the request itself.
func (c *call) noteFailure(err error) string {
	why := c.Secrets.Hide(fmt.Sprintf("the upstream %s failed on %s: %.300s", c.upstream.url.Host, c.entry.Operation.ID, err.Error()))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		why += " (it closed the connection before its response was complete)"
	}
	if !errors.Is(err, context.Canceled) {
		c.entry.UpstreamFailure = why
	}
	return why
}

// progress puts off a timer for as long as bytes keep moving.
type progress struct {
	io.Reader
	timer *time.Timer
	limit time.Duration
}

func (p *progress) Read(b []byte) (int, error) {
	n, err := p.Reader.Read(b)
	p.timer.Reset(p.limit)
	return n, err
}

// shortBody is the size up to which a body is written at once, so that its progress needs no watching.
const shortBody = 4 << 10

// rewrite undoes what a ReverseProxy changes by default, since a signature may cover it.
func (c *call) rewrite(r *httputil.ProxyRequest) {
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = c.upstream.url.Scheme, c.upstream.url.Host, r.In.URL.RawQuery
	if path, _, _ := strings.Cut(r.In.RequestURI, "?"); strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		r.Out.URL.Opaque = path // escaped just as it came
	}
	if c.body.size > 0 && c.body.size <= shortBody {
		r.Out.Body = io.NopCloser(c.body.sent()) // net/http sees that it is in memory, and sends it with the header
	}
	if c.upstream.remote {
		r.Out.Host = c.upstream.url.Host
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := r.In.Header[name]; values != nil {
			r.Out.Header[name] = values
		}
	}
	r.Out.Header.Del("Connection") // after an upgrade there would be no requests to judge
	r.Out.Header.Del("Upgrade")

	accepted := strings.Split(r.In.Header.Get("Accept-Encoding"), ",")
	if readable := slices.DeleteFunc(slices.Clone(accepted), unreadableCoding.MatchString); len(readable) < len(accepted) {
		r.Out.Header.Set("Accept-Encoding", strings.Join(append(readable, "identity"), ","))
	}
}

// unreadableCoding matches those in which the proxy could not see what a response names.
var unreadableCoding = regexp.MustCompile(`(?i)^\s*(br|zstd|\*)\s*(;|$)`)

var (
	cookieDomain = regexp.MustCompile(`(?i);\s*domain=[^;]*`)
	cookieSecure = regexp.MustCompile(`(?i);\s*secure\s*(;|$)`)
)

// relink makes the links and cookies in a response's header come back through the proxy.
func (c *call) relink(header http.Header) {
	for name, values := range header {
		for i, value := range values {
			if name != "Set-Cookie" {
				values[i] = c.relinked(value)
				continue
			}
			if c.upstream.remote {
				values[i] = cookieDomain.ReplaceAllString(value, "")
			}
			if c.request.TLS == nil && c.upstream.url.Scheme == "https" {
				values[i] = cookieSecure.ReplaceAllString(values[i], "$1")
			}
		}
	}
}

func (c *call) relinked(value string) string {
	if !strings.Contains(value, "://") {
		return value
	}
	own, theirs := "http://"+c.request.Host, c.upstream.url
	if c.request.TLS != nil {
		own = "https://" + c.request.Host
	}
	var pairs []string
	for _, origin := range []string{theirs.Scheme + "://" + theirs.Host, theirs.Scheme + "://" + c.request.Host} {
		pairs = append(pairs, origin+"/", own+"/", origin+"?", own+"?")
	}
	return strings.NewReplacer(pairs...).Replace(value)
}
