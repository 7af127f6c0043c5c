package db_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// openSQLite opens a file as another program would.
func openSQLite(t *testing.T, path string) *sql.DB {
	t.Helper()
	driver := "sqlite3"
	if slices.Contains(sql.Drivers(), "sqlite") { // a build without cgo
		driver = "sqlite"
	}
	pool, err := sql.Open(driver, path)
	require.NoError(t, err)
	return pool
}

func runSQLite(t *testing.T, path, statements string) {
	t.Helper()
	pool := openSQLite(t, path)
	_, err := pool.ExecContext(t.Context(), statements)
	require.NoError(t, errors.Join(err, pool.Close()))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func TestAFileThatIsNotOursOrIsTooNewIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	for message, prepare := range map[string]func(path string){
		"file is not a database": func(path string) {
			require.NoError(t, os.WriteFile(path, []byte(strings.Repeat("name,size\n", 100)), 0o600))
		},
		"not an Onceplane database": func(path string) { // SQLite takes a file of one byte for an empty database
			require.NoError(t, os.WriteFile(path, []byte("\n"), 0o600))
		},
		"another program's SQLite file": func(path string) {
			runSQLite(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE theirs (a)")
		},
		"format version is 99, and this Onceplane knows only up to 3": func(path string) {
			require.NoError(t, open(t, db.Config{URL: path}).Close())
			runSQLite(t, path, "INSERT INTO onceplane_migrations (version_id, is_applied) VALUES (99, 1); PRAGMA journal_mode = DELETE")
		},
	} {
		path := filepath.Join(t.TempDir(), "data.db")
		prepare(path)
		before := read(t, path)
		_, err := db.Open(t.Context(), db.Config{URL: path})
		require.ErrorContains(t, err, message)
		assert.Equal(t, before, read(t, path), message)
		beside, err := os.ReadDir(filepath.Dir(path))
		require.NoError(t, err)
		assert.Len(t, beside, 1, message)
	}
}

func TestAPlaceThatCannotHoldADatabaseIsNamed(t *testing.T) {
	t.Parallel()
	for url, message := range map[string]string{
		t.TempDir(): "it is a directory",
		filepath.Join(t.TempDir(), "missing", "a.db"): "cannot be opened for writing",
	} {
		_, err := db.Open(t.Context(), db.Config{URL: url})
		require.ErrorContains(t, err, message)
	}
}

func TestAFileLeftHalfWayThroughACheckpointOpensWhole(t *testing.T) {
	t.Parallel()
	live, left := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "left.db")
	s := open(t, db.Config{URL: live})
	require.NoError(t, s.add("acknowledged"))
	log := read(t, live+"-wal")
	require.NoError(t, s.Close())

	// A checkpoint copies pages in order, and the first one counts all the rest.
	require.NoError(t, os.WriteFile(left, read(t, live)[:2*4096], 0o600))
	require.NoError(t, os.WriteFile(left+"-wal", log, 0o600))
	assert.Equal(t, []string{"acknowledged"}, open(t, db.Config{URL: left}).notes())
}

func TestAFirstStartCutShortAtAnyPointIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	live := filepath.Join(t.TempDir(), "live.db")
	open(t, db.Config{URL: live})
	first, log := read(t, live), read(t, live+"-wal")

	// A journal whose header says that the file had no pages (https://sqlite.org/fileformat.html, §3).
	journal := make([]byte, 512)
	copy(journal, "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7")
	binary.BigEndian.PutUint32(journal[20:], 512)
	binary.BigEndian.PutUint32(journal[24:], 4096)
	cuts := []map[string][]byte{{"": nil}, {"": first}, {"": first, "-journal": journal}}
	for size := 0; size < len(log); size += 3 * 4096 {
		cuts = append(cuts, map[string][]byte{"": first, "-wal": log[:size]})
	}
	for _, files := range cuts {
		path := filepath.Join(t.TempDir(), "cut.db")
		for suffix, content := range files {
			require.NoError(t, os.WriteFile(path+suffix, content, 0o600))
		}
		s := open(t, db.Config{URL: path})
		require.NoError(t, errors.Join(s.add("kept"), s.Close()))
		assert.Equal(t, []string{"kept"}, open(t, db.Config{URL: path}).notes())
	}
}

func TestAFullFileKeepsExactlyTheWritesThatItAcknowledged(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{URL: inFile(t)})
	limit := func(pages int) {
		require.NoError(t, s.write(func(tx *db.Tx) error { return execSQL(tx, fmt.Sprint("PRAGMA max_page_count = ", pages)) }))
	}
	limit(100)
	errs := together(200, func(i int) error {
		return s.write(func(tx *db.Tx) error {
			if i%10 == 9 {
				// SQLite ends the whole transaction here, and this caller takes no notice.
				_ = note(tx, strings.Repeat("x", 1<<20))
			}
			return note(tx, fmt.Sprint(i))
		})
	})
	limit(1 << 20)
	require.NoError(t, s.add("recovered"))

	acknowledged := []string{"recovered"}
	for i, err := range errs {
		if err == nil && i%10 != 9 {
			acknowledged = append(acknowledged, fmt.Sprint(i))
			continue
		}
		require.ErrorIs(t, err, refusal.ErrStorage)
		require.ErrorContains(t, err, "full")
	}
	assert.ElementsMatch(t, acknowledged, s.notes())
}

func TestTheLogGrowsOnlyWithItsFile(t *testing.T) {
	t.Parallel()
	path := inFile(t)
	s := open(t, db.Config{URL: path})
	logAfterRewrites := func() int64 {
		for i := range 300 { // 19 MB in all
			require.NoError(t, s.write(func(tx *db.Tx) error {
				document := bytes.Repeat([]byte{'a' + byte(i%2)}, 64<<10)
				return errors.Join(tx.Store.DeleteResource("a"), tx.Store.AddResource(store.Resource{Brief: store.Brief{ID: "a"}, Document: document}))
			}))
		}
		info, err := os.Stat(path + "-wal")
		require.NoError(t, err)
		return info.Size()
	}

	assert.Less(t, logAfterRewrites(), int64(5<<20))
	for range 10 {
		require.NoError(t, s.add(strings.Repeat("x", 1<<20)))
	}
	assert.InDelta(t, 10<<20, logAfterRewrites(), 1<<20)
}

func TestWritersGiveUpOnAFileThatAnotherServerKeepsLocked(t *testing.T) {
	t.Parallel()
	path := inFile(t)
	impatient := open(t, db.Config{URL: path, Patience: 200 * time.Millisecond})
	finish := open(t, db.Config{URL: path}).hold("held")
	for _, err := range together(20, func(int) error { return impatient.add("refused") }) {
		require.ErrorIs(t, err, refusal.ErrStorage)
		require.ErrorContains(t, err, "locked")
	}
	assert.Empty(t, impatient.notes(), "reads go on")

	require.NoError(t, errors.Join(finish(), impatient.add("later")))
	assert.Equal(t, []string{"held", "later"}, impatient.notes())
}

func TestAFileIsPrivateAndSyncsEveryCommit(t *testing.T) {
	t.Parallel()
	path := inFile(t)
	var synchronous int
	require.NoError(t, open(t, db.Config{URL: path}).write(func(tx *db.Tx) error {
		err := querySQL(tx, "PRAGMA synchronous").Scan(&synchronous)
		return err
	}))
	assert.Equal(t, 2, synchronous, "FULL")
	info, err := os.Stat(path + "-wal")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}
