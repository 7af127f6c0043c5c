package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/lab"
	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
)

// Shared is what the pipelines of one server have in common.
type Shared struct {
	Cloud *core.Cloud
	Lab   *lab.Lab
	// Observe, if set, is told of every request. The operation is empty if the request never named one.
	Observe func(api, operation, outcome string, status int, took time.Duration)
}

// Config describes one API.
type Config struct {
	// Name is the API's name in logs and in the journal.
	Name string
	API  API
	// Operations are all that its Resolve can choose from.
	Operations []*Operation
	// MaxBody limits a body, before and after decompression.
	MaxBody int64
}

type pipeline struct {
	Shared
	Config
	writes   map[*Operation]http.Handler
	unrouted *journal.Operation // stands in the journal for a request that named no operation
}

// New returns the handler of an API, to be mounted behind the gateway. From then on faults can name
// its operations.
func New(shared Shared, cfg Config) (http.Handler, error) {
	p := &pipeline{
		Shared: shared, Config: cfg, writes: map[*Operation]http.Handler{},
		unrouted: &journal.Operation{API: cfg.Name},
	}
	for _, op := range cfg.Operations {
		if op.API = cfg.Name; op.Dialect != nil {
			op.KeyName = op.Dialect.KeyName
		}
		p.Lab.Register(op)
		if op.Class == Read {
			continue
		}
		layer, err := p.layerFor(op)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op.ID, err)
		}
		p.writes[op] = layer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.execute(r.Context(), w, r) }))
	}
	return p, nil
}

func (p *pipeline) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	c := &Call{Visit: gateway.VisitFrom(r.Context()), client: w}
	c.Request = r.WithContext(context.WithValue(r.Context(), callKey{}, c))
	defer c.closeAfterPanic()
	out := newAnswer(w.Header())
	if err := p.run(out, c); err != nil {
		out.reset()
		p.fail(out, c, err)
		c.annotate(out, idempotency.Unavailable) // nothing has run
	}
	out.WriteHeader(http.StatusOK)
	if c.Outcome == idempotency.InFlight {
		_ = c.lab.Faults.FoundInFlight(r.Context(), c.Entry.Key) // fails only if the client is gone
	}
	own, sent, how := p.afterwards(c, out)
	answered := c.Entry.Delivery == journal.Delivered // by a fault, while the work went on
	c.close(own, sent, how)
	c.note()
	if p.Observe != nil {
		p.observe(c, cmp.Or(c.Entry.SentStatus, out.status), time.Since(began))
	}

	switch {
	case answered:
	case how == journal.Delivered:
		sent.send(w, len(sent.body))
	case how == journal.Truncated:
		sent.sendNow(w, len(sent.body)/2)
		fallthrough
	default:
		panic(http.ErrAbortHandler) // net/http closes the connection
	}
}

func (p *pipeline) run(out *answer, c *Call) (err error) {
	if c.RawBody, c.Body, err = ReadBody(c.Request, p.MaxBody); err != nil {
		return err
	}
	if err = p.API.Authenticate(c); err == nil {
		err = p.API.Resolve(c, out.Header())
	}
	if c.Sandbox != nil {
		p.open(c)
	}
	if err != nil {
		return err
	}
	if err := p.admit(out, c); err != nil {
		return err
	}
	asSent := c.Body
	c.invalid = p.API.Validate(c)

	ctx := c.Request.Context()
	if c.Operation.Class == Read {
		return p.Cloud.Read(c.Sandbox, func(tx *core.Tx) error {
			p.execute(core.WithTx(ctx, tx), out, c.Request)
			return nil
		})
	}
	if c.struckAt(fault.OnClaim) && c.invalid == nil {
		ctx = idempotency.WithPrelude(ctx, p.onClaim)
	}
	p.writes[c.Operation].ServeHTTP(out, withBody(core.WithSandbox(ctx, c.Sandbox), c.Request, asSent))
	return nil
}

