package server_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/resources/sandbox"
	"github.com/onceplane/onceplane/server"
)

// BenchmarkSandboxAgainstCreate compares, over HTTP, making a sandbox with making a volume.
func BenchmarkSandboxAgainstCreate(b *testing.B) {
	for name, path := range map[string]string{"sandbox": "/_onceplane/sandboxes", "volume": "/api/v1/scopes/demo/volume/volumes"} {
		b.Run(name, func(b *testing.B) {
			body := map[string]string{"sandbox": `{"frozen": true}`, "volume": `{"name": "data", "size_gb": 10}`}[name]
			var running *server.Server
			post := func(n int) {
				request, err := http.NewRequestWithContext(b.Context(), http.MethodPost, running.URL+path, strings.NewReader(body))
				require.NoError(b, err)
				request.Header = http.Header{
					"Authorization": {"Bearer pc_local"}, "Content-Type": {"application/json"}, "Idempotency-Key": {strconv.Itoa(n)},
				}
				response, err := http.DefaultClient.Do(request)
				require.NoError(b, err)
				_, _ = io.Copy(io.Discard, response.Body)
				require.NoError(b, response.Body.Close())
				require.Less(b, response.StatusCode, http.StatusBadRequest)
			}
			for n := 0; b.Loop(); n++ {
				if n%999 == 0 { // a server holds 1,000 sandboxes
					b.StopTimer()
					running = startServer(b, server.Settings{OperationDelay: time.Hour})
					post(-1) // the admin spec is loaded on first use
					b.StartTimer()
				}
				post(n)
			}
		})
	}
}

func startServer(t testing.TB, settings server.Settings) *server.Server {
	running, err := server.New(server.Config{Settings: settings, CloudSpec: onceplane.Spec()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, running.Close()) })
	return running
}

func TestAServerHoldsAThousandSandboxes(t *testing.T) {
	t.Parallel()
	l := startServer(t, server.Settings{}).Sandboxes
	var last *sandbox.Sandbox
	var err error
	for range 1000 {
		last, err = l.Create(sandbox.Settings{})
		require.NoError(t, err)
	}
	_, err = l.Create(sandbox.Settings{})
	require.ErrorContains(t, err, "at most 1,000 sandboxes")

	require.NoError(t, last.Delete(t.Context()))
	_, err = l.Create(sandbox.Settings{})
	require.NoError(t, err)
}
