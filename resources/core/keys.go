package core

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/internal/db"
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

func (c *Cloud) keyStore() (idempotency.AtomicStore, error) {
	store, err := gormstore.New(gormstore.Config{
		Tenant: func(ctx context.Context) string { return TxFrom(ctx).Sandbox.ID },
		Transact: func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error {
			if tx := TxFrom(ctx); tx != nil {
				return fn(ctx, tx.Gorm())
			}
			sandbox, ok := ctx.Value(sandboxKey{}).(*db.Sandbox)
			if !ok {
				return db.ErrNoSandbox
			}
			return c.Write(sandbox, func(tx *Tx) error { return fn(WithTx(ctx, tx), tx.Gorm()) })
		},
	})
	return keyStore{store}, err
}

// A keyStore uses the savepoints of [db.Tx], which cost nothing until they are needed.
type keyStore struct{ *gormstore.Store }

func (keyStore) Savepoint(ctx context.Context, fn func() error) error {
	tx := TxFrom(ctx)
	if tx == nil {
		return errors.New("a savepoint needs the context that Update passes on")
	}
	return tx.Savepoint(fn)
}
