package probe_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

const (
	ignoresIDs    flaw = "ignores ids"
	remembersLast flaw = "remembers only the last id"
	lastWins      flaw = "lets the last event win"
	dropsEarly    flaw = "drops an early event"
	cancelsWork   flaw = "keeps the id of cancelled work"
)

// A receiver gives a credit for each event, and keeps the plan of each account. With no flaw it is correct.
type receiver struct {
	flaw flaw
	// late is how long after its response it does the work.
	late         time.Duration
	refusesEarly bool

	mu       sync.Mutex
	handled  map[string]bool
	accounts map[string]event // the latest of each
	credits  int
	plan     string // of the latest account
}

type event struct {
	ID, Account, Plan string
	Version           int
}

func (r *receiver) start(t *testing.T) string {
	r.handled = map[string]bool{}
	r.accounts = map[string]event{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /hooks", r.receive)
	routes.HandleFunc("GET /state", func(w http.ResponseWriter, _ *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		fmt.Fprintf(w, `{"credits": %d, "plan": %q}`, r.credits, r.plan)
	})
	return serve(t, routes)
}

func (r *receiver) receive(w http.ResponseWriter, request *http.Request) {
	var e event
	_ = json.NewDecoder(request.Body).Decode(&e)
	switch {
	case r.refusesEarly && r.isEarly(e):
		http.Error(w, "the event before this one is missing", http.StatusConflict)
		return
	case r.late > 0:
		time.AfterFunc(r.late, func() { r.handle(e, func() bool { return false }) })
	default:
		r.handle(e, func() bool { return request.Context().Err() != nil })
	}
	fmt.Fprintf(w, `{"id": "dlv_%s"}`, uuid.NewString())
}

func (r *receiver) isEarly(e event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return e.Version > r.accounts[e.Account].Version+1
}

func (r *receiver) handle(e event, senderLeft func() bool) {
	isEarly := r.isEarly(e)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.handled[e.ID] && r.flaw != ignoresIDs || isEarly && r.flaw == dropsEarly {
		return
	}
	if r.flaw == checksThenSets {
		r.mu.Unlock()
		time.Sleep(20 * time.Millisecond)
		r.mu.Lock()
	}
	if r.flaw == remembersLast {
		clear(r.handled)
	}
	r.handled[e.ID] = true
	if r.flaw == cancelsWork {
		time.Sleep(2 * slowWork)
		if senderLeft() {
			return
		}
	}
	r.credits++
	if e.Version > r.accounts[e.Account].Version || r.flaw == lastWins {
		r.accounts[e.Account] = e
		r.plan = e.Plan
	}
}

const (
	// sendEvent takes a version and a plan.
	sendEvent = `run=${RUN:-${ONCEPLANE_RUN_DIR##*-}}
event() { call /hooks -H "${ID_HEADER:-webhook-id}: evt_$run$1" --json "{\"id\": \"evt_$run$1\", \"account\": \"$run\", \"version\": $1, \"plan\": \"$2\"}"; }
`
	twoEvents = sendEvent + "event 1 trial; event 2 pro"

	observeState = `--observe=curl -fsS --noproxy '*' $ONCEPLANE_UPSTREAM_URL/state`
)

func probeReceiver(t *testing.T, r *receiver, flags ...string) *report {
	return probe(t, r.start(t), twoEvents, append(flags, observeState, "--settle=700ms", "--rounds=2")...)
}

func TestAReceiverWithOneFlawIsBrokenThereAndNowhereElse(t *testing.T) {
	testenv.Slow(t)
	const late = 100 * time.Millisecond
	for name, c := range map[string]struct {
		receiver          *receiver
		experiment, title string
	}{
		"ignores ids":             {&receiver{flaw: ignoresIDs}, "replay", "an event was handled again"},
		"ignores ids, later":      {&receiver{flaw: ignoresIDs, late: late}, "replay", "an event was handled again"},
		"remembers the last":      {&receiver{flaw: remembersLast}, "replay", "an old event was handled again"},
		"checks, then sets":       {&receiver{flaw: checksThenSets}, "race", "racing deliveries of one event were both handled"},
		"checks, then sets later": {&receiver{flaw: checksThenSets, late: late}, "race", "racing deliveries of one event were both handled"},
		"cancels its work":        {&receiver{flaw: cancelsWork}, "disconnect", "a retry succeeded, and the work was never done"},
		"lets the last win":       {&receiver{flaw: lastWins}, "reorder", "the state depends on the order in which events come"},
		"drops an early event":    {&receiver{flaw: dropsEarly, late: late}, "reorder", "the state depends on the order in which events come"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := probeReceiver(t, c.receiver)

			assert.Equal(t, 1, got.Exit)
			assert.Equal(t, []string{c.experiment}, got.with("broken"), got.Stdout)
			assert.Len(t, got.findings(), 1)
			assert.Contains(t, got.prose(), "broken: "+c.title)
		})
	}
}

// Each of these answers with a fresh delivery id.
func TestACorrectReceiverHoldsEverything(t *testing.T) {
	testenv.Slow(t)
	for name, correct := range map[string]func() *receiver{
		"works at once":          func() *receiver { return &receiver{} },
		"works later":            func() *receiver { return &receiver{late: 100 * time.Millisecond} },
		"refuses an early event": func() *receiver { return &receiver{refusesEarly: true} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for range times(1) {
				got := probeReceiver(t, correct())

				require.Zero(t, got.Exit, got.Stdout+got.Stderr)
				require.Equal(t, []string{"disconnect", "race", "reorder", "replay"}, got.with("held"), got.Stdout)
				require.Empty(t, got.findings())
				require.Equal(t, "the observer", got.Basis)
			}
		})
	}
}

func TestAReceiverNeedsAnObserver(t *testing.T) {
	t.Parallel()
	upstream := (&receiver{flaw: ignoresIDs}).start(t)

	got := probe(t, upstream, twoEvents)

	assert.Equal(t, 2, got.Exit)
	assert.Equal(t, []string{"disconnect", "race", "replay"}, got.with("inconclusive"))
	assert.Contains(t, got.Stdout, "--observe 'COMMAND'")
}

func TestTheBodyHasTheIDOfAnEventOnlyWithWebhook(t *testing.T) {
	t.Parallel()
	upstream := (&receiver{flaw: ignoresIDs}).start(t)
	flags := []string{observeState, "--settle=50ms", "--experiment=replay", "--env=ID_HEADER=X-Unknown"}

	assert.Contains(t, probe(t, upstream, twoEvents, flags...).Reason, "add --webhook")
	got := probe(t, upstream, twoEvents, append(flags, "--webhook")...)

	require.Len(t, got.findings(), 1, got.Stdout)
	assert.True(t, strings.HasPrefix(got.findings()[0].Exchanges[0].Key, "evt_"))
}

func TestACommandThatRepeatsItsEventsIsRefused(t *testing.T) {
	t.Parallel()
	got := probe(t, (&receiver{}).start(t), twoEvents, observeState, "--settle=50ms", "--env=RUN=fixed")

	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.Reason, `sends the event "evt_fixed1" in every run`)
	assert.Contains(t, got.Reason, "--setup")
}
