package pipeline

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/lab"
	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// errDied stops a request that the server is never to answer.
var errDied = refusal.Unavailable.Errorf("An injected fault ended this request.")

// fire spends the call's fault.
func (c *Call) fire() {
	c.hit.Fire()
	c.Entry.Fault, c.Entry.FaultID = string(c.hit.Kind), c.hit.ID
}

func (c *Call) struckAt(stage fault.Stage) bool { return c.hit != nil && c.hit.Stage == stage }
func (c *Call) struckBy(kind fault.Kind) bool   { return c.hit != nil && c.hit.Kind == kind }

// TimesOut tells the handler that the client will be sent a provider's timeout in place of a success.
func (c *Call) TimesOut() bool { return c.struckBy(fault.ProviderTimeout) }

// admit is the lab's part of the path before the key layer: the choice of a fault, then the rate limit.
func (p *pipeline) admit(out *answer, c *Call) error {
	if err := c.lab.Faults.Arrived(c.Request.Context(), c.Entry.Key); err != nil {
		return lab.FaultError(err)
	}
	if c.hit = c.lab.Faults.Choose(c.Entry.Operation); c.hit != nil {
		out.detach()
	}
	switch {
	case c.struckBy(fault.Delay):
		if err := p.hold(c); err != nil {
			return err
		}
	case c.struckAt(fault.OnArrival):
		c.fire()
		return errDied
	}
	if wait := c.lab.Throttle(); wait > 0 {
		out.header.Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		return refusal.RateLimited.Errorf("The sandbox's rate limit is %g requests a second. Retry after %s.", c.Sandbox.Limits.PerSecond, wait)
	}
	return nil
}

// hold parks the request, with no transaction open. A client that hangs up meanwhile stops nothing.
func (p *pipeline) hold(c *Call) error {
	if err := c.hit.Hold(c.Entry.Key); err != nil {
		return lab.FaultError(err)
	}
	c.fire()
	if c.hit.Status == 0 {
		c.record()
	} else {
		// This goroutine goes on with the work, so the client's retry needs another connection.
		injected := p.injected(c, idempotency.Unknown)
		injected.header.Set("Connection", "close")
		c.Entry.Response = journal.NewCapture(injected.header, injected.body)
		c.ended(journal.Delivered, injected)
		c.record()
		injected.sendNow(c.client, len(injected.body))
	}

	err := c.hit.Wait(c.Request.Context())
	if errors.Is(err, context.Canceled) {
		c.ended(journal.HungUp, nil)
		c.record()
		err = c.hit.Wait(context.WithoutCancel(c.Request.Context()))
	}
	if row, err := p.Cloud.DB.Sandbox(c.Sandbox.ID); err == nil && row.Epoch == c.Sandbox.Epoch {
		c.Sandbox = row // its clock may have been advanced meanwhile
	}
	return lab.FaultError(err)
}

// onClaim is the idempotency layer's prelude: it runs once the key is claimed, and only if the handler would.
func (p *pipeline) onClaim(ctx context.Context) (err error) {
	switch c := CallFrom(ctx); c.hit.Kind {
	case fault.Interrupt:
		c.fire()
		return errDied // the layer keeps the key blocked
	case fault.ConcurrentEdit:
		err = p.editTarget(c)
	default:
		err = p.hold(c)
	}
	if err != nil {
		idempotency.End(ctx, idempotency.Release)
	}
	return err
}

// editTarget commits on its own, since the request's transaction is undone by the 412 that follows.
func (p *pipeline) editTarget(c *Call) error {
	var found bool
	err := p.Cloud.Write(c.Sandbox, func(tx *core.Tx) (err error) {
		found, err = tx.Touch(c.Rules.Target)
		return err
	})
	if err == nil && found {
		c.fire()
	}
	return err
}

// handleStruck runs the handler under a fault that acts inside its transaction.
func (p *pipeline) handleStruck(w http.ResponseWriter, r *http.Request, c *Call, tx *core.Tx) {
	tx.FailNextOperation(c.hit.Code)
	tracked := middleware.NewWrapResponseWriter(w, 1)
	p.API.ServeHTTP(tracked, r)
	c.bitten = tracked.Status() < http.StatusBadRequest && len(tx.Effects) > 0 && !tx.NextOperationFails()
	if c.bitten && c.struckBy(fault.ProviderTimeout) {
		idempotency.End(r.Context(), c.Operation.AfterTimeout)
	}
}

// afterwards applies the call's fault to the server's own answer. It returns that answer, nil if the fault
// left the server none; what the client is to be sent; and how.
func (p *pipeline) afterwards(c *Call, out *answer) (own, sent *answer, how journal.Delivery) {
	worked := c.handled || c.Outcome == idempotency.Replayed
	switch {
	case c.struckAt(fault.OnAnswer) && worked, c.struckAt(fault.InHandler) && c.bitten && len(c.Effects) > 0:
		c.fire()
	case c.Entry.Fault == "" || c.hit.Delay != nil: // not reached, or it has done its part
		return out, out, journal.Delivered
	}

	switch hit := c.hit; {
	case hit.Kind == fault.ProviderTimeout:
		c.Entry.KeyHeld, c.Entry.Outcome = c.Entry.Key != "" && c.Operation.AfterTimeout == idempotency.Hold, journal.Executed
		out = p.injected(c, idempotency.Unknown)
		return out, out, journal.Delivered
	case hit.Kind == fault.Reject:
		out = p.injected(c, idempotency.Unavailable)
		return out, out, journal.Delivered
	case hit.Status != 0:
		return out, p.injected(c, idempotency.Unknown), journal.Delivered
	case hit.Delivery == "":
		return out, out, journal.Delivered
	case !worked:
		return nil, nil, hit.Delivery
	case len(out.body) == 0 || c.Request.Method == http.MethodHead:
		return out, nil, journal.Dropped // headers alone would be the whole answer
	}
	return out, out, c.hit.Delivery
}

// injected renders the fault's error as the API and its dialect would render a real one. The outcome says
// whether the work may have been done.
func (p *pipeline) injected(c *Call, outcome idempotency.Outcome) *answer {
	err := &problem.Injected{Status: c.hit.Status, Detail: fmt.Sprintf("The test lab injected this error (a fault of the kind %s).", c.hit.Kind)}
	if c.hit.Kind == fault.ProviderTimeout {
		err.Status, err.Code = http.StatusBadGateway, "provider_error"
	}
	out := newAnswer(c.client.Header())
	out.detach()
	if c.hit.RetryAfter != nil {
		out.header.Set("Retry-After", strconv.Itoa(*c.hit.RetryAfter))
	}
	p.API.Fail(out, c, err)
	c.annotate(out, outcome)
	return out
}

// annotate gives an answer from outside the key layer what the dialect adds to every answer.
func (c *Call) annotate(out *answer, outcome idempotency.Outcome) {
	if c.Operation == nil || c.Operation.Dialect == nil || c.Operation.Dialect.Annotate == nil {
		return
	}
	response := &idempotency.Response{Status: out.status, Header: out.header, Body: out.body}
	c.Operation.Dialect.Annotate(c.Request, response, outcome)
	out.status, out.body = response.Status, response.Body
}
