package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// Shared is what the pipelines of one server have in common.
type Shared struct {
	Cloud     *core.Cloud
	Sandboxes *sandbox.Manager
	// Observe, if set, is told of every request. The operation is empty if the request never named one.
	Observe func(api, operation, outcome string, status int, took time.Duration)
	// Strays, if set, learns of the API.
	Strays *Strays
}

// Config describes one API.
type Config struct {
	// Name is the API's name in logs and in the journal.
	Name string
	// Qualified is as in its operations.
	Qualified bool
	// KeyScope starts the scope of each key that it stores. The default is the Name.
	KeyScope string
	API      API
	// Operations are all that its Resolve can choose from.
	Operations []*journal.Operation
	// MaxBody limits a body, before and after decompression.
	MaxBody int64
}

type pipeline struct {
	Shared
	Config
	keyLayers map[*journal.Operation]http.Handler // for the operations that have a dialect
	unrouted  *journal.Operation                  // stands in the journal for a request that named no operation
}

// New returns the handler of an API, to be mounted behind the gateway. From then on faults can name
// its operations.
func New(shared Shared, cfg Config) (http.Handler, error) {
	p := &pipeline{Shared: shared, Config: cfg, keyLayers: map[*journal.Operation]http.Handler{}}
	p.unrouted = &journal.Operation{API: cfg.Name, Qualified: cfg.Qualified}
	for _, op := range cfg.Operations {
		op.API = cfg.Name
		if op.Dialect == nil {
			continue
		}
		layer, err := p.newKeyLayer(*op.Dialect)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op.ID, err)
		}
		op.KeyName = op.Dialect.KeyName
		p.keyLayers[op] = layer
	}
	p.Sandboxes.Register(cfg.Operations...)
	p.Strays.add(p)
	for _, f := range insideFaults() {
		p.Sandboxes.Offer(f.Row)
	}
	return p, nil
}

// The functions below are the path of a request, in order.

func (p *pipeline) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := p.newCall(r)
	defer c.observe(time.Now())

	refused := p.identify(c, w.Header())
	if c.Sandbox == nil { // so there is no journal to write in
		out := wire.NewResponse(w.Header())
		c.fail(out, refused, idempotency.Unavailable)
		c.Entry.SentStatus = out.Status
		out.SendTo(w)
		return
	}
	c.sandbox = p.Sandboxes.Of(c.Sandbox)
	c.Entry.Operation = cmp.Or(c.Operation, p.unrouted)
	c.Entry.Principal = c.Principal
	c.Entry.RequestID = c.ID
	c.Entry.ConnectionReused = c.Reused
	c.exchange = wire.Exchange{Request: c.Request, Body: c.Body, Entry: &c.Entry, Server: behindWire{c}}
	if api, ok := p.API.(apiWithSecrets); ok {
		c.Secrets = api.Secrets(c)
		c.exchange.Secrets = c.Secrets
	}
	if refused != nil {
		c.Entry.Reach = journal.ReachedNothing
	}

	// The sandbox's wire journals the request, and calls this function unless a fault stops it.
	c.sandbox.Serve(w, &c.exchange, func(out *wire.Response) {
		if refused == nil {
			refused = p.serve(out, c)
		}
		if refused != nil {
			c.fail(out, refused, idempotency.Unavailable)
		}
		c.conclude(out)
	})
}

// identify finds the call's sandbox, principal and operation, as far as it gets.
func (p *pipeline) identify(c *Call, header http.Header) error {
	var unread error
	c.RawBody, c.Body, unread = ReadBody(c.Request, p.MaxBody)
	if cut, ok := errors.AsType[*incompleteBody](unread); ok {
		c.Entry.Incomplete = true
		c.Body = cut.start // it is refused, but its headers may still say whose it is
		// net/http cancels the context then too, which would pass for a hang-up
		if cut.timedOut {
			c.Request = c.Request.WithContext(context.WithoutCancel(c.Request.Context()))
		}
	} else if unread != nil {
		return unread
	}
	err := p.API.Authenticate(c)
	if err == nil {
		err = p.API.Resolve(c, header)
	}
	return cmp.Or(unread, err)
}

