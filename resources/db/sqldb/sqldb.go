// Package sqldb is a [store.Database] in a SQLite file or on PostgreSQL. Each table has a file, with its GORM model
// and its queries. Package engine has the connections, the transactions and the migrations, which alone define the
// schema. It may import engine, store, and the key layer's gormstore.
//
// GORM reads and writes the rows. Raw SQL is kept only where it saves a request more than a tenth of its CPU, and
// a comment there says so.
//
// A query must run on both databases. Times and durations in a model are Unix microseconds. Text that users write
// is bytes, since PostgreSQL's TEXT cannot hold a NUL.
package sqldb

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Database is open and migrated.
type Database struct {
	engine  engine.Engine
	observe func(store.Cost)
	// emptiers has one goroutine for each sandbox that is being emptied.
	emptiers singleflight.Group
}

// Open opens a database as [engine.Open] does. Observe is told the cost of each transaction as it ends.
func Open(ctx context.Context, location string, patience time.Duration, observe func(store.Cost)) (*Database, error) {
	opened, err := engine.Open(ctx, location, patience)
	if err != nil {
		return nil, err
	}
	return &Database{engine: opened, observe: observe}, nil
}

// Close implements [store.Database].
func (d *Database) Close() error { return d.engine.Close() }

// Read implements [store.Database].
func (d *Database) Read(sandbox string, fn func(store.Tx) error) error {
	read := d.inSandbox(sandbox, func(tx *Tx) error { return fn(tx) })
	return d.afterEmptying(sandbox, func() error { return d.engine.Read(read) })
}

// Write implements [store.Database].
func (d *Database) Write(sandbox string, fn func(store.Tx) error) error {
	leftRows := false
	write := d.inSandbox(sandbox, func(tx *Tx) error {
		err := fn(tx)
		leftRows = tx.leftRows
		return err
	})
	err := d.afterEmptying(sandbox, func() error { return d.engine.Write(sandbox, write) })
	if err != nil || !leftRows {
		return err
	}
	return d.finishEmptying(sandbox)
}

// afterEmptying runs a transaction, after the end of a reset that is under way.
func (d *Database) afterEmptying(sandbox string, transaction func() error) error {
	for {
		if err := transaction(); !errors.Is(err, errEmptying) {
			return err
		}
		if err := d.finishEmptying(sandbox); err != nil {
			return err
		}
	}
}

// inSandbox gives fn a [Tx], unless the sandbox is gone or is being emptied.
func (d *Database) inSandbox(sandbox string, fn func(*Tx) error) func(*engine.Conn) error {
	return d.observed(func(c *engine.Conn) error {
		row, err := readSandbox(c, sandbox)
		switch {
		case err != nil:
			return err
		case row.Emptying == deleting:
			return refusal.ErrNoSandbox
		case row.Emptying == resetting:
			return errEmptying
		}
		start, err := row.sandbox()
		if err != nil {
			return err
		}
		return fn(&Tx{conn: c, sandbox: sandbox, start: start, nextDue: row.nextDue()})
	})
}

func (d *Database) observed(fn func(*engine.Conn) error) func(*engine.Conn) error {
	return func(c *engine.Conn) error {
		before := *c.Cost()
		defer func() { d.observe(*c.Cost() - before) }()
		return fn(c)
	}
}
