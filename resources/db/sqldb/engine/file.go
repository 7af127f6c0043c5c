package engine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

const (
	readers = 4
	// writerCache is in pages. Ids and keys are random, so each write needs another page of their indexes.
	writerCache = 4000
)

// The write-ahead log's length at which SQLite copies it into the file, in pages. The first is SQLite's default.
const (
	shortestLog = 1000
	longestLog  = 12_000
	pageSize    = 4096
)

// file is SQLite in a file: one writer, and readers beside it. Other processes may have it open too.
type file struct {
	*sqlitePool
	writer  *writer
	readers chan *Conn
}

// openFile tries again while the file is busy: where waiting could deadlock, as when two processes both turn
// a new file to WAL, SQLite fails one at once whatever its busy timeout.
func openFile(ctx context.Context, path string, patience time.Duration) (Engine, error) {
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
	// The two SQLite drivers differ in the first two, so both are always set.
	// The limit lets the log shrink again after a large transaction.
	writing := []string{busyTimeout, "synchronous = FULL", fmt.Sprint("journal_size_limit = ", longestLog*pageSize)}
	pool, err := openSQLite(ctx, uri, func(pool *sql.DB) error {
		if err := setPragmas(ctx, pool, writing...); err != nil {
			return err
		}
		// Before WAL, so that the id is in the main file however the process ends.
		if err := setApplicationID(ctx, pool); err != nil {
			return err
		}
		return setPragmas(ctx, pool, "journal_mode = WAL")
	})
	if err != nil {
		return nil, err
	}
	f := &file{sqlitePool: pool, readers: make(chan *Conn, readers)}
	writes, err := pool.connect(ctx, append(writing, fmt.Sprint("cache_size = ", writerCache))...)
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

// fitLog lets the log grow as large as the file, within bounds. A checkpoint copies each page once, however often it
// is in the log, so a longer log costs less. But a small database should still fit on a small disk.
func (c *Conn) fitLog() {
	var pages int
	if c.sql.QueryRowContext(c.ctx, "PRAGMA page_count").Scan(&pages) == nil { // otherwise the next write meets the failure
		_ = setPragmas(c.ctx, c.sql, fmt.Sprint("wal_autocheckpoint = ", min(max(pages, shortestLog), longestLog)))
	}
}

func (f *file) Peek(fn func(*Conn) error) error {
	c := <-f.readers
	defer func() { f.readers <- c }()
	return c.lend(fn)
}

func (f *file) Read(fn func(*Conn) error) error {
	return f.Peek(func(c *Conn) error { return c.transact("BEGIN", fn) })
}

func (f *file) Write(sandbox string, fn func(*Conn) error) error { return f.writer.write(sandbox, fn) }

func (f *file) Close() error { return f.closeWith(readers) }

// closeWith puts the closed readers back, so that a late caller fails and does not block.
func (f *file) closeWith(open int) error {
	taken := make([]*Conn, open)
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
