package wire

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/onceplane/onceplane/lab/journal"
)

// This file has what a fault can do to a request.

// Fire spends the fault on this request. A fault that does not fire goes back for another.
func (x *Exchange) Fire() {
	x.Hit.Fire()
	x.Entry.Fault = string(x.Hit.Kind)
	x.Entry.FaultID = x.Hit.ID
}

// AnswerAsServer makes the response the server's own, in the journal too.
func (x *Exchange) AnswerAsServer(r *Response) {
	x.own = r
	x.sent = r
}

// Die closes the connection, and leaves the server with no response of its own.
func (x *Exchange) Die() {
	x.own = nil
	x.delivery = journal.Dropped
}

// Injected returns the fault's error, in the API's shape.
func (x *Exchange) Injected(status int, mayHaveRun bool) *Response {
	r := x.newResponse()
	x.askToWait(r)
	x.Server.Fail(r, Failure{status, fmt.Sprintf("The test lab injected this error (a fault of the kind %s).", x.Hit.Kind), mayHaveRun})
	return r
}

// Hold fires the fault, and waits until its delay is over or it is released. A client that hangs up meanwhile
// stops nothing. If the fault has a status, the client gets that at once. After an error the work must not run.
func (x *Exchange) Hold() error {
	if err := x.Hit.Hold(x.Entry.Key); err != nil {
		return err
	}
	x.Fire()
	if x.Hit.Status == 0 {
		x.record()
	} else {
		x.answerNow(x.Injected(x.Hit.Status, true))
	}

	ctx := x.Request.Context()
	err := x.Hit.Wait(ctx)
	if errors.Is(err, context.Canceled) {
		x.noteEnd(journal.HungUp, nil)
		x.record()
		err = x.Hit.Wait(context.WithoutCancel(ctx))
	}
	return err
}

func (x *Exchange) answerNow(r *Response) {
	r.header.Set("Connection", "close") // this goroutine goes on with the work, so a retry needs another connection
	x.Entry.Response = journal.NewCapture(r.header, r.Body)
	x.noteEnd(journal.Delivered, r)
	x.record()
	r.flushStart(x.client, len(r.Body))
	x.answered = true
}

func (x *Exchange) askToWait(r *Response) {
	if x.Hit.RetryAfter != nil {
		r.header.Set("Retry-After", strconv.Itoa(*x.Hit.RetryAfter))
	}
}

func (x *Exchange) newResponse() *Response { return NewDraft(x.client.Header()) }
