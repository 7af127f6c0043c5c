package pipeline

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// An insideFault reaches inside the work, which the wire cannot. The emulator offers these beside the wire's own.
type insideFault struct {
	fault.Row
	// beforeWork runs once the request has its key, with no transaction open. After an error the handler does not run.
	beforeWork func(*Call) error
	// aroundHandler runs in the transaction, and calls handle, which reports whether the handler succeeded. It
	// reports whether the fault took hold.
	aroundHandler func(ctx context.Context, c *Call, tx *core.Tx, handle func() bool) bool
	// afterCommit runs if the fault took hold and the work stands. The fault has fired by then.
	afterCommit func(*Call)
}

func insideFaults() []insideFault {
	var (
		write    = fault.Need{Met: (*journal.Operation).Writes, What: "a write"}
		ownWrite = fault.Need{Met: func(op *journal.Operation) bool { return op.Writes() && !op.Proxied }, What: "a write"}
		metered  = fault.Need{Met: (*journal.Operation).CanTimeOut, What: "a charged call of the GREM API"}
		async    = fault.Need{Met: func(op *journal.Operation) bool { return op.Async }, What: "a call that starts an operation or a job"}
		paged    = fault.Need{Met: func(op *journal.Operation) bool { return op.Paged }, What: "a list that comes in pages"}
		editable = fault.Need{Met: func(op *journal.Operation) bool { return op.Editable }, What: "a write to an existing resource that has an ETag"}
	)
	return []insideFault{
		{beforeWork: hold, Row: fault.Row{Kind: fault.ErrorDuring, Need: write, Status: http.StatusGatewayTimeout, Waits: true, Delay: time.Second,
			Summary: "Answers with an error at once, keeps the key in flight, and commits after the delay."}},
		{beforeWork: hold, Row: fault.Row{Kind: fault.Hold, Need: ownWrite, Waits: true, Delay: fault.MaxDelay,
			Summary: "Keeps the key in flight until released or until the delay is over, then does the work."}},
		{beforeWork: interrupt, Row: fault.Row{Kind: fault.Interrupt, Need: ownWrite,
			Summary: "Acts as a server crash: nothing is done, and the key stays blocked for a time."}},
		{beforeWork: editTarget, Row: fault.Row{Kind: fault.ConcurrentEdit, Need: editable,
			Summary: "Someone else changes the resource just before the request."}},
		{aroundHandler: failOperation, Row: fault.Row{Kind: fault.FailOperation, Need: async, Code: "injected_failure",
			Summary: "Accepts the request; its operation or job fails when it is due."}},
		{aroundHandler: endKeyAsTimedOut, afterCommit: answerTimeout, Row: fault.Row{Kind: fault.ProviderTimeout, Need: metered,
			Summary: "Does and charges the work, but answers 502 provider_error."}},
		{aroundHandler: slowOperation, Row: fault.Row{Kind: fault.SlowOperations, Need: async, Waits: true, Delay: time.Second,
			Summary: "Accepts the request; its operation or job takes as long as the delay."}},
		{aroundHandler: shortPage, Row: fault.Row{Kind: fault.ShortPages, Need: paged,
			Summary: "Gives a page of one item, whatever its limit says."}},
	}
}

func hold(c *Call) error {
	defer c.rereadClock()
	return sandbox.FaultError(c.exchange.Hold())
}

// errDied stops a request that the server is never to answer.
var errDied = refusal.Unavailable.Errorf("An injected fault ended this request.")

func interrupt(c *Call) error {
	c.exchange.Fire()
	c.exchange.Die()
	return errDied
}

// editTarget commits on its own, since the request's transaction is undone by the 412 that follows.
func editTarget(c *Call) error {
	var found bool
	err := c.pipeline.Cloud.Write(c.Sandbox, func(tx *core.Tx) (err error) {
		found, err = tx.Touch(c.Rules.Target)
		return err
	})
	if err == nil && found {
		c.exchange.Fire()
	}
	return err
}

func failOperation(_ context.Context, c *Call, tx *core.Tx, handle func() bool) bool {
	tx.FailNextOperation(c.exchange.Hit.Code)
	return handle() && !tx.NextOperationFails() // if it is still to come, the handler started none
}

