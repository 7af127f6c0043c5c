package testenv

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv/cluster"
)

// sharedCluster serves all tests of a process, and ends with it.
var sharedCluster = sync.OnceValues(cluster.New)

// Postgres returns the postgres:// URL of an empty schema, which is dropped when the test ends. It is on
// the server whose URL is in ONCEPLANE_TEST_POSTGRES, or else on one that the test process starts.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("ONCEPLANE_TEST_POSTGRES")
	if server == "" {
		server = started(t, sharedCluster).URL
	}
	schema := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { Exec(t, server, "DROP SCHEMA "+schema+" CASCADE") })

	address, err := url.Parse(server)
	require.NoError(t, err)
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// OwnPostgres starts a server for one test, which may crash it.
func OwnPostgres(t testing.TB) *cluster.Cluster {
	t.Helper()
	c := started(t, cluster.New)
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	return c
}

func started(t testing.TB, start func() (*cluster.Cluster, error)) *cluster.Cluster {
	t.Helper()
	c, err := start()
	if errors.Is(err, cluster.ErrNotInstalled) {
		Missing(t, err.Error())
	}
	require.NoError(t, err)
	return c
}

// Exec runs SQL on PostgreSQL, on a connection of its own. It works in a test's cleanup too.
func Exec(t testing.TB, postgresURL, sql string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, postgresURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	require.NoError(t, err)
}