// serve has the request once the wire has let it through.
func (p *pipeline) serve(out *wire.Response, c *Call) error {
	c.meetFault()
	wait := c.sandbox.Throttle()
	if wait > 0 {
		out.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		return refusal.RateLimited.Errorf("The sandbox's rate limit is %g requests a second. Retry after %s.", c.Sandbox.Limits.PerSecond, wait)
	}
	asSent := c.Body
	c.invalid = p.API.Validate(c)

	switch {
	case !c.Operation.Writes():
		return p.read(out, c)
	case c.Operation.Dialect == nil:
		return p.write(out, c)
	}
	p.writeOnce(out, c, asSent)
	return nil
}

func (p *pipeline) read(out *wire.Response, c *Call) error {
	return p.Cloud.Read(c.Sandbox, func(tx *core.Tx) error {
		p.execute(core.WithTx(c.Request.Context(), tx), out)
		return nil
	})
}

// errUndo rolls back what a handler wrote before it answered with an error.
var errUndo = errors.New("the handler answered with an error")

// write runs a write that no key protects.
func (p *pipeline) write(out *wire.Response, c *Call) error {
	if c.waitsBeforeWork() {
		if err := c.beforeWork(); err != nil {
			return err
		}
	}
	draft := wire.NewDraft(out.Header()) // it counts only if the commit succeeds
	err := p.Cloud.Write(c.Sandbox, func(tx *core.Tx) error {
		err := tx.Savepoint(func() error {
			p.execute(core.WithTx(c.Request.Context(), tx), draft)
			if draft.Status >= http.StatusBadRequest {
				return errUndo
			}
			return nil
		})
		if errors.Is(err, errUndo) {
			return nil // the operations that were settled on the way stay settled
		}
		return err
	})
	if err == nil {
		c.Outcome = idempotency.Unprotected
		draft.SendTo(out)
	}
	return err
}

// writeOnce runs a write under its key. The key layer opens the transaction (see keys.go). It then replays
// the write, refuses it, or calls execute.
func (p *pipeline) writeOnce(out *wire.Response, c *Call, body []byte) {
	ctx := c.Request.Context()
	if c.waitsBeforeWork() {
		ctx = idempotency.WithPrelude(ctx, c.beforeWorkUnderKey)
	}
	p.keyLayers[c.Operation.Declared()].ServeHTTP(out, withBody(ctx, c.Request, body))
	if c.Outcome == idempotency.Unavailable || c.Outcome == idempotency.Unknown {
		c.fail(out, c.keyError, c.Outcome) // the API says more of the cause than the dialect can
	}
}

// execute runs the API's handler, within the transaction in ctx.
func (p *pipeline) execute(ctx context.Context, w http.ResponseWriter) {
	c := CallFrom(ctx)
	tx := core.TxFrom(ctx)
	refused := c.invalid
	if c.Operation.Writes() {
		refused = cmp.Or(tx.CheckRoom(), p.Sandboxes.RecordWriter(tx.Tx), refused)
	}
	if refused != nil {
		Fail(p.API, w, c, refused)
		return
	}
	tx.Request = c.Rules
	tx.Request.Operation = c.Operation.ID
	tx.Request.Principal = c.Principal
	c.handled = true
	r := withBody(ctx, c.Request, c.Body)
	if c.fault.aroundHandler == nil {
		p.API.ServeHTTP(w, r)
	} else {
		c.handleUnderFault(w, r, tx)
	}
	c.Effects = tx.Effects
	c.changes = tx.Changes
	c.Entry.JobID = tx.Started
}

func withBody(ctx context.Context, r *http.Request, body []byte) *http.Request {
	r = r.WithContext(ctx)
	r.Body = http.NoBody
	if len(body) > 0 {
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	r.ContentLength = int64(len(body))
	return r
}
