package rig

import (
	"context"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// shared is the package's one server. The first test that needs it starts it, and [Main] ends it.
var (
	shared      Server
	startShared = sync.OnceValue(func() error { return shared.start(serveCommand("--log-level=warn")) })
)

// Shared returns the server that all tests of a package share, which is much cheaper than [Serve]. It is for a
// test that works only in sandboxes that it makes. It has no Cmd, and the test may not stop it.
func Shared(t testing.TB) *Server {
	t.Helper()
	if databaseKind() != "" {
		return Serve(t) // a database ends with its test
	}
	require.NoError(t, startShared())
	return &Server{URL: shared.URL, t: t, logPath: shared.logPath, isShared: true}
}

// deleteAtEnd deletes a sandbox when the test ends, since a server holds only so many.
func deleteAtEnd(t testing.TB, url string) {
	t.Cleanup(func() {
		request, err := http.NewRequestWithContext(context.WithoutCancel(t.Context()), http.MethodDelete, url, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
	})
}
