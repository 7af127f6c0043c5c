package idempotency

import (
	"context"
	"sync"
	"time"
)

// runUnderClaim commits a claim on the key, does the work that cannot be in a transaction, and finishes.
func (a *attempt) runUnderClaim(prelude Prelude) *Refusal {
	refusal := a.update(func(ctx context.Context, tx Tx) error {
		if err := a.begin(ctx, tx); err != nil || a.record == nil {
			return err
		}
		return a.putLeased(tx)
	})
	if refusal != nil || a.record == nil {
		return refusal
	}

	a.began = true
	finished := false
	defer func() {
		if !finished {
			a.abandon()
		}
	}()
	refusal = a.whileLeased(func() *Refusal { return a.outside(prelude) })
	if refusal != nil {
		return refusal
	}
	refusal = a.asOwner(a.finish)
	finished = refusal == nil
	return refusal
}

// abandon ends a claim after a panic, a failed prelude or a failed save. The key is held (G4), unless
// a prelude said that it had done nothing. If the store fails here too, the claim stays as it is and
// its lease lapses, which holds the key as well.
func (a *attempt) abandon() {
	ending := Hold
	if a.declined {
		ending = Release
	}
	_ = a.asOwner(func(ctx context.Context, tx Tx) error { return a.end(ctx, tx, ending) })
}

// asOwner runs fn in a transaction if the claim is still this attempt's, and still open.
func (a *attempt) asOwner(fn func(context.Context, Tx) error) *Refusal {
	return a.update(func(ctx context.Context, tx Tx) error {
		current, err := tx.Get(a.id)
		if err != nil {
			return err
		}
		if current == nil || current.Owner != a.record.Owner || current.Response != nil {
			return &Refusal{Outcome: InFlight}
		}
		return fn(ctx, tx)
	})
}

// whileLeased runs work and renews the lease until it returns. No renewal is under way after that.
func (a *attempt) whileLeased(work func() *Refusal) *Refusal {
	done := make(chan struct{})
	var renewer sync.WaitGroup
	defer renewer.Wait()
	defer close(done)

	renewer.Go(func() {
		ticks := time.NewTicker(a.Lease / 3)
		defer ticks.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticks.C:
				// A renewal that fails is tried again at the next tick.
				_ = a.asOwner(func(_ context.Context, tx Tx) error { return a.putLeased(tx) })
			}
		}
	})
	return work()
}

func (a *attempt) putLeased(tx Tx) error {
	claim := *a.record
	claim.LeaseUntil = time.Now().Add(a.Lease)
	return tx.Put(&claim)
}
