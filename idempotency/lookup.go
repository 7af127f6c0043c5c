package idempotency

import (
	"context"
	"crypto/rand"
	"time"
)

// begin looks the key up. It refuses, or leaves a replay in a.answer, or leaves a new record, not yet
// saved, in a.record.
func (a *attempt) begin(ctx context.Context, tx Tx) error {
	now := a.Now(ctx)
	born, ok := a.birth(now)
	if !ok {
		return &Refusal{Outcome: Expired}
	}
	found, err := tx.Get(a.id)
	if err != nil {
		return err
	}
	switch a.outcome = a.judge(found, now); a.outcome {
	case Replayed:
		a.answer = found.Response
	case Executed:
		if found != nil && now.Before(found.ExpiresAt) {
			born = found.ExpiresAt.Add(-a.Dialect.Keep) // a takeover does not lengthen the key's life
		}
		a.record = a.newRecord(born, now)
	default:
		return &Refusal{Outcome: a.outcome}
	}
	return nil
}

// judge is the state machine's table: what a request gets, given its key's record.
func (a *attempt) judge(found *Record, now time.Time) Outcome {
	if found == nil || found.Forgotten(now) {
		return Executed
	}
	expired := !now.Before(found.ExpiresAt)
	running := found.Response == nil && found.leased()
	blocked := found.Response == nil && now.Before(found.BlockedUntil)
	switch {
	case expired && !running && a.Dialect.AfterExpiry == RejectExpired:
		return Expired
	case expired && !running && !blocked && a.Dialect.AfterExpiry == RunAsNew:
		return Executed
	case !a.repeats(found):
		return Mismatch
	case found.Response != nil:
		return Replayed
	case running || blocked:
		return InFlight
	}
	return Executed
}

// repeats reports whether this is the request that the record was made for.
func (a *attempt) repeats(found *Record) bool {
	former := a.Dialect.FormerFingerprint
	return found.Fingerprint == a.fingerprint || former != nil && found.Fingerprint == storable(former(a.r, a.body))
}

// birth is the time, on Config.Now, from which a new key's life counts. It fails if the client's
// first-sent date is outside the window on both clocks.
func (a *attempt) birth(now time.Time) (time.Time, bool) {
	if a.key.FirstSent.IsZero() {
		return now, true
	}
	for _, clock := range []time.Time{now, time.Now()} {
		age := clock.Sub(a.key.FirstSent)
		if age < a.Dialect.Keep && age >= -a.Dialect.Keep {
			return now.Add(-age), true
		}
	}
	return time.Time{}, false
}

// windowEnd is the real time until which birth could accept a dated key again. Its record has to be
// remembered for that long, however far Config.Now runs ahead. It is zero for other keys.
func (a *attempt) windowEnd() time.Time {
	if a.key.FirstSent.IsZero() {
		return time.Time{}
	}
	return a.key.FirstSent.Add(a.Dialect.Keep)
}

func (a *attempt) newRecord(born, now time.Time) *Record {
	d := &a.Dialect
	record := &Record{
		ID:           a.id,
		Request:      storable(a.r.Method + " " + a.r.URL.EscapedPath()),
		Fingerprint:  a.fingerprint,
		Owner:        rand.Text(),
		CreatedAt:    born,
		BlockedUntil: now.Add(d.OwnerDied),
		ExpiresAt:    born.Add(d.Keep),
		ForgetAt:     born.Add(d.Keep),
	}
	if d.AfterExpiry != RunAsNew {
		record.ForgetAt = born.Add(max(d.Keep, d.Forget))
	}
	record.ForgetAt = later(record.ForgetAt, later(record.BlockedUntil, a.windowEnd()))
	return record
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
