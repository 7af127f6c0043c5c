//go:build unix

package probe_test

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestARemoteUpstreamIsRefusedUnlessItIsAllowed(t *testing.T) {
	t.Parallel()
	server := &shop{}
	upstream := strings.Replace(server.start(t), "127.0.0.1", "0.0.0.0", 1) // the same server, under a name that is not loopback

	got := rig.Run(t, arguments(t, upstream, order, "--experiment=replay")...)

	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.Stderr, "Use a test account, and add --allow-remote")
	assert.Zero(t, server.requests.Load())
	assert.Zero(t, probe(t, upstream, order, "--experiment=replay", "--allow-remote").Exit)
}

func TestBadUsageIsRefusedByName(t *testing.T) {
	t.Parallel()
	upstream := (&shop{}).start(t)
	for want, args := range map[string][]string{
		"name the server to probe":        {"probe", "--", "true"},
		"name a command":                  {"probe", "--upstream", upstream},
		"race":                            arguments(t, upstream, order, "--experiment=rase"),
		"HEADER: VALUE":                   arguments(t, upstream, order, "--other-user=token-of-bob"),
		"--rounds must":                   arguments(t, upstream, order, "--rounds=0"),
		"not a service of onceplane.yaml": arguments(t, upstream, order, "--experiment=crash"),
		"--patience must":                 arguments(t, upstream, order, "--patience=0"),
		"only POST /orders":               arguments(t, upstream, order, "--operation=POST /order"),
		"tag-race fits none":              arguments(t, upstream, order, "--experiment=tag-race"),
		"there is no promise to test":     arguments(t, upstream, "call /orders -d a=1"),
		"fails even with no fault":        arguments(t, upstream, "exit 3"),
		"Point the client at the proxy":   arguments(t, upstream, "true"),
	} {
		got := report{Result: rig.Run(t, args...)}

		assert.Equal(t, 2, got.Exit, want)
		assert.Contains(t, got.prose()+got.Stderr, want)
		assert.NotContains(t, got.Stdout+got.Stderr, "token-of-bob")
	}
}

func TestAnExperimentSendsOnlySoManyRequests(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	upstream := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && requests.Add(1) > 3 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))

	got := probe(t, upstream, order, "--experiment=replay", "--patience=500ms")

	assert.Equal(t, []string{"replay"}, got.with("inconclusive"), got.Stdout)
	assert.Less(t, requests.Load(), int32(30))
}

func TestACommandThatNeverStopsWritingIsStopped(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	upstream := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))

	got := probe(t, upstream, `keyed '/orders?n=[1-100000]' -d a=1`)

	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.Reason, "too many requests")
}

func TestCtrlCEndsAnExperimentThatIsWaiting(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	waiting := make(chan struct{})
	upstream := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			return
		}
		const repeat = 4 // after the clean runs' requests, and the first of the experiment
		n := requests.Add(1)
		if n >= repeat {
			w.WriteHeader(http.StatusConflict)
		}
		if n == repeat {
			close(waiting)
		}
	}))
	cmd := rig.Command(t.Context(), arguments(t, upstream, order, "--patience=1h")...)
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	require.NoError(t, cmd.Start())
	<-waiting

	require.NoError(t, cmd.Process.Signal(os.Interrupt))

	require.Error(t, cmd.Wait())
	assert.Equal(t, 2, cmd.ProcessState.ExitCode())
	assert.Contains(t, stdout.String(), "The probe was interrupted")
	assert.NotContains(t, stdout.String(), "broken")
}
