// Package gormstore keeps idempotency records in SQLite or PostgreSQL through GORM, in the same
// transaction as the handler's own writes if the layer is Atomic.
//
// It imports no database driver: open the database yourself. On SQLite give the connections a busy
// timeout, or allow only one, as :memory: needs.
//
// On PostgreSQL only requests with the same key wait for each other. Any isolation level works, but REPEATABLE READ
// and SERIALIZABLE need PostgreSQL 12 or later.
//
// A first request takes one commit if the layer is Atomic. Otherwise it takes two, and one for each renewal of its lease.
package gormstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
)

// Config sets up a [Store]. Give either DB or Transact.
type Config struct {
	// DB is the database in which the store begins its transactions. Call [Migrate] on it first.
	// On PostgreSQL they begin as READ COMMITTED, and an Atomic handler runs at the connection's default level.
	DB *gorm.DB
	// Transact replaces DB for a program that begins transactions its own way. It runs fn in one,
	// which it commits if fn returns nil and otherwise rolls back. The transactions of one tenant
	// must run one at a time and see what the last one wrote, as the store then takes no lock.
	Transact func(ctx context.Context, fn func(ctx context.Context, tx *gorm.DB) error) error
	// Tenant, if set, divides the table: a transaction or a sweep sees only its own tenant's records.
	Tenant func(ctx context.Context) string
}

// A Store is an [idempotency.AtomicStore] on the table idempotency_keys.
type Store struct {
	cfg Config
	// postgres says that the store begins transactions on PostgreSQL, where they run side by side.
	postgres bool
}

// New returns a store. It does not touch the database.
func New(cfg Config) (*Store, error) {
	if (cfg.DB == nil) == (cfg.Transact == nil) {
		return nil, errors.New("gormstore: give either Config.DB or Config.Transact")
	}
	if cfg.Tenant == nil {
		cfg.Tenant = func(context.Context) string { return "" }
	}
	s := &Store{cfg: cfg}
	if cfg.DB == nil {
		return s, nil
	}
	switch name := cfg.DB.Name(); name {
	case "postgres":
		s.cfg.Transact = transactOn(cfg.DB, readCommitted)
		s.postgres = true
	case "sqlite":
		s.cfg.Transact = oneWriter(transactOn(cfg.DB, nil))
	default:
		return nil, fmt.Errorf("gormstore: the database is %s; SQLite and PostgreSQL are supported", name)
	}
	return s, nil
}

type txKey struct{}

// Tx returns the transaction in which an Atomic layer runs the handler that got ctx, or nil. Write
// through it, and through no other handle, for the effect to commit with the key's record.
func Tx(ctx context.Context) *gorm.DB {
	if tx, ok := ctx.Value(txKey{}).(*transaction); ok {
		return tx.db
	}
	return nil
}

// Update implements [idempotency.Store].
func (s *Store) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	return s.transact(ctx, func(tx *transaction) error { return fn(tx.ctx, tx) })
}

func (s *Store) transact(ctx context.Context, fn func(*transaction) error) error {
	return s.cfg.Transact(ctx, func(ctx context.Context, db *gorm.DB) error {
		tx := &transaction{store: s, db: db, conn: db.Statement.ConnPool}
		if prepared, ok := tx.conn.(*gorm.PreparedStmtTX); ok {
			tx.conn = prepared.Tx // the wrapper loses the error of a query that it cannot prepare, and Scan panics
		}
		tx.ctx = context.WithValue(ctx, txKey{}, tx)
		tx.tenant = s.cfg.Tenant(tx.ctx)
		return fn(tx)
	})
}

// Savepoint implements [idempotency.AtomicStore].
func (s *Store) Savepoint(ctx context.Context, fn func() error) error {
	tx, ok := ctx.Value(txKey{}).(*transaction)
	if !ok {
		return errors.New("gormstore: Savepoint needs the context that Update passes on")
	}
	if s.postgres {
		if err := tx.restoreIsolation(); err != nil {
			return err
		}
	}
	conn := tx.conn
	if _, err := conn.ExecContext(ctx, "SAVEPOINT effect"); err != nil {
		return err
	}
	failure := fn()
	if failure != nil {
		if _, err := conn.ExecContext(ctx, "ROLLBACK TO effect"); err != nil {
			return err
		}
	}
	if _, err := conn.ExecContext(ctx, "RELEASE effect"); err != nil {
		return err
	}
	return failure
}

// sweepBatch bounds how long one transaction of a sweep keeps other writers waiting.
const sweepBatch = 1000

// Sweep implements [idempotency.Store].
func (s *Store) Sweep(ctx context.Context, now time.Time) (int, error) {
	for total := 0; ; {
		var swept int64
		err := s.transact(ctx, func(tx *transaction) (err error) {
			swept, err = tx.sweep(now)
			return err
		})
		if err != nil {
			return total, err
		}
		total += int(swept)
		if swept < sweepBatch {
			return total, nil
		}
	}
}
