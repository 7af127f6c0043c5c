package gormstore

import (
	"context"
	"database/sql"
	"sync"

	"gorm.io/gorm"
)

type transactor = func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error

func transactOn(db *gorm.DB, options *sql.TxOptions) transactor {
	return func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error {
		// Cancelling a transaction closes its connection, and with it an in-memory SQLite database.
		ctx = context.WithoutCancel(ctx)
		return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return fn(ctx, tx) }, options)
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
