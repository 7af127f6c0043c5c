package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	// applicationID marks a SQLite file as ours. It spells "Once".
	applicationID = 0x4f6e6365
	readers       = 4
	busyTimeout   = "busy_timeout = 10000"
)

// file is SQLite in a file: one writer, and readers beside it.
type file struct {
	*sqlitePool
	writer  groupWriter
	readers chan *conn
}

func openFile(ctx context.Context, path string) (_ engine, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("database %s: %w", path, err)
		}
	}()
	uri, isNew, err := inspect(ctx, path)
	if err != nil {
		return nil, err
	}
	pragmas := []string{busyTimeout, "synchronous = FULL", "temp_store = MEMORY"}
	if isNew {
		// Before WAL, so that the mark is in the main file however the process ends.
		pragmas = append(pragmas, fmt.Sprint("application_id = ", applicationID))
	}
	pool, err := openSQLite(ctx, uri, append(pragmas, "journal_mode = WAL")...)
	if err != nil {
		return nil, err
	}
	f := &file{sqlitePool: pool, readers: make(chan *conn, readers)}
	if f.writer.conn, err = pool.connect(ctx, busyTimeout, "synchronous = FULL"); err != nil {
		return nil, errors.Join(err, pool.pool.Close())
	}
	for range readers {
		reader, err := pool.connect(ctx, busyTimeout, "query_only = ON")
		if err != nil {
			return nil, errors.Join(err, f.closeWith(len(f.readers)))
		}
		f.readers <- reader
	}
	return f, nil
}

// inspect makes sure that the file can be written and is empty or ours, without changing it.
func inspect(ctx context.Context, path string) (uri string, isNew bool, err error) {
	handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return "", false, fmt.Errorf("cannot be opened for writing: %w", errors.Unwrap(err))
	}
	info, err := handle.Stat()
	if err = errors.Join(err, handle.Close()); err != nil {
		return "", false, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", false, err
	}
	uri = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}).String()
	if info.Size() == 0 {
		return uri, true, nil
	}

	// An immutable file is read with no lock and no journal, so nothing appears beside it either.
	probe, err := sql.Open(sqliteDriver, uri+"?mode=ro&immutable=1")
	if err != nil {
		return "", false, err
	}
	defer probe.Close()
	var id int64
	if err := probe.QueryRowContext(ctx, "PRAGMA application_id").Scan(&id); err != nil {
		return "", false, fmt.Errorf("not an Onceplane database: %w", err)
	}
	if id != applicationID {
		return "", false, errors.New("not an Onceplane database: it is another program's SQLite file")
	}
	return uri, false, nil
}

func (f *file) peek(fn func(*conn) error) error {
	c := <-f.readers
	defer func() { f.readers <- c }()
	return fn(c)
}

func (f *file) read(fn func(*conn) error) error {
	return f.peek(func(c *conn) error { return c.transact("BEGIN", fn) })
}

func (f *file) write(_ string, fn func(*conn) error) error { return f.writer.write(fn) }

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