func endKeyAsTimedOut(ctx context.Context, c *Call, tx *core.Tx, handle func() bool) bool {
	if !handle() || len(tx.Effects) == 0 {
		return false
	}
	idempotency.End(ctx, c.Operation.AfterTimeout)
	return true
}

func answerTimeout(c *Call) {
	c.Entry.KeyHeld = c.Entry.Key != "" && c.Operation.AfterTimeout == idempotency.Hold
	c.Entry.Outcome = journal.Executed
	c.exchange.AnswerAsServer(c.exchange.Injected(http.StatusBadGateway, true))
}

func slowOperation(_ context.Context, c *Call, tx *core.Tx, handle func() bool) bool {
	usual := tx.Sandbox
	slow := *tx.Sandbox
	slow.OperationDelay = *c.exchange.Hit.Delay
	tx.Sandbox = &slow
	defer func() { tx.Sandbox = usual }()
	return handle()
}

// shortPage leaves the work to the handler, which asks [Call.ShortPage], since each API pages in its own way.
func shortPage(_ context.Context, _ *Call, _ *core.Tx, handle func() bool) bool { return handle() }

// ShortPage tells the handler of a list to give one item, whatever the request's limit is.
func (c *Call) ShortPage() bool { return c.fault.Kind == fault.ShortPages }

// TimesOut tells the handler that the client will be sent a provider's timeout in place of a success.
func (c *Call) TimesOut() bool { return c.fault.Kind == fault.ProviderTimeout }

// The methods below run a row's parts at their places in the path.

// meetFault looks up the row of the fault that the wire has chosen, if it is one of the emulator's.
func (c *Call) meetFault() {
	if c.exchange.Hit == nil {
		return
	}
	c.rereadClock() // the wire may have held the request
	if c.exchange.Hit.Kind == fault.NewFields {
		c.Body = wire.WithoutNewMember(c.Body)
	}
	for _, f := range insideFaults() {
		if f.Kind == c.exchange.Hit.Kind {
			c.fault = f
		}
	}
}

// rereadClock sees an advance that was made while the request waited.
func (c *Call) rereadClock() {
	if row, err := c.pipeline.Cloud.DB.Sandbox(c.Sandbox.ID); err == nil && row.Epoch == c.Sandbox.Epoch {
		c.Sandbox = row
	}
}

// waitsBeforeWork is false for a request that validation will refuse, which spends no fault.
func (c *Call) waitsBeforeWork() bool { return c.fault.beforeWork != nil && c.invalid == nil }

func (c *Call) beforeWork() error { return c.fault.beforeWork(c) }

// beforeWorkUnderKey is an [idempotency.Prelude]. Only a request that died leaves its key blocked.
func (c *Call) beforeWorkUnderKey(ctx context.Context) error {
	err := c.beforeWork()
	if err != nil && !errors.Is(err, errDied) {
		idempotency.End(ctx, idempotency.Release)
	}
	return err
}

func (c *Call) handleUnderFault(w http.ResponseWriter, r *http.Request, tx *core.Tx) {
	c.faultTookHold = c.fault.aroundHandler(r.Context(), c, tx, func() bool {
		tracked := middleware.NewWrapResponseWriter(w, 1)
		c.pipeline.API.ServeHTTP(tracked, r)
		return tracked.Status() < http.StatusBadRequest
	})
}

func (c *Call) finishFault() {
	c.exchange.Fire()
	if c.fault.afterCommit != nil {
		c.fault.afterCommit(c)
	}
}

// behindWire is the call as a [wire.Server].
type behindWire struct{ *Call }

func (b behindWire) Now() time.Time { return b.Sandbox.Now() }

func (b behindWire) Fail(out *wire.Response, f wire.Failure) {
	err := &problem.Injected{Status: f.Status, Detail: f.Detail}
	outcome := idempotency.Unavailable
	if b.TimesOut() {
		err.Code = "provider_error"
	}
	if f.MayHaveRun {
		outcome = idempotency.Unknown
	}
	b.fail(out, err, outcome)
}
