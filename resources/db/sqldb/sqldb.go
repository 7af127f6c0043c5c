// Package sqldb is a [store.Database] in a SQLite file or on PostgreSQL. It has all of the emulator's SQL, and the
// migrations. It may import package store, and the key layer's gormstore.
//
// A statement must run on both databases. Number its placeholders $1, $2, … in the order in which they first
// appear, as SQLite takes them for names. Those that most requests run are written out; queries that are put
// together from filters use GORM's builder. No statement is given a request's context, since cancelling one
// would close its connection.
package sqldb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Database is open and migrated.
type Database struct {
	engine  engine
	observe func(store.Cost)
	// emptiers has one goroutine for each sandbox that is being emptied.
	emptiers singleflight.Group
}

// An engine lends connections on the terms of one kind of database.
type engine interface {
	// read gives fn one consistent view.
	read(fn func(*conn) error) error
	// peek is read for a single statement, which needs no transaction to be consistent.
	peek(fn func(*conn) error) error
	// write runs fn alone among the sandbox's writers, and returns once its changes are durable. If fn
	// fails or panics they are undone.
	write(sandbox string, fn func(*conn) error) error
	close() error
}

func storageError(err error) error {
	if err == nil || errors.Is(err, refusal.ErrStorage) {
		return err
	}
	return fmt.Errorf("%w: %w", refusal.ErrStorage, err)
}

// Open opens a SQLite file's path or a postgres:// URL, and brings its schema up to date. A database of another
// program or of a later version is refused, untouched. A transaction that waits longer than patience fails. Observe
// is told the cost of each as it ends.
func Open(ctx context.Context, url string, patience time.Duration, observe func(store.Cost)) (*Database, error) {
	open := openFile
	switch scheme, _, isURL := strings.Cut(url, "://"); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		open = openPostgres
	case isURL:
		return nil, fmt.Errorf("database: %s:// is not supported; give a SQLite file's path or a postgres:// URL", scheme)
	}
	e, err := open(ctx, url, patience)
	if err != nil {
		return nil, err
	}
	return &Database{engine: e, observe: observe}, nil
}

// Close implements [store.Database].
func (d *Database) Close() error { return d.engine.close() }

// Read implements [store.Database].
func (d *Database) Read(sandbox string, fn func(store.Tx) error) error {
	return d.whole(sandbox, func() error { return d.engine.read(d.in(sandbox, func(tx *Tx) error { return fn(tx) })) })
}

// Write implements [store.Database].
func (d *Database) Write(sandbox string, fn func(store.Tx) error) error {
	leftRows := false
	err := d.whole(sandbox, func() error {
		return d.engine.write(sandbox, d.in(sandbox, func(tx *Tx) error {
			err := fn(tx)
			leftRows = tx.leftRows
			return err
		}))
	})
	if err != nil || !leftRows {
		return err
	}
	return d.finishEmptying(sandbox)
}

// whole runs a transaction, after the end of a reset that is under way.
func (d *Database) whole(sandbox string, transaction func() error) error {
	for {
		if err := transaction(); !errors.Is(err, errEmptying) {
			return err
		}
		if err := d.finishEmptying(sandbox); err != nil {
			return err
		}
	}
}

func (d *Database) in(sandbox string, fn func(*Tx) error) func(*conn) error {
	return d.observed(func(c *conn) error {
		row, err := c.sandboxRow(sandbox)
		switch {
		case err != nil:
			return err
		case row.emptying == deleting:
			return refusal.ErrNoSandbox
		case row.emptying == resetting:
			return errEmptying
		}
		return fn(&Tx{conn: c, sandbox: sandbox, start: row})
	})
}

func (d *Database) observed(fn func(*conn) error) func(*conn) error {
	return func(c *conn) error {
		defer func(before store.Cost) { d.observe(c.cost - before) }(c.cost)
		return fn(c)
	}
}
