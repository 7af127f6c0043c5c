package engine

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

// applicationID marks a SQLite file as ours. It spells "Once". SQLite's .dump leaves it out.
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
	if err := checkLogNames(path); err != nil {
		return "", err
	}
	created, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = created.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("cannot be opened for writing: %w", errors.Unwrap(err))
	}
	// SQLite keeps its log beside a link's target.
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	if err != nil {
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

// logStarts has how each log that SQLite keeps beside a file starts (https://sqlite.org/fileformat.html, §3 and §4).
var logStarts = map[string]string{"-journal": "\xd9\xd5\x05", "-wal": "\x37\x7f\x06"}

// checkLogNames refuses to start a database beside another file that has the name of its log: SQLite would delete that.
func checkLogNames(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	for suffix, want := range logStarts {
		start := firstBytes(path+suffix, len(want))
		unwritten := strings.Trim(start, "\x00") == ""
		if start != want && !unwritten {
			return fmt.Errorf("SQLite would overwrite %s, which is not its log; choose another name", path+suffix)
		}
	}
	return nil
}

// firstBytes is empty for a file that cannot be read.
func firstBytes(path string, n int) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start := make([]byte, n)
	n, _ = file.Read(start)
	return string(start[:n])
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

// setApplicationID asks SQLite, not the file's size, whether the id is there: opening may have just rolled it back.
func setApplicationID(ctx context.Context, pool *sql.DB) error {
	var id int64
	if err := pool.QueryRowContext(ctx, "PRAGMA application_id").Scan(&id); err != nil || id == applicationID {
		return err
	}
	return setPragmas(ctx, pool, fmt.Sprint("application_id = ", applicationID))
}
