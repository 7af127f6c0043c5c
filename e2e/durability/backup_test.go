//go:build linux

package durability_test

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// backUpAndRestore copies the database of a running server with backUp, which returns where the copy is.
func backUpAndRestore(t *testing.T, database string, backUp func() string) {
	live := rig.Serve(t, "--db", database).Client()
	first := mustCreate(live, "before")
	backup := backUp()
	mustCreate(live, "after")

	restored := rig.Serve(t, "--db", backup).Client()
	assert.Equal(t, first.Body, mustCreate(restored, "before").Body)
	mustCreate(restored, "new")
	assert.Equal(t, []string{"before", "new"}, names(restored))
}

func TestAFileIsBackedUpWhileInUse(t *testing.T) {
	t.Parallel()
	live, backup := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "backup.db")
	backUpAndRestore(t, live, func() string {
		driver := "sqlite3"
		if slices.Contains(sql.Drivers(), "sqlite") { // a build without cgo
			driver = "sqlite"
		}
		pool, err := sql.Open(driver, live)
		require.NoError(t, err)
		defer pool.Close()
		_, err = pool.ExecContext(t.Context(), "PRAGMA busy_timeout = 60000; VACUUM INTO '"+backup+"'")
		require.NoError(t, err)
		return backup
	})
}

func TestPostgresIsBackedUpWhileInUse(t *testing.T) {
	t.Parallel()
	live, dump := testenv.OwnPostgres(t).URL, filepath.Join(t.TempDir(), "onceplane.dump")
	run := func(program string, args ...string) {
		output, err := exec.CommandContext(t.Context(), testenv.Program(t, program), args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	backUpAndRestore(t, live, func() string {
		empty := strings.Replace(live, "/postgres?", "/restored?", 1)
		run("pg_dump", "--format=custom", "--file="+dump, live)
		testenv.Exec(t, live, "CREATE DATABASE restored")
		run("pg_restore", "--dbname="+empty, dump)
		return empty
	})
}
