package probe_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// wallet takes deposits of 25, and answers each as the function says.
func wallet(t *testing.T, honoursKeys bool, respond func(w http.ResponseWriter, balance int64)) string {
	var balance atomic.Int64
	var deposit http.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { respond(w, balance.Add(25)) })
	if honoursKeys {
		once, err := idempotency.New(idempotency.Config{Dialect: idempotency.IETF(), Store: idempotency.NewMemoryStore(1000), Scope: userOf})
		require.NoError(t, err)
		deposit = once(deposit)
	}
	routes := http.NewServeMux()
	routes.Handle("POST /deposit", deposit)
	routes.HandleFunc("GET /state", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "balance", balance.Load()) })
	routes.HandleFunc("GET /clock", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "days 1") })
	return serve(t, routes)
}

const (
	deposit     = `keyed /deposit --json '{"amount": 25}';`
	replayRace  = "--experiment=replay,race"
	threeRounds = "--rounds=3"
)

func withBalance(w http.ResponseWriter, balance int64) {
	fmt.Fprintf(w, `{"id": "wal_7", "balance": %d}`, balance)
}

func withWalletID(w http.ResponseWriter, _ int64) { fmt.Fprint(w, `{"id": "wal_7"}`) }

func TestABalanceShowsHowOftenADepositRan(t *testing.T) {
	t.Parallel()
	flawed := probe(t, wallet(t, false, withBalance), deposit, replayRace, threeRounds)
	mended := probe(t, wallet(t, true, withBalance), deposit, replayRace, threeRounds)

	assert.Equal(t, []string{"replay"}, flawed.with("broken"), flawed.Stdout)
	assert.Contains(t, flawed.prose(), `"balance" went from`)
	assert.Equal(t, []string{"race", "replay"}, mended.with("held"), mended.Stdout)
	assert.Contains(t, mended.Stdout, "This pass rests on responses alone, so charges, mail and other effects were not seen.")
}

func TestAnIDThatWasThereBeforeProvesNothing(t *testing.T) {
	t.Parallel()
	upstream := wallet(t, false, withWalletID)

	got := probe(t, upstream, deposit, "--experiment=replay")

	assert.Equal(t, 2, got.Exit)
	assert.Equal(t, []string{"replay"}, got.with("inconclusive"))
	assert.Contains(t, got.Stdout, "--observe 'COMMAND'")
	assert.Contains(t, got.Stdout, "--idempotent 'POST /deposit'")
	assert.Zero(t, probe(t, upstream, deposit, "--experiment=replay", "--idempotent=POST /deposit").Exit)
}

func TestOneWriteInDoubtKeepsTheProbeFromPassing(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	routes.Handle("/", (&shop{}).handler())
	routes.HandleFunc("/deposit", func(http.ResponseWriter, *http.Request) {})

	got := probe(t, serve(t, routes), order+deposit, "--experiment=replay")

	assert.Equal(t, "held", got.Runs[0].Outcome)
	assert.Equal(t, 2, got.Exit)
}

func TestTheObserverSettlesIt(t *testing.T) {
	t.Parallel()
	flags := []string{observeState, "--experiment=replay,race,disconnect", threeRounds}

	flawed := probe(t, wallet(t, false, withWalletID), deposit, flags...)
	mended := probe(t, wallet(t, true, withWalletID), deposit, flags...)

	assert.Equal(t, []string{"replay"}, flawed.with("broken"), flawed.Stdout)
	assert.Contains(t, flawed.prose(), "The observer shows balance: +50, where one request makes +25.")
	assert.Equal(t, []string{"disconnect", "race", "replay"}, mended.with("held"), mended.Stdout)
	assert.Equal(t, "the observer", mended.Basis)
}

func TestAWrittenOutKeyCanBeObservedTwice(t *testing.T) {
	t.Parallel()
	upstream := wallet(t, true, withWalletID)
	for range 2 {
		got := probe(t, upstream, `call /deposit -H 'Idempotency-Key: first' -d amount=25`, observeState, "--experiment=replay")

		assert.Zero(t, got.Exit, got.Stdout)
	}
}

func TestAnObserverThatIsOfNoUseEndsTheProbe(t *testing.T) {
	t.Parallel()
	for observer, want := range map[string]string{
		"curl -fsS --noproxy '*' $ONCEPLANE_UPSTREAM_URL/clock": "--observe: the clean run did not move it",
		"exit 3": "--observe exited 3",
	} {
		got := probe(t, wallet(t, true, withWalletID), deposit, "--observe", observer)

		assert.Equal(t, 2, got.Exit)
		assert.Contains(t, got.Reason, want)
	}
}
