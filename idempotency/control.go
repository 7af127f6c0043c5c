package idempotency

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
)

type (
	attemptKey struct{}
	preludeKey struct{}
)

// End overrules the dialect's choice of how the attempt in ctx ends. Call it from the handler or a
// [Prelude], before that returns. It does nothing for a request without a key.
func End(ctx context.Context, ending Ending) {
	if a, ok := ctx.Value(attemptKey{}).(*attempt); ok {
		a.ending = ending
	}
}

// A Prelude is work that waits or acts outside the store's transaction, such as a call to another
// service. It runs before the handler and only when the handler would, under a committed claim on the
// key. If it fails, the handler does not run, the outcome is [Unknown] and the key is held, unless the
// prelude called [End] with [Release].
type Prelude func(ctx context.Context) error

// WithPrelude gives the request that carries the returned context a prelude. Call it in front of the layer.
func WithPrelude(ctx context.Context, prelude Prelude) context.Context {
	return context.WithValue(ctx, preludeKey{}, prelude)
}

// DerivedKey returns a key for one step of the request in ctx, such as "charge", to send to another service or to store
// under a unique index. It is the same in every attempt at the request, and differs for each scope, key and step. So it
// keeps two callers apart who chose the same key, which that key itself would not. It is 32 hexadecimal digits.
//
// A request without a key has no attempts in common, and gets a random one from each call.
func DerivedKey(ctx context.Context, step string) string {
	source := rand.Text()
	if receipt, ok := ReceiptFrom(ctx); ok {
		source = fmt.Sprintf("%q %q %q", receipt.Scope, receipt.Key, step)
	}
	sum := sha256.Sum256([]byte(source))
	return fmt.Sprintf("%x", sum[:16])
}

// A Receipt identifies the attempt that wrote a record. It is plain data, to be saved with a job.
type Receipt struct {
	Scope string `json:"scope"`
	Key   string `json:"key"`
	Owner string `json:"owner"`
}

// ReceiptFrom returns the receipt of the attempt in ctx, or false if the request has no key.
func ReceiptFrom(ctx context.Context) (Receipt, bool) {
	a, ok := ctx.Value(attemptKey{}).(*attempt)
	if !ok || a.record == nil {
		return Receipt{}, false
	}
	return Receipt{Scope: a.id.Scope, Key: a.id.Key, Owner: a.record.Owner}, true
}

// Release frees the key, so that a retry runs again: for a job that was accepted and then came to
// nothing. It reports false, and does nothing, if the key is gone or has passed to another attempt. Where
// the store finds its tenant in the context, ctx must name the same one as the request's did.
//
// It is a transaction of its own, so an [Config.Atomic] handler, which is inside one, must use [End].
func (r Receipt) Release(ctx context.Context, store Store) (released bool, err error) {
	err = store.Update(ctx, func(_ context.Context, tx Tx) error {
		id := ID{Scope: r.Scope, Key: r.Key}
		current, err := tx.Get(id)
		if err != nil || current == nil || current.Owner != r.Owner {
			return err
		}
		released = true
		return tx.Delete(id)
	})
	return released && err == nil, err
}
