// Package db is the one door to the database: it opens one, and runs transactions on a sandbox and its clock. Package
// store has the rows and the queries, which memory and sqldb implement. It imports nothing else from the emulator.
//
// Every transaction belongs to one sandbox, and a sandbox's writes run one at a time, so that rules need no locks
// of their own.
package db

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/memory"
	"github.com/onceplane/onceplane/resources/db/sqldb"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Config says which database to open.
type Config struct {
	// URL is a SQLite file's path or a postgres:// URL. Empty means memory.
	URL string
	// MaxMemory is the size in bytes past which an in-memory database has no room; 0 is no limit.
	MaxMemory int64
	// DefaultToken and DefaultDelay are the default sandbox's token, and the delay of [Sandbox.ServerDelay]. They are
	// settings of the process, and are never stored.
	DefaultToken string
	DefaultDelay time.Duration
	// Patience is how long a transaction may wait for another process, or for PostgreSQL to answer, before
	// it fails. The default is 20 seconds.
	Patience time.Duration
	// Observe, if set, is told the cost of each sandbox's transaction as it ends.
	Observe func(store.Cost)
}

// A DB is an open, migrated database. It is safe for concurrent use.
type DB struct {
	// Store is for what belongs to no one sandbox.
	Store store.Database
	cfg   Config
}

// Open opens a database, brings its schema up to date and makes sure that the default sandbox exists.
// A database of another program or of a later version is refused, untouched.
func Open(ctx context.Context, cfg Config) (_ *DB, err error) {
	if cfg.Observe == nil {
		cfg.Observe = func(store.Cost) {}
	}
	d := &DB{cfg: cfg}
	if cfg.URL == "" {
		d.Store = memory.New(cfg.MaxMemory, cfg.Observe)
	} else if d.Store, err = sqldb.Open(ctx, cfg.URL, cmp.Or(cfg.Patience, 20*time.Second), cfg.Observe); err != nil {
		return nil, err
	}
	if err := d.CreateSandbox(&Sandbox{ID: store.DefaultSandbox, Project: store.DefaultProject, ServerDelay: true}, 0); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close closes the database. Transactions under way run to their end, and later ones fail.
func (d *DB) Close() error { return d.Store.Close() }

// Ping asks the database for a row.
func (d *DB) Ping() error {
	_, err := d.Store.Sandbox(store.DefaultSandbox)
	return err
}

// Read runs fn on one consistent view of the sandbox. The sandbox is an earlier reading of its row: if it
// has since been reset or deleted, fn does not run.
func (d *DB) Read(sandbox *Sandbox, fn func(*Tx) error) error {
	return d.Store.Read(sandbox.ID, d.in(sandbox, fn))
}

// Write is like Read, and commits what fn wrote unless fn fails. It blocks until the commit is durable.
// Nothing in fn may wait, or call Read or Write.
func (d *DB) Write(sandbox *Sandbox, fn func(*Tx) error) error {
	return d.Store.Write(sandbox.ID, d.in(sandbox, fn))
}

func (d *DB) in(seen *Sandbox, fn func(*Tx) error) func(store.Tx) error {
	return func(rows store.Tx) error {
		row, nextDue := rows.Start()
		sandbox := d.reading(row)
		if sandbox.Epoch != seen.Epoch {
			return refusal.ErrReset
		}
		return fn(&Tx{Store: rows, Sandbox: sandbox, Now: sandbox.Now(), NextDue: nextDue})
	}
}