// execute runs within the transaction, and for a write only once the key has let it.
func (p *pipeline) execute(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	c, tx := CallFrom(ctx), core.TxFrom(ctx)
	if c.Operation.Class != Read {
		if err := cmp.Or(tx.CheckRoom(), p.Lab.MarkWriter(tx.Tx)); err != nil {
			p.fail(w, c, err)
			return
		}
	}
	if c.invalid != nil {
		p.fail(w, c, c.invalid)
		return
	}
	tx.Request = c.Rules
	tx.Request.Operation, tx.Request.Principal = c.Operation.ID, c.Principal
	c.handled, r = true, withBody(ctx, r, c.Body)
	if c.struckAt(fault.InHandler) {
		p.handleStruck(w, r, c, tx)
	} else {
		p.API.ServeHTTP(w, r)
	}
	c.Effects = tx.Effects
}

func withBody(ctx context.Context, r *http.Request, body []byte) *http.Request {
	r = r.WithContext(ctx)
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return r
}

// layerFor sends every write through the idempotency layer, which also gives it its transaction. One that
// takes no key has a dialect that never finds one.
func (p *pipeline) layerFor(op *Operation) (func(http.Handler) http.Handler, error) {
	dialect := idempotency.Platform()
	dialect.Key = func(*http.Request, []byte) (idempotency.Key, error) { return idempotency.Key{}, nil }
	if op.Dialect != nil {
		dialect = *op.Dialect
	}
	dialect.Methods = nil // the operation has been chosen already
	refuse, annotate := dialect.Refuse, dialect.Annotate
	dialect.Refuse = func(w http.ResponseWriter, r *http.Request, why *idempotency.Refusal) {
		if why.Outcome == idempotency.Unavailable || why.Outcome == idempotency.Unknown {
			p.fail(w, CallFrom(r.Context()), why.Err)
		} else {
			refuse(w, r, why)
		}
	}
	dialect.Annotate = func(r *http.Request, answer *idempotency.Response, outcome idempotency.Outcome) {
		c := CallFrom(r.Context())
		if c.Outcome = outcome; answer.Status >= http.StatusBadRequest {
			c.Effects = nil
		}
		if annotate != nil {
			annotate(r, answer, outcome)
		}
	}
	return idempotency.New(idempotency.Config{
		Dialect: dialect, Store: p.Cloud.Keys, Atomic: true,
		Scope:      func(r *http.Request) string { return p.Name + " " + CallFrom(r.Context()).Principal },
		Now:        func(ctx context.Context) time.Time { return core.TxFrom(ctx).Now },
		SweepEvery: -1, // the server sweeps each sandbox by its own clock
		MaxBody:    p.MaxBody, MaxResponse: math.MaxInt64,
	})
}

func (p *pipeline) fail(w http.ResponseWriter, c *Call, err error) { Fail(p.API, w, c, err) }

// Fail answers with an error in the API's shape. If that is a 500 or the database failed, the cause is logged.
func Fail(api API, w http.ResponseWriter, c *Call, err error) {
	tracked := middleware.NewWrapResponseWriter(w, 1)
	api.Fail(tracked, c, err)
	if tracked.Status() >= http.StatusInternalServerError && problem.IsUnexpected(err) {
		c.LogError(err)
	}
}

func (c *Call) note() {
	if c.Sandbox != nil {
		c.Note(slog.String("sandbox", c.Sandbox.ID))
	}
	if c.Operation != nil {
		c.Note(slog.String("operation", c.Operation.ID))
	}
	if c.Outcome != "" {
		c.Note(slog.String("outcome", string(c.Outcome)))
	}
	if c.Entry.Fault != "" {
		c.Note(slog.String("fault", c.Entry.Fault))
	}
}

func (p *pipeline) observe(c *Call, status int, took time.Duration) {
	operation := ""
	if c.Operation != nil {
		operation = c.Operation.ID
	}
	p.Observe(p.Name, operation, string(cmp.Or(c.Entry.Outcome, journal.Rejected)), status, took)
}
