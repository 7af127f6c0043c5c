package gormstore

import (
	"context"
	"sync"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
)

type transactor = func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error

func transactOn(db *gorm.DB) transactor {
	return func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error {
		// Cancelling a transaction closes its connection, and with it an in-memory SQLite database.
		ctx = context.WithoutCancel(ctx)
		return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return fn(ctx, tx) })
	}
}

// oneWriter makes SQLite transactions take the write lock before they read. One that reads first
// cannot wait for the lock later: it fails as busy. The mutex spares this process SQLite's polling.
func oneWriter(transact transactor) transactor {
	var writer sync.Mutex
	return func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error {
		writer.Lock()
		defer writer.Unlock()
		return transact(ctx, func(ctx context.Context, tx *gorm.DB) error {
			if err := tx.Exec("DELETE FROM idempotency_keys WHERE 0").Error; err != nil {
				return err
			}
			return fn(ctx, tx)
		})
	}
}

// lockPostgresKey takes an advisory lock, as a key that has no row yet has none to lock. It relies on
// READ COMMITTED, PostgreSQL's default, for the next statement to see what the last holder wrote.
func lockPostgresKey(tx *transaction, id idempotency.ID) error {
	_, err := tx.conn.ExecContext(tx.ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))",
		tx.tenant+"\n"+id.Scope+"\n"+id.Key)
	return err
}
