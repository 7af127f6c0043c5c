package core

import (
	"bytes"
	"context"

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
	return recallingStore{store}, err
}

// A recallingStore looks keys up through [db.Recall].
type recallingStore struct{ *gormstore.Store }

func (s recallingStore) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return s.Store.Update(ctx, func(ctx context.Context, keys idempotency.Tx) error {
		return fn(ctx, recallingTx{keys, TxFrom(ctx).Tx})
	})
}

type recallingTx struct {
	idempotency.Tx
	in *db.Tx
}

func (tx recallingTx) Get(id idempotency.ID) (*idempotency.Record, error) {
	lookup := db.Lookup{Table: "idempotency_keys", Scope: id.Scope, ID: id.Key}
	shared, err := db.Recall(tx.in, lookup, func() (*idempotency.Record, error) { return tx.Tx.Get(id) })
	if shared == nil {
		return nil, err
	}
	record := *shared
	if answer := record.Response; answer != nil {
		record.Response = &idempotency.Response{Status: answer.Status, Header: answer.Header.Clone(), Body: bytes.Clone(answer.Body)}
	}
	return &record, nil
}
