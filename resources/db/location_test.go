package db_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/resources/db"
)

func TestWhatIsNeitherAPathNorAURLIsRefusedWithTheRightForm(t *testing.T) {
	t.Chdir(t.TempDir())
	for advice, locations := range map[string][]string{
		"leave the database out": {":memory:", ":MEMORY:", "file::memory:?cache=shared", "sqlite:///:memory:", "file:a?mode=memory"},
		"cannot name a file":     {"file:a.db", "file:///a.db", "sqlite://a.db", "sqlite3:a.db", "a.db?_auth_pass=hunter2"},
		"KEY=VALUE": {
			"host=127.0.0.1 password=hunter2", "dbname=a", "user = a password = hunter2", "Server=127.0.0.1;Pwd=hunter2",
		},
		"the form of neither": {
			"mysql://a:hunter2@127.0.0.1/a", "a:hunter2@tcp(127.0.0.1)/a", "a:hunter2@127.0.0.1", "127.0.0.1:5432",
			"postgress://a:hunter2@127.0.0.1/a", "Postgres://a:hunter2@127.0.0.1/a", "postgres:/a:hunter2@127.0.0.1",
			"postgres:a:hunter2@127.0.0.1", "postgres//a:hunter2@127.0.0.1", " postgres://a:hunter2@127.0.0.1/a",
			`"postgres://a:hunter2@127.0.0.1/a"`, "jdbc:postgresql://127.0.0.1/a", "postgresql+psycopg://a:hunter2@127.0.0.1/a",
		},
		"malformed": {
			"postgres://a:hunter2/a", "postgres://a:hunter2/x@127.0.0.1:1/a", "postgres://a:x@127.0.0.1:1/hunter2@127.0.0.1:1/a",
			"postgres://127.0.0.1:1/a&password=hunter2", "postgres://a:hunter2%@127.0.0.1:1/a",
			"postgres://127.0.0.1:1/a?password=hunter2&sslmode=on",
		},
	} {
		for _, location := range locations {
			_, err := db.Open(t.Context(), db.Config{URL: location})
			require.ErrorContains(t, err, advice, location)
			require.ErrorContains(t, err, "postgres://USER:PASSWORD@HOST:5432/DATABASE", location)
			assert.NotContains(t, err.Error(), "hunter2", location)
		}
	}
	made, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, made)
}

func TestAPathWithUnusualCharactersIsAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"postgres.db", "memory", "my cloud.db", "run=7.db", "me@work.db", "./at-12:30.db", "./:memory:"} {
		require.NoError(t, open(t, db.Config{URL: path}).add("kept"), path)
		assert.FileExists(t, path)
	}
}

func TestAFileWithTheNameOfALogIsNotOverwritten(t *testing.T) {
	t.Parallel()
	for _, suffix := range []string{"-journal", "-wal"} {
		path := filepath.Join(t.TempDir(), "work")
		require.NoError(t, os.WriteFile(path+suffix, []byte("Monday: rain"), 0o600))
		_, err := db.Open(t.Context(), db.Config{URL: path})
		require.ErrorContains(t, err, "would overwrite "+path+suffix)
		assert.Equal(t, "Monday: rain", string(read(t, path+suffix)))
		assert.NoFileExists(t, path)
	}
}

func TestTheLogOfADeletedDatabaseDoesNotStopANewOne(t *testing.T) {
	t.Parallel()
	live := inFile(t)
	require.NoError(t, open(t, db.Config{URL: live}).add("old"))
	path := inFile(t)
	require.NoError(t, os.WriteFile(path+"-wal", read(t, live+"-wal"), 0o600))
	assert.Empty(t, open(t, db.Config{URL: path}).notes())
}

func TestAnotherProgramsDatabaseKeepsTheLogThatItsCrashLeft(t *testing.T) {
	t.Parallel()
	live := filepath.Join(t.TempDir(), "theirs.db")
	theirs := openSQLite(t, live)
	defer theirs.Close()
	_, err := theirs.ExecContext(t.Context(), "PRAGMA journal_mode = WAL; CREATE TABLE theirs (a)")
	require.NoError(t, err)
	path := inFile(t)
	for _, suffix := range []string{"", "-wal"} {
		require.NoError(t, os.WriteFile(path+suffix, read(t, live+suffix), 0o600))
	}

	_, err = db.Open(t.Context(), db.Config{URL: path})
	require.ErrorContains(t, err, "another program's SQLite file")
	for _, suffix := range []string{"", "-wal"} {
		assert.Equal(t, read(t, live+suffix), read(t, path+suffix))
	}
}
