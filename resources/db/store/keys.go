package store

import (
	"context"
	"time"

	"github.com/onceplane/onceplane/idempotency"
)

// A ListedKey is a row of the list of idempotency keys.
type ListedKey struct {
	Seq, CreatedAt, BlockedUntil, ExpiresAt, LeaseUntil int64
	Key, Scope, Request, Fingerprint                    string
	// Status is 0 while it has no response.
	Status int
	Body   []byte
}

// A KeyQuery picks keys. An empty field narrows nothing.
type KeyQuery struct {
	Window
	// Now leaves out those that are forgotten by then.
	Now time.Time
	// Key may differ in the case of its letters if AnyCase is set.
	Key     string
	AnyCase bool
	// BodyBytes is how much of each body is read.
	BodyBytes int
}

// Keys is the table of idempotency records.
type Keys interface {
	// UpdateKeys gives fn the records, within this transaction.
	UpdateKeys(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error
	ListKeys(q KeyQuery) ([]ListedKey, error)
	// SweepKeys deletes up to [BatchRows] that are forgotten, and returns how many.
	SweepKeys(now time.Time) (int, error)
}
