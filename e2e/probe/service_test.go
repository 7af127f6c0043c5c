package probe_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// providers serves a payment API that honours keys, and a mail API that takes none.
func providers(t *testing.T) string {
	var charges sync.Map
	routes := http.NewServeMux()
	routes.HandleFunc("POST /charges", func(w http.ResponseWriter, r *http.Request) {
		id := any(uuid.NewString())
		if key := r.Header.Get("Idempotency-Key"); key != "" {
			id, _ = charges.LoadOrStore(key, id)
		}
		fmt.Fprintf(w, `{"id": "ch_%s"}`, id)
	})
	routes.HandleFunc("POST /send", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	return serve(t, routes)
}

const checkoutConfig = `
command: >
  curl -fsS --noproxy '*' "$ONCEPLANE_SERVICE_URL/${ROUTE:-checkout}" --json '{"item": "book"}'
  -H 'Authorization: Bearer token-of-ann' -H "${KEY_HEADER:-Idempotency-Key}: key-${ONCEPLANE_RUN_DIR##*-}"
service:
  run: %q
  url: http://127.0.0.1:{port}
apis:
  payments: {upstream: %[2]q}
  mail: {upstream: %[2]q}
settle: 300ms
rounds: 3
other-user: ['Authorization: Bearer token-of-bob']
`

const countOrders = `--observe=ls "$ONCEPLANE_RUN_DIR" | grep ^order- | wc -l`

// probeCheckout probes a variant of ./checkout, which is at the path.
func probeCheckout(t *testing.T, path, variant string, flags ...string) *report {
	testenv.Program(t, "curl")
	config := filepath.Join(t.TempDir(), "onceplane.yaml")
	text := fmt.Sprintf(checkoutConfig, fmt.Sprintf("exec %s %q", path, variant), providers(t))
	rig.WriteFile(t, config, text)
	return reportOf(t, append([]string{"probe", "--config", config, "--skip=other-operation"}, flags...)...)
}

func TestAServiceWithOneFlawHasOneFinding(t *testing.T) {
	testenv.Slow(t)
	checkout := rig.Build(t, "e2e/probe/checkout")
	const callsAgain = "a retry after a failure made an outgoing write again"
	failures := []string{"crash", "dependency-down", "dependency-lost"}
	for flaw, want := range map[string]struct {
		broken []string
		title  string
		flags  []string
	}{
		"mails on a replay":              {broken: []string{"replay"}, title: "a repeated request ran again, although its response does not show it"},
		"charges before it claims":       {broken: []string{"race"}, title: "racing requests with one key both ran", flags: []string{"--experiment=replay,race"}},
		"passes the caller's key on":     {broken: []string{"other-user"}, title: "two users' requests share a key at another API"},
		"keeps responses in memory":      {broken: []string{"restart"}, title: "a request ran again after the service was restarted"},
		"keeps the key after an error":   {broken: []string{"dependency-down"}, title: "a key stays blocked after an outgoing write failed"},
		"marks a failure as done":        {broken: []string{"dependency-down"}, title: "a retry succeeded, and the work was never done"},
		"takes a new key after an error": {broken: []string{"dependency-down", "dependency-lost"}, title: callsAgain},
		"keeps outgoing keys in memory":  {broken: []string{"crash"}, title: callsAgain},
		"makes a key for each attempt":   {broken: failures, title: callsAgain},
		"saves the order first":          {broken: failures, title: "a retry after a failure did part of the work again", flags: []string{countOrders}},
	} {
		t.Run(flaw, func(t *testing.T) {
			t.Parallel()
			got := probeCheckout(t, checkout, flaw, append(want.flags, "--patience=2s")...)

			assert.Equal(t, 1, got.Exit)
			assert.Equal(t, want.broken, got.with("broken"), got.Stdout)
			assert.Contains(t, got.prose(), "broken: "+want.title+" Run")
			assert.Equal(t, 1, strings.Count(got.prose(), " Cause "), got.Stdout)
		})
	}
}

func holdsAsAService(t *testing.T, got *report) {
	t.Helper()
	require.Zero(t, got.Exit, got.Stdout+got.Stderr)
	require.Empty(t, got.with("inconclusive"), got.Stdout)
	require.Empty(t, got.findings(), got.Stdout)
	require.Equal(t, []string{
		"crash", "dependency-down", "dependency-lost", "disconnect", "mismatch", "other-user", "race", "replay", "restart",
	}, got.with("held"))
}

// The checkout with no flaw is the mended twin of all those above.
func TestTheMendedServiceHoldsEverything(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	got := probeCheckout(t, rig.Build(t, "e2e/probe/checkout"), "")

	holdsAsAService(t, got)
	assert.Equal(t, "the service's outgoing writes", got.Basis)
	var failed []string
	for _, run := range got.Runs {
		if run.Experiment == "crash" {
			failed = append(failed, run.Dependency)
		}
	}
	assert.Equal(t, []string{"payments POST /charges", "mail POST /send"}, failed)
}

// ONCEPLANE_TEST_TIMES repeats it.
func TestAServiceOnOurMiddlewareHoldsEverything(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	checkout := rig.Build(t, "e2e/probe/checkout")
	for range times(1) {
		holdsAsAService(t, probeCheckout(t, checkout, "middleware", countOrders))
	}
}

// times is how often a test tries what must hold every time.
func times(usually int) int {
	n, err := strconv.Atoi(os.Getenv("ONCEPLANE_TEST_TIMES"))
	if err != nil {
		return usually
	}
	return n
}

func TestAReceiverIsJudgedByItsOutgoingWrites(t *testing.T) {
	testenv.Slow(t)
	checkout := rig.Build(t, "e2e/probe/checkout")
	for flaw, broken := range map[string][]string{
		"":                             nil,
		"handles every delivery":       {"replay"},
		"makes a key for each attempt": {"dependency-lost"},
	} {
		t.Run(flaw, func(t *testing.T) {
			t.Parallel()
			got := probeCheckout(t, checkout, flaw, "--env=ROUTE=hooks", "--env=KEY_HEADER=webhook-id", "--settle=700ms")

			assert.Equal(t, broken, got.with("broken"), got.Stdout)
			if flaw == "" {
				assert.Equal(t, []string{"crash", "dependency-down", "dependency-lost", "disconnect", "race", "replay", "restart"}, got.with("held"))
			}
		})
	}
}

func TestAStoredErrorIsAWarning(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	got := probeCheckout(t, rig.Build(t, "e2e/probe/checkout"), "stores an error", "--experiment=dependency-down", "--patience=1s")

	assert.Zero(t, got.Exit, got.Stdout)
	assert.Contains(t, got.prose(), "Warning: a passing failure is stored under the key")
}

func TestAServiceThatDiesDoesNotPass(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	got := probeCheckout(t, rig.Build(t, "e2e/probe/checkout"), "dies of an error", "--experiment=replay,dependency-down", "--patience=1s")

	assert.Equal(t, 2, got.Exit, got.Stdout)
	assert.Contains(t, got.prose(), "inconclusive: the service died")
}

func TestACommandThatMissesTheServiceIsLedToIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	config := filepath.Join(t.TempDir(), "onceplane.yaml")
	text := fmt.Sprintf("command: exit 3\nservice: {run: %q, url: 'http://127.0.0.1:{port}'}\n",
		"exec "+rig.Build(t, "examples/server/racy")+" -addr=127.0.0.1:$PORT")
	require.NoError(t, os.WriteFile(config, []byte(text), 0o600))

	got := reportOf(t, "probe", "--config", config)

	assert.Equal(t, 2, got.Exit, got.Stdout)
	assert.Contains(t, got.prose(), "No request reached the service. Fix Make the command call the service at $ONCEPLANE_SERVICE_URL.")
	assert.NotContains(t, got.Stdout, "emulator")
}

func TestAKeyFlagIsForTheService(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	checkout := rig.Build(t, "e2e/probe/checkout")
	flags := []string{"--experiment=replay", "--env=KEY_HEADER=X-Ticket"}

	assert.Contains(t, probeCheckout(t, checkout, "", flags...).Reason, "no promise to test")
	assert.Equal(t, []string{"replay"}, probeCheckout(t, checkout, "", append(flags, "--key=header:X-Ticket")...).with("held"))
}
