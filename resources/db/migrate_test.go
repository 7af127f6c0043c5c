package db_test

import (
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/resources/db"
)

// Every release must take the same lock, or two of them could migrate at once.
func TestAServerMigratesOnlyUnderTheSchemasLock(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	holder, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer holder.Close(t.Context())
	holds := func(query string) (yes bool) {
		require.NoError(t, holder.QueryRow(t.Context(), "SELECT EXISTS ("+query+")").Scan(&yes))
		return yes
	}
	const tables = "SELECT FROM pg_tables WHERE schemaname = current_schema()"
	_, err = holder.Exec(t.Context(), "SELECT pg_advisory_lock(x'4f6e6365'::int, hashtext(current_schema()))")
	require.NoError(t, err)

	opened := make(chan error, 1)
	go func() {
		d, err := db.Open(t.Context(), db.Config{URL: url})
		if err == nil {
			err = d.Close()
		}
		opened <- err
	}()
	for !holds("SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))") {
		select {
		case err := <-opened:
			require.FailNow(t, "the server did not wait for the lock", "%v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	assert.False(t, holds(tables))

	_, err = holder.Exec(t.Context(), "SELECT pg_advisory_unlock_all()")
	require.NoError(t, err)
	require.NoError(t, <-opened)
	assert.True(t, holds(tables))
}

// formatOne gives an empty database the schema of the first release, and these rows.
func formatOne(t *testing.T, url, rows string) {
	driver, dialect, dir, mark := "sqlite3", goose.DialectSQLite3, "sqlite", "PRAGMA application_id = 0x4f6e6365;"
	if slices.Contains(sql.Drivers(), "sqlite") { // a build without cgo
		driver = "sqlite"
	}
	if strings.HasPrefix(url, "postgres") {
		driver, dialect, dir, mark = "pgx", goose.DialectPostgres, "postgres", ""
	}
	pool, err := sql.Open(driver, url)
	require.NoError(t, err)
	defer pool.Close()
	provider, err := goose.NewProvider(dialect, pool, os.DirFS("sqldb/engine/migrations/"+dir), goose.WithTableName("onceplane_migrations"))
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	require.NoError(t, err)
	_, err = pool.ExecContext(t.Context(), mark+rows)
	require.NoError(t, err)
}

func TestFormatTwoGivesOldSubnetsTheirClaimsAndOldOperationsTheirTime(t *testing.T) {
	t.Parallel()
	for name, url := range map[string]func(*testing.T) string{
		"file":     func(t *testing.T) string { return t.TempDir() + "/old.db" },
		"postgres": func(t *testing.T) string { return testenv.Postgres(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := url(t)
			formatOne(t, url, `
				INSERT INTO sandboxes (id, project, token, secret, epoch, created_at, frozen, advanced, operation_delay, limits)
				VALUES ('default', '', '', '', 0, 5, true, 70, 0, '{}'), ('running', '', '', '', 0, 5, false, 86400000000, 0, '{}');
				INSERT INTO operations (sandbox, id, listed, status, due_at, document)
				VALUES ('default', 'a', true, 'failed', NULL, '{}'), ('running', 'b', true, 'succeeded', NULL, '{}'), ('default', 'c', true, 'running', 9, '{}');
				INSERT INTO resources (sandbox, id, type, parent, name, status, operation, document) VALUES
				('default', 's', 'subnet', '', '', 'active', '', '{"name":"\u0000 \"cidr\":\"1.1.1.0/24\"","cidr":"192.0.20.128/25","network_id":"n-1"}')`)

			s := open(t, db.Config{URL: url})

			var (
				claim                   []byte
				frozen, moving, running sql.NullInt64
			)
			require.NoError(t, s.Read(s.sandbox, func(tx *db.Tx) error {
				err := querySQL(tx, `SELECT claim, (SELECT forget_at FROM operations WHERE id = 'a'), (SELECT forget_at FROM operations WHERE id = 'b'),
					(SELECT forget_at FROM operations WHERE id = 'c') FROM resources`).Scan(&claim, &frozen, &moving, &running)
				return err
			}))
			const day = 24 * time.Hour
			assert.Equal(t, "in the network n-1 the range from 192.000.020.128", string(claim))
			assert.Equal(t, 75+30*day.Microseconds(), frozen.Int64)
			assert.WithinDuration(t, time.Now().Add(31*day), time.UnixMicro(moving.Int64), time.Hour)
			assert.False(t, running.Valid)
		})
	}
}
