package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// applicationID marks a SQLite file as ours. It spells "Once".
const applicationID = 0x4f6e6365

// SQLite's primary result codes.
const (
	sqliteBusy   = 5
	sqliteNotADB = 26
)

// inspect makes sure that the file exists and is empty, or ours and not too new, without changing it.
//
// Only SQLite opens a file that exists. Closing any other descriptor of it would drop the POSIX locks of
// another server in this process (https://sqlite.org/howtocorrupt.html, §2.2).
func inspect(ctx context.Context, path string) (uri string, err error) {
	created, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = created.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("cannot be opened for writing: %w", errors.Unwrap(err))
	}
	// SQLite keeps its log beside a link's target.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("cannot be opened for writing: it is a directory or a device")
	}
	uri = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	if info.Size() == 0 {
		return uri, nil
	}
	// An immutable file is read with no lock and no log, so nothing appears beside it. But where there is
	// a log the file alone may be half way through a checkpoint, and would pass for corrupt.
	if _, err := os.Stat(path + "-wal"); err == nil {
		return uri, probe(ctx, uri+"?mode=ro")
	}
	return uri, probe(ctx, uri+"?mode=ro&immutable=1")
}

func probe(ctx context.Context, uri string) error {
	pool, err := sql.Open(sqliteDriver, uri)
	if err != nil {
		return err
	}
	defer pool.Close()
	var id, version int64
	switch err := pool.QueryRowContext(ctx, "PRAGMA application_id").Scan(&id); {
	case sqliteCode(err) == sqliteNotADB:
		return fmt.Errorf("not an Onceplane database: %w", err)
	case err != nil:
		return err
	case id != applicationID:
		return errors.New("not an Onceplane database: it is another program's SQLite file")
	}
	// The table is missing if the first start was cut short. Any other failure comes again in migrate.
	_ = pool.QueryRowContext(ctx, "SELECT max(version_id) FROM "+versionTable).Scan(&version)
	return checkVersion(version)
}

// mark asks SQLite, not the file's size, whether the mark is there: opening may have just rolled it back.
func mark(ctx context.Context, pool *sql.DB) error {
	var id int64
	if err := pool.QueryRowContext(ctx, "PRAGMA application_id").Scan(&id); err != nil || id == applicationID {
		return err
	}
	return setPragmas(ctx, pool, fmt.Sprint("application_id = ", applicationID))
}
