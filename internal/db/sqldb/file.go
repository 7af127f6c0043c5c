package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

const readers = 4

// file is SQLite in a file: one writer, and readers beside it. Other processes may have it open too.
type file struct {
	*sqlitePool
	writer  *writer
	readers chan *conn
}

// openFile tries again while the file is busy: where waiting could deadlock, as when two processes both turn
// a new file to WAL, SQLite fails one at once whatever its busy timeout.
func openFile(ctx context.Context, path string, patience time.Duration) (engine, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		f, err := tryFile(ctx, path, fmt.Sprint("busy_timeout = ", patience.Milliseconds()))
		if err == nil {
			return f, nil
		}
		if sqliteCode(err) != sqliteBusy || time.Now().After(deadline) {
			return nil, fmt.Errorf("database %s: %w", path, err)
		}
	}
}

func tryFile(ctx context.Context, path, busyTimeout string) (*file, error) {
	uri, err := inspect(ctx, path)
	if err != nil {
		return nil, err
	}
	// A checkpoint copies each page in the log once, however often it is there, so a longer log costs less. This one
	// takes 48 MiB, and the limit lets it shrink to that again after a larger transaction.
	writing := []string{busyTimeout, "synchronous = FULL", "wal_autocheckpoint = 12000", "journal_size_limit = 50331648"}
	pool, err := openSQLite(ctx, uri, func(pool *sql.DB) error {
		if err := setPragmas(ctx, pool, writing...); err != nil {
			return err
		}
		// Before WAL, so that the mark is in the main file however the process ends.
		if err := mark(ctx, pool); err != nil {
			return err
		}
		return setPragmas(ctx, pool, "journal_mode = WAL")
	})
	if err != nil {
		return nil, err
	}
	f := &file{sqlitePool: pool, readers: make(chan *conn, readers)}
	writes, err := pool.connect(ctx, writing...)
	if err != nil {
		return nil, errors.Join(err, pool.pool.Close())
	}
	f.writer = startWriter(writes)
	for range readers {
		reader, err := pool.connect(ctx, busyTimeout, "query_only = ON")
		if err != nil {
			return nil, errors.Join(err, f.closeWith(len(f.readers)))
		}
		f.readers <- reader
	}
	return f, nil
}

func (f *file) peek(fn func(*conn) error) error {
	c := <-f.readers
	defer func() { f.readers <- c }()
	return c.lend(fn)
}

func (f *file) read(fn func(*conn) error) error {
	return f.peek(func(c *conn) error { return c.transact("BEGIN", fn) })
}

func (f *file) write(sandbox string, fn func(*conn) error) error { return f.writer.write(sandbox, fn) }

func (f *file) close() error { return f.closeWith(readers) }

// closeWith puts the closed readers back, so that a late caller fails and does not block.
func (f *file) closeWith(open int) error {
	taken := make([]*conn, open)
	for i := range taken {
		taken[i] = <-f.readers
	}
	var errs []error
	for _, c := range taken {
		errs = append(errs, c.close())
		f.readers <- c
	}
	return errors.Join(append(errs, f.writer.close(), f.pool.Close())...)
}
