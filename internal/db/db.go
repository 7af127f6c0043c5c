// Package db is the one door to the database: migrations, transactions, and each sandbox's row and
// clock. It imports nothing else from the emulator.
//
// Every transaction belongs to one sandbox, and a sandbox's writes run one at a time on both SQLite and
// PostgreSQL, so that rules need no locks of their own. No statement is given a request's context:
// cancelling one would close its connection, and an in-memory database with it.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/onceplane/onceplane/internal/refusal"
)

// Config says which database to open.
type Config struct {
	// URL is a SQLite file's path or a postgres:// URL. Empty means SQLite in memory.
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
	// Observe, if set, is told the work of each sandbox's transaction as it ends.
	Observe func(Work)
}

// A DB is an open, migrated database. It is safe for concurrent use.
type DB struct {
	cfg    Config
	engine engine
	cache  *sandboxCache
	// emptiers has one goroutine for each sandbox that is being emptied.
	emptiers singleflight.Group
}

// An engine lends connections on the terms of one kind of database.
type engine interface {
	// read gives fn one consistent view, for the sandbox or, if that is empty, for none.
	read(sandbox string, fn func(*conn) error) error
	// peek is read for a single statement, which needs no transaction to be consistent.
	peek(fn func(*conn) error) error
	// write runs fn alone among the sandbox's writers, and returns once its changes are durable. If fn
	// fails or panics they are undone.
	write(sandbox string, fn func(*conn) error) error
	close() error
}

// Errors of a transaction that did not run, or did not commit.
var (
	ErrNoSandbox = refusal.ErrNoSandbox
	ErrReset     = refusal.ErrReset
	ErrFull      = refusal.ErrFull
	// ErrStorage wraps every error of the database itself.
	ErrStorage = refusal.ErrStorage
)

func storageError(err error) error {
	if err == nil || errors.Is(err, ErrStorage) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrStorage, err)
}

// Open opens a database, brings its schema up to date and makes sure that the default sandbox exists.
// A database of another program or of a later version is refused, untouched.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	var (
		e   engine
		err error
	)
	cfg.Patience = cmp.Or(cfg.Patience, 20*time.Second)
	switch {
	case cfg.URL == "":
		e, err = openMemory(ctx, cfg.MaxMemory)
	case strings.HasPrefix(cfg.URL, "postgres://") || strings.HasPrefix(cfg.URL, "postgresql://"):
		e, err = openPostgres(ctx, cfg.URL, cfg.Patience)
	case strings.Contains(cfg.URL, "://"):
		scheme, _, _ := strings.Cut(cfg.URL, "://")
		err = fmt.Errorf("database: %s:// is not supported; give a SQLite file's path or a postgres:// URL", scheme)
	default:
		e, err = openFile(ctx, cfg.URL, cfg.Patience)
	}
	if err != nil {
		return nil, err
	}
	d := &DB{cfg: cfg, engine: e}
	if cfg.URL == "" {
		d.cache = &sandboxCache{}
	}
	if err := d.CreateSandbox(&Sandbox{ID: DefaultSandbox, Project: DefaultProject, ServerDelay: true}, 0); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return d, nil
}

// Close closes the database. Transactions under way run to their end, and later ones fail.
func (d *DB) Close() error { return d.engine.close() }

// Ping asks the database itself for a row, past all that is kept at hand.
func (d *DB) Ping() error {
	return d.engine.peek(func(c *conn) error {
		_, err := d.loadSandbox(c, DefaultSandbox)
		return err
	})
}

// Read runs fn on one consistent view of the sandbox. The sandbox is an earlier reading of its row: if it
// has since been reset or deleted, fn does not run.
func (d *DB) Read(sandbox *Sandbox, fn func(*Tx) error) error {
	return d.whole(sandbox, func() error { return d.engine.read(sandbox.ID, d.in(sandbox, fn)) })
}

// Write is like Read, and commits what fn wrote unless fn fails. It blocks until the commit is durable.
// Nothing in fn may wait, or call Read or Write.
func (d *DB) Write(sandbox *Sandbox, fn func(*Tx) error) error {
	leftRows := false
	err := d.whole(sandbox, func() error {
		return d.engine.write(sandbox.ID, d.in(sandbox, func(tx *Tx) error {
			err := fn(tx)
			leftRows = tx.leftRows
			return err
		}))
	})
	if err != nil || !leftRows {
		return err
	}
	return d.finishEmptying(sandbox.ID)
}

// whole runs a transaction, after the end of a reset that is under way.
func (d *DB) whole(sandbox *Sandbox, transaction func() error) error {
	for {
		if err := transaction(); !errors.Is(err, errEmptying) {
			return err
		}
		if err := d.finishEmptying(sandbox.ID); err != nil {
			return err
		}
	}
}

// Survey runs fn on one consistent view of all sandboxes. Its transaction has no Sandbox, and the real time.
func (d *DB) Survey(fn func(*Tx) error) error {
	return d.engine.read("", func(c *conn) error { return fn(&Tx{conn: c, Now: realNow()}) })
}

func (d *DB) in(seen *Sandbox, fn func(*Tx) error) func(*conn) error {
	return d.observed(func(c *conn) error {
		row, err := d.sandboxRow(c, seen.ID)
		switch {
		case err != nil:
			return err
		case row.emptying == deleting:
			return ErrNoSandbox
		case row.Epoch != seen.Epoch:
			return ErrReset
		case row.emptying == resetting:
			return errEmptying
		}
		tx := &Tx{conn: c, cache: d.cache, Sandbox: new(row.Sandbox), Now: row.Now()}
		if row.nextDue.Valid {
			tx.NextDue = time.UnixMicro(row.nextDue.Int64).UTC()
		}
		defer func(before int64) { row.written = c.writes != before }(c.writes)
		return fn(tx)
	})
}
