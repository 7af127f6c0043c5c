package idempotency

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// An attempt is one request's way through the state machine. It has up to three steps:
//
//	begin    look the key up, and either answer from its record or take the key
//	outside  the prelude, and the handler unless it is atomic
//	finish   the handler if it is atomic, then complete, release or hold
//
// With nothing to do outside, begin and finish share one transaction (G2). Otherwise begin commits a
// claim, and finish first checks that the claim is still its own (G3).
type attempt struct {
	*layer
	w    http.ResponseWriter
	r    *http.Request
	next http.Handler

	key         Key
	id          ID
	body        []byte // decompressed
	fingerprint string

	record     *Record // set once the key is this attempt's
	began      bool    // the prelude or the handler has been called
	ending     Ending  // chosen by End
	declined   bool    // the prelude failed, and said that it had done nothing
	overflowed bool    // the response is too large to store

	outcome Outcome
	answer  *Response
	sent    bool
}

// errUndo rolls back the effect of a handler that failed.
var errUndo = errors.New("the handler answered with an error")

// run leaves a response and its outcome in a, or refuses.
func (a *attempt) run() *Refusal {
	prelude, _ := a.r.Context().Value(preludeKey{}).(Prelude)
	switch {
	case a.key.Value == "":
		a.outcome = Unprotected
		a.began = prelude != nil
		refusal := a.outside(prelude)
		if refusal != nil || !a.Atomic {
			return refusal
		}
		return a.update(func(ctx context.Context, _ Tx) error { return a.handleInside(ctx) })

	case a.Atomic && prelude == nil:
		return a.update(func(ctx context.Context, tx Tx) error {
			if err := a.begin(ctx, tx); err != nil || a.record == nil {
				return err
			}
			return a.finish(ctx, tx)
		})
	}
	return a.runUnderClaim(prelude)
}

// update runs fn in a transaction. A refusal that fn returns stands; any other error is the store's.
func (a *attempt) update(fn func(context.Context, Tx) error) *Refusal {
	err := a.Store.Update(a.r.Context(), fn)
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if a.began {
		return &Refusal{Outcome: Unknown, Err: err}
	}
	return &Refusal{Outcome: Unavailable, Err: err}
}

func (a *attempt) outside(prelude Prelude) *Refusal {
	if prelude != nil {
		if err := prelude(a.r.Context()); err != nil {
			a.declined = a.ending == Release
			return &Refusal{Outcome: Unknown, Err: err}
		}
	}
	if !a.Atomic {
		rec := newRecorder(a.w, a.MaxResponse)
		rec.spill = func(start *Response) http.ResponseWriter {
			a.send(start, a.outcome, nil)
			return a.w
		}
		a.handle(a.r.Context(), rec)
	}
	return nil
}

func (a *attempt) handleInside(ctx context.Context) error {
	err := a.Store.(AtomicStore).Savepoint(ctx, func() error {
		a.began = true
		a.handle(ctx, newRecorder(a.w, a.MaxResponse))
		switch {
		case a.overflowed:
			return fmt.Errorf("the response is over Config.MaxResponse, %d bytes", a.MaxResponse)
		case a.answer.Status >= http.StatusBadRequest:
			return errUndo
		}
		return nil
	})
	if errors.Is(err, errUndo) {
		return nil
	}
	return err
}

func (a *attempt) handle(ctx context.Context, rec *recorder) {
	a.next.ServeHTTP(rec, a.r.WithContext(ctx))
	a.answer = rec.result()
	a.overflowed = rec.overflowed
}

func (a *attempt) finish(ctx context.Context, tx Tx) error {
	if a.Atomic {
		if err := a.handleInside(ctx); err != nil {
			return err
		}
	}
	ending := a.ending
	if ending == "" {
		ending = a.Dialect.Ending(a.answer)
	}
	if a.overflowed && ending == Complete {
		// The effect is known to have happened, so it must not repeat while the key is remembered.
		ending = Hold
		a.record.BlockedUntil = a.record.ForgetAt
	}
	return a.end(ctx, tx, ending)
}

func (a *attempt) end(ctx context.Context, tx Tx, ending Ending) error {
	record := *a.record
	switch ending {
	case Release:
		return tx.Delete(a.id)
	case Complete:
		record.Response = a.answer.forReplay(a.Dialect.ReplayHeaders, a.w.Header())
		record.LeaseUntil = a.windowEnd()
	default:
		record.BlockedUntil = later(record.BlockedUntil, a.Now(ctx).Add(a.Dialect.OwnerDied))
		record.ForgetAt = later(record.ForgetAt, record.BlockedUntil)
	}
	return tx.Put(&record)
}
