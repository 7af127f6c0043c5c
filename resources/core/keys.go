package core

import (
	"context"
	"errors"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

type (
	sandboxKey struct{}
	txKey      struct{}
)

// WithSandbox names the sandbox in which [Cloud.Keys] is to begin a transaction.
func WithSandbox(ctx context.Context, sandbox *db.Sandbox) context.Context {
	return context.WithValue(ctx, sandboxKey{}, sandbox)
}

// WithTx hands a transaction to a handler, or to [Cloud.Keys], which then joins it.
func WithTx(ctx context.Context, tx *Tx) context.Context {
	return context.WithValue(ctx, txKey{}, tx)
}

// TxFrom returns the transaction in ctx, or nil.
func TxFrom(ctx context.Context) *Tx {
	tx, _ := ctx.Value(txKey{}).(*Tx)
	return tx
}

// A keyStore is [Cloud.Keys].
type keyStore struct{ cloud *Cloud }

// within runs fn in the transaction in ctx, or else in a new one.
func (s keyStore) within(ctx context.Context, fn func(context.Context, *Tx) error) error {
	tx := TxFrom(ctx)
	if tx != nil {
		return fn(ctx, tx)
	}
	sandbox, ok := ctx.Value(sandboxKey{}).(*db.Sandbox)
	if !ok {
		return refusal.ErrNoSandbox
	}
	return s.cloud.Write(sandbox, func(tx *Tx) error { return fn(WithTx(ctx, tx), tx) })
}

func (s keyStore) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return s.within(ctx, func(ctx context.Context, tx *Tx) error { return tx.Store.UpdateKeys(ctx, fn) })
}

func (s keyStore) Sweep(ctx context.Context, now time.Time) (total int, err error) {
	err = store.InBatches(func() (bool, error) {
		var swept int
		err := s.within(ctx, func(_ context.Context, tx *Tx) (err error) {
			swept, err = tx.Store.SweepKeys(now)
			return err
		})
		if err == nil {
			total += swept
		}
		return swept < store.BatchRows, err
	})
	return total, err
}

func (keyStore) Savepoint(ctx context.Context, fn func() error) error {
	tx := TxFrom(ctx)
	if tx == nil {
		return errors.New("a savepoint needs the context that Update passes on")
	}
	return tx.Savepoint(fn)
}
