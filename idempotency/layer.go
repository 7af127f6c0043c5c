package idempotency

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// Config sets up the middleware. Dialect, Store and Scope are required.
type Config struct {
	Dialect Dialect
	Store   Store
	// Scope names whose keys these are, usually the authenticated caller. Requests of one scope can
	// get each other's responses, so a constant is safe only where all callers may see all responses.
	Scope func(r *http.Request) string

	// Atomic runs the handler inside the store's transaction, with or without a key, and undoes what
	// it wrote there if it answers 400 or above. It needs an [AtomicStore]. Choose it when the
	// handler's whole effect is in that database; what waits or acts elsewhere belongs in a [Prelude].
	Atomic bool

	// Now is the clock for a key's life and for Dialect.OwnerDied. It is called within the store's
	// transaction, with that context, and outside any to start a sweep. The default is the real clock.
	Now func(ctx context.Context) time.Time
	// Lease is how long a claim outlives its owner's last renewal, in real time. The default is 5 s.
	// It is renewed three times in that period. Keep the replicas' clocks much closer together than this.
	Lease time.Duration
	// SweepEvery is the least real time between two sweeps, which a request starts in the background.
	// The default is a minute. Its error is not reported: to see it, make this negative and call
	// [Store.Sweep] yourself.
	SweepEvery time.Duration

	// MaxBody limits a request's body, before and after decompression. The default is 1 MiB.
	MaxBody int64
	// MaxResponse limits a stored response's body. The default is 4 MiB. A larger response is sent but not
	// stored, and its key is held until it is forgotten; with Atomic it is undone and refused instead.
	MaxResponse int64

	// Observe, if set, is told each request's outcome before the response is sent. The error is the
	// refusal's cause, if there is one: log it for [Unavailable] and [Unknown].
	Observe func(r *http.Request, outcome Outcome, err error)
}

type layer struct {
	Config
	lastSweep atomic.Int64 // Unix nanoseconds
}

// New returns middleware that applies cfg. One Store may serve any number of them.
//
// On the dialect's methods the response is buffered, so streaming, trailers, 1xx responses and hijacking do not work.
// Other methods pass through, with no transaction and no [Prelude]. The handler's context has no deadline and is never
// cancelled. A panic reaches the server as usual: to store it as a 500, recover between the layer and the handler.
//
// Leave the body unread in front of the layer. It answers 400 if a form, or a body with a Content-Length, was already
// read. It cannot tell a chunked body that was read from an empty one.
func New(cfg Config) (func(http.Handler) http.Handler, error) {
	if err := cfg.validate(); err != nil {
		return nil, fmt.Errorf("idempotency: %w", err)
	}
	if cfg.Now == nil {
		cfg.Now = func(context.Context) time.Time { return time.Now() }
	}
	cfg.Lease = cmp.Or(cfg.Lease, 5*time.Second)
	cfg.SweepEvery = cmp.Or(cfg.SweepEvery, time.Minute)
	cfg.MaxBody = cmp.Or(cfg.MaxBody, 1<<20)
	cfg.MaxResponse = cmp.Or(cfg.MaxResponse, 4<<20)
	l := &layer{Config: cfg}
	l.lastSweep.Store(time.Now().UnixNano())
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { l.serve(w, r, next) })
	}, nil
}

func (c *Config) validate() error {
	_, atomicStore := c.Store.(AtomicStore)
	switch {
	case c.Store == nil:
		return errors.New("Config.Store is required")
	case c.Scope == nil:
		return errors.New("Config.Scope is required: without it one caller could get another's answer")
	case c.Atomic && !atomicStore:
		return fmt.Errorf("Config.Atomic needs a store with transactions, such as gormstore, not %T", c.Store)
	case c.MaxBody < 0 || c.MaxResponse < 0:
		return errors.New("Config.MaxBody and MaxResponse cannot be negative")
	case c.Lease != 0 && c.Lease < time.Millisecond:
		return errors.New("Config.Lease must be at least a millisecond")
	}
	return c.Dialect.validate()
}

func (l *layer) serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if !l.Dialect.covers(r.Method) {
		next.ServeHTTP(w, r)
		return
	}
	a := &attempt{layer: l, w: w, next: next}
	a.r = r.WithContext(context.WithValue(context.WithoutCancel(r.Context()), attemptKey{}, a))
	l.sweepIfDue(r.Context())

	refusal := a.identify()
	if refusal == nil {
		refusal = a.run()
	}
	switch {
	case a.sent:
	case refusal != nil:
		rec := newRecorder(w, math.MaxInt64)
		l.Dialect.Refuse(rec, a.r, &Refusal{Outcome: refusal.Outcome, Err: refusal.Err, dialect: &l.Dialect})
		a.send(rec.result(), refusal.Outcome, refusal.Err)
	default:
		a.send(a.answer, a.outcome, nil)
	}
}

// identify reads the body, and from it and the headers the request's key and fingerprint.
func (a *attempt) identify() *Refusal {
	sent, body, err := readBody(a.r, a.MaxBody)
	if err != nil {
		return bodyRefusal(err)
	}
	a.r.Body = io.NopCloser(bytes.NewReader(sent))

	key, narrow, refusal := a.Dialect.Identify(a.r, body)
	if refusal != nil || key.Value == "" {
		return refusal
	}
	scope := a.Scope(a.r)
	if narrow != "" || strings.HasPrefix(scope, `"`) { // so that no scope can pass for another one narrowed
		scope = fmt.Sprintf("%q %s", scope, narrow)
	}
	a.key = key
	a.id = ID{Scope: storable(scope), Key: storable(key.Value)}
	a.body = body
	if a.Dialect.Fingerprint != nil {
		a.fingerprint = storable(a.Dialect.Fingerprint(a.r, body))
	}
	return nil
}

func (a *attempt) send(answer *Response, outcome Outcome, err error) {
	if a.Observe != nil {
		a.Observe(a.r, outcome, err)
	}
	if a.Dialect.Annotate != nil {
		if outcome == Replayed { // like any other response, it has the headers that were set in front of the layer
			header := a.w.Header().Clone()
			maps.Copy(header, answer.Header)
			answer.Header = header
		}
		a.Dialect.Annotate(a.r, answer, outcome)
	}
	answer.send(a.w)
	a.sent = true
}

func (l *layer) sweepIfDue(ctx context.Context) {
	last := l.lastSweep.Load()
	now := time.Now().UnixNano()
	if l.SweepEvery < 0 || now-last < int64(l.SweepEvery) || !l.lastSweep.CompareAndSwap(last, now) {
		return
	}
	at := l.Now(ctx) // here, where a panic ends one request and not the program
	// A sweep that fails loses nothing, and the next one does its work.
	go func() { _, _ = l.Store.Sweep(context.WithoutCancel(ctx), at) }()
}
