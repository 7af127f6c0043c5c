//go:build linux

package durability_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// bulkyState is so large that its rows reach the disk well before they are committed.
func bulkyState(name string) string {
	items := make([]string, 500)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id": "%s-%d", "name": %[1]q, "status": "stopped", "flavor_id": "small", "image_id": "debian-12", "user_data": "%[3]s",
			"created_at": "2026-01-01T00:00:00Z"}`, name, i, strings.Repeat("x", 24<<10))
	}
	return `{"format": 1, "clock": {"started_at": "2026-01-01T00:00:00Z"}, "resources": {"instance": [` + strings.Join(items, ",") + `]}}`
}

// written returns a function whose value changes when rows reach the database's disk, committed or not.
func written(t *testing.T, database string) func() int64 {
	address := strings.TrimPrefix(database, "--db=")
	if !strings.HasPrefix(address, "postgres") {
		return func() int64 {
			log, err := os.Stat(address + "-wal")
			require.NoError(t, err)
			return log.Size() / mebibyte
		}
	}
	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return func() (size int64) {
		require.NoError(t, conn.QueryRow(t.Context(), "SELECT pg_relation_size('resources') / 32768").Scan(&size))
		return size
	}
}

func TestAKillDuringAnImportLeavesTheOldContentsOrTheNew(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		export := func(s *rig.Server) string { return string(s.Admin().Get("/default/state").Is(http.StatusOK).Body) }
		state, reference := bulkyState("new"), rig.Serve(t, "--db=")
		reference.Admin().Do(http.MethodPut, "/default/state", state).Is(http.StatusOK)
		whole := export(reference)

		// A kill may come too late, when the import has committed. Then the next round tries again.
		for range 10 {
			server := rig.Serve(t, database)
			server.Admin().Post("/default/reset", "").Is(http.StatusOK)
			mustCreate(server.Client(), "old")
			server.Stop(os.Interrupt) // which empties a file's log
			server = rig.Serve(t, database)
			old, size, ended := export(server), written(t, database), make(chan struct{})
			before, client := size(), server.Admin()
			go func() {
				defer close(ended)
				_, _ = client.Try(http.MethodPut, "/default/state", state)
			}()
			for waiting := true; waiting && size() == before; {
				select {
				case <-ended:
					waiting = false
				case <-time.After(time.Millisecond):
				}
			}
			require.NotEqual(t, before, size(), "the import wrote nothing")
			server.Stop(os.Kill)
			<-ended

			server = rig.Serve(t, database)
			found := export(server)
			if found == old {
				mustCreate(server.Client(), "old").Is(http.StatusAccepted)
				assert.Equal(t, []string{"old"}, names(server.Client()), "its keys are kept too")
				return
			}
			require.Zero(t, strings.Compare(whole, found), "the contents are neither the old nor the new")
			server.Stop(os.Interrupt)
		}
		t.Fatal("no kill came before the commit")
	})
}
