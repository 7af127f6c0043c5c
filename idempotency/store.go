package idempotency

import (
	"context"
	"time"
)

// A Store keeps records. Package storetest checks an implementation against this contract.
type Store interface {
	// Update runs fn once, as a transaction: all its changes are kept or, if it returns an error or
	// panics, none. The error that fn returned comes back, wrapped at most. The context that fn gets
	// descends from ctx.
	Update(ctx context.Context, fn func(ctx context.Context, tx Tx) error) error
	// Sweep deletes the records that are [Record.Forgotten] at now, and returns how many.
	Sweep(ctx context.Context, now time.Time) (int, error)
}

// An AtomicStore is a Store whose transactions can carry a handler's own writes; see [Config.Atomic].
type AtomicStore interface {
	Store
	// Savepoint runs fn within the transaction in ctx, which comes from Update. If fn returns an error,
	// what it wrote is undone, the transaction goes on, and Savepoint returns that error. Any other
	// error means that the transaction is lost.
	Savepoint(ctx context.Context, fn func() error) error
}

// A Tx is a transaction of a [Store].
type Tx interface {
	// Get returns a copy of the record, or nil. Either way, no other transaction gets this id until
	// this one has ended.
	Get(id ID) (*Record, error)
	// Put adds a record, or replaces the one with its id.
	Put(record *Record) error
	// Delete removes a record, if there is one.
	Delete(id ID) error
}

// An ID names a record. Each part is valid UTF-8 without control characters, and at most 510 bytes.
type ID struct {
	Scope string
	Key   string
}

// A Record is what is known about a key. A store keeps its times to the microsecond. They are on
// [Config.Now], except for LeaseUntil.
type Record struct {
	ID
	// Request is the first request's method and path, for people who read the store.
	Request     string
	Fingerprint string
	// Owner is a token of the attempt that wrote the record.
	Owner string
	// Response is nil while the attempt is running, held or dead.
	Response *Response

	CreatedAt time.Time
	// BlockedUntil is the earliest time at which a record without a Response may be taken over.
	BlockedUntil time.Time
	ExpiresAt    time.Time
	ForgetAt     time.Time
	// LeaseUntil is on the real clock. Until then the record is neither taken over nor forgotten.
	// It is zero where there is no lease.
	LeaseUntil time.Time
}

// Forgotten reports whether the key counts as never seen at now, so that the record may be deleted. It
// reads the real clock for the lease.
func (r *Record) Forgotten(now time.Time) bool {
	return !now.Before(r.ForgetAt) && !r.leased()
}

func (r *Record) leased() bool { return time.Now().Before(r.LeaseUntil) }
