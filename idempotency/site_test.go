package idempotency_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// The tests run in synctest bubbles, where the real clock is fake too and passes only by elapse.
func elapse(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// A plan describes a site. Its zero value is the Platform dialect on a memory store, scoped by the
// Caller header, before a handler that answers 201 with the number of its run.
type plan struct {
	idempotency.Config
	// handler gets the number of its run, from 1.
	handler func(w http.ResponseWriter, r *http.Request, run int)
	prelude idempotency.Prelude
	front   func(http.Handler) http.Handler
}

// A site is a plain net/http server behind the layer. Its connections are pipes, which a bubble can wait on.
type site struct {
	t     *testing.T
	conns chan net.Conn
	close sync.Once
	runs  atomic.Int32
}

func created(w http.ResponseWriter, _ *http.Request, run int) {
	w.WriteHeader(http.StatusCreated)
	fmt.Fprint(w, "run ", run)
}

func answering(status int) func(http.ResponseWriter, *http.Request, int) {
	return func(w http.ResponseWriter, r *http.Request, run int) {
		w.WriteHeader(status)
		created(w, r, run)
	}
}

// firstWaits is a handler whose first run lasts until the gate is closed.
func firstWaits(gate chan struct{}) func(http.ResponseWriter, *http.Request, int) {
	return func(w http.ResponseWriter, r *http.Request, run int) {
		if run == 1 {
			<-gate
		}
		created(w, r, run)
	}
}

func newSite(t *testing.T, p plan) *site {
	t.Helper()
	s := &site{t: t, conns: make(chan net.Conn)}
	if p.Dialect.Key == nil {
		p.Dialect = idempotency.Platform()
	}
	if p.Store == nil {
		p.Store = idempotency.NewMemoryStore(0)
	}
	if p.handler == nil {
		p.handler = created
	}
	p.Scope = func(r *http.Request) string { return r.Header.Get("Caller") }
	layer, err := idempotency.New(p.Config)
	require.NoError(t, err)

	protected := layer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.handler(w, r, int(s.runs.Add(1))) }))
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		protected.ServeHTTP(w, r.WithContext(idempotency.WithPrelude(r.Context(), p.prelude)))
	})
	if p.front != nil {
		handler = p.front(handler)
	}
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(s) }()
	synctest.Wait()
	t.Cleanup(func() {
		patience, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), time.Minute)
		defer cancel()
		assert.NoError(t, server.Shutdown(patience))
	})
	return s
}

func (s *site) Accept() (net.Conn, error) {
	if conn, ok := <-s.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (s *site) Close() error {
	s.close.Do(func() { close(s.conns) })
	return nil
}

func (s *site) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

func (s *site) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	s.conns <- server
	return client, nil
}

// An ask is a request. Its zero value is a POST of no JSON to /things, with the key k.
type ask struct {
	method, target, key, body string
	keyless, chunked          bool
	header                    http.Header
}

type heard struct {
	status int
	header http.Header
	body   string
	err    error
}

func (s *site) send(ctx context.Context, a ask) heard {
	r, err := http.NewRequestWithContext(ctx, cmp.Or(a.method, http.MethodPost),
		"http://localhost"+cmp.Or(a.target, "/things"), strings.NewReader(a.body))
	if err != nil {
		return heard{err: err}
	}
	if a.chunked {
		r.ContentLength = -1
	}
	if r.Header.Set("Content-Type", "application/json"); !a.keyless {
		r.Header.Set("Idempotency-Key", cmp.Or(a.key, "k"))
	}
	maps.Copy(r.Header, a.header)
	// On a reused connection the transport would resend a keyed request by itself.
	answer, err := (&http.Transport{DialContext: s.dial, DisableKeepAlives: true, DisableCompression: true}).RoundTrip(r)
	if err != nil {
		return heard{err: err}
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	return heard{answer.StatusCode, answer.Header, string(body), err}
}

func (s *site) do(a ask) heard { return s.send(s.t.Context(), a) }

// start sends a request, and returns once it has got as far as it can.
func (s *site) start(a ask) <-chan heard {
	answer := make(chan heard, 1)
	go func() { answer <- s.do(a) }()
	synctest.Wait()
	return answer
}

// gets requires an answer, in the form that [heard.String] gives.
func (s *site) gets(a ask, want string) {
	s.t.Helper()
	require.Equal(s.t, want, s.do(a).String())
}

func (s *site) ran(times int) {
	s.t.Helper()
	require.EqualValues(s.t, times, s.runs.Load(), "runs of the handler")
}

// Platform's refusals, as [heard.String] gives them.
const (
	stillRunning = "409 CONFLICT key_in_flight retryable"
	otherRequest = "409 CONFLICT key_mismatch"
	keyExpired   = "409 CONFLICT key_expired"
	unavailable  = "503 UNAVAILABLE retryable"
)

// String is the status and then the body, or of a Platform refusal what a client acts on.
func (h heard) String() string {
	if h.err != nil {
		return "no answer"
	}
	var problem struct {
		Code, Reason string
		Retryable    bool
	}
	if h.header.Get("Content-Type") != "application/problem+json" || json.Unmarshal([]byte(h.body), &problem) != nil {
		return strings.TrimSpace(fmt.Sprint(h.status, " ", h.body))
	}
	words := strings.TrimSpace(fmt.Sprint(h.status, " ", problem.Code, " ", problem.Reason))
	if problem.Retryable {
		words += " retryable"
	}
	return words
}

var errCut = errors.New("dial tcp: the store is out of reach")

// A cable is one process's way to a store. While it is cut, the process is as good as dead to the others.
type cable struct {
	idempotency.Store
	cut atomic.Bool
}

func (c *cable) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	if c.cut.Load() {
		return errCut
	}
	return c.Store.Update(ctx, fn)
}
