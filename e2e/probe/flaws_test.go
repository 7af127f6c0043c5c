package probe_test

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// slowWork leaves a busy machine the time to see a hang-up.
const slowWork = 120 * time.Millisecond

func TestAServerWithOneFlawIsBrokenThereAndNowhereElse(t *testing.T) {
	testenv.Slow(t)
	for f, want := range map[flaw]struct{ experiment, title string }{
		ignoresKeys:       {"replay", "a repeated request ran again"},
		refusesRepeats:    {"replay", "a repeated request got an error"},
		checksThenSets:    {"race", "racing requests with one key both ran"},
		callsNextOnRepeat: {"replay", "a repeated request ran again, although"},
		hidesRace:         {"race", "racing requests with one key both ran"},
		failsInRace:       {"race", "a racing request got a server error"},
		keysByBody:        {"mismatch", "a key ran again with another body"},
		blocksOnHangUp:    {"disconnect", "a key stays blocked"},
		storesAbort:       {"disconnect", "a disconnect leaves an error under the key"},
		releasesOnHangUp:  {"disconnect", "a request ran twice"},
		ignoresRoute:      {"other-operation", "a key replays on another operation"},
		ignoresUser:       {"other-user", "one user gets another's stored response"},
		ignoresTags:       {"stale-tag", "a change with a stale If-Match is accepted"},
		comparesThenSaves: {"tag-race", "racing changes with one ETag were both accepted"},
	} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			server := &shop{flaw: f, work: slowWork, busy: http.StatusConflict}

			got := probe(t, server.start(t), order+invoice+edit, bob, "--quick", "--patience=2s")

			assert.Equal(t, 1, got.Exit)
			assert.Equal(t, []string{want.experiment}, got.with("broken"), got.Stdout)
			assert.Len(t, got.findings(), 1)
			assert.Contains(t, got.prose(), "broken: "+want.title)
			if !slices.Contains([]string{"replay", "stale-tag"}, want.experiment) {
				assert.Empty(t, got.with("inconclusive"), got.Stdout)
			}
		})
	}
}

// The shop with no flaw is the mended twin of all those above.
func TestTheMendedServerHoldsEverything(t *testing.T) {
	t.Parallel()
	got := probe(t, (&shop{work: slowWork, busy: http.StatusConflict}).start(t), order+invoice+edit, bob, "--quick")

	holdsEverything(t, got)
}

func holdsEverything(t *testing.T, got *report) {
	t.Helper()
	require.Zero(t, got.Exit, got.Stdout+got.Stderr)
	require.Equal(t, allEight, got.with("held"), got.Stdout)
	require.Empty(t, got.with("inconclusive"), got.Stdout)
	require.Empty(t, got.findings(), got.Stdout)
}

func TestWhatAFlawHidesIsNotHeld(t *testing.T) {
	t.Parallel()
	got := probe(t, (&shop{flaw: ignoresKeys}).start(t), order+invoice, bob, "--quick")

	assert.Len(t, got.findings(), 1)
	assert.Empty(t, got.with("held"))
	assert.Contains(t, got.Runs[1].Reason, "replay is broken")
}

func TestAnExperimentAloneStillNamesTheRightCause(t *testing.T) {
	testenv.Slow(t)
	for _, experiment := range []string{"race", "mismatch", "disconnect", "other-operation", "other-user"} {
		got := probe(t, (&shop{flaw: ignoresKeys}).start(t), order+invoice, bob, "--quick", "--experiment", experiment)

		require.Len(t, got.Runs, 1, got.Stdout)
		assert.Contains(t, []string{"held", "a repeated request ran again"}, cmp.Or(got.Runs[0].Message, got.Runs[0].Outcome), got.Stdout)
	}
}

func TestTheFirstResponseForAnotherBodyIsAWarning(t *testing.T) {
	t.Parallel()
	upstream := (&shop{flaw: ignoresBody}).start(t)

	got := probe(t, upstream, order, "--experiment=mismatch")

	assert.Zero(t, got.Exit)
	require.Len(t, got.findings(), 1, got.Stdout)
	assert.Equal(t, "warning", got.findings()[0].Severity)
	assert.Equal(t, 1, probe(t, upstream, order, "--experiment=mismatch", "--strict").Exit)
}

func TestARaceOfFiveMillisecondsIsFound(t *testing.T) {
	testenv.Slow(t)
	for experiment, c := range map[string]struct {
		flaw   flaw
		script string
	}{"race": {checksThenSets, order}, "tag-race": {comparesThenSaves, edit}} {
		upstream, found := (&shop{flaw: c.flaw, work: 5 * time.Millisecond}).start(t), 0
		for range 20 {
			found += len(probe(t, upstream, c.script, "--experiment", experiment).with("broken"))
		}
		t.Logf("%s: %d of 20", experiment, found)
		assert.GreaterOrEqual(t, found, 19, experiment)
	}
}

// Here a control request under a new key is refused too, so the probe has to look further.
func TestFlawsAreFoundWhereNamesMustBeUnique(t *testing.T) {
	testenv.Slow(t)
	const script = `for path in /orders /invoices; do keyed $path -d "name=book-${ONCEPLANE_RUN_DIR##*-}"; done`
	for f, broken := range map[flaw][]string{
		"": nil, blocksOnHangUp: {"disconnect"}, releasesOnHangUp: {"disconnect"}, ignoresUser: {"other-user"}, ignoresRoute: {"other-operation"},
	} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			server := &shop{flaw: f, work: slowWork, busy: http.StatusConflict, uniqueBodies: true}

			got := probe(t, server.start(t), script, bob, "--quick", "--patience=2s")

			assert.Equal(t, broken, got.with("broken"), got.Stdout)
			assert.Empty(t, got.with("inconclusive"), got.Stdout)
		})
	}
}

func TestALoserThatReleasesTheKeyIsFound(t *testing.T) {
	t.Parallel()
	server := &shop{flaw: loserReleases, work: slowWork, busy: http.StatusConflict}

	got := probe(t, server.start(t), order, "--experiment=replay,race")

	assert.Contains(t, got.prose(), "broken: a key is forgotten after a race")
}

func TestASpecNamesTheOperationAndItsKey(t *testing.T) {
	t.Parallel()
	spec := filepath.Join(t.TempDir(), "shop.yaml")
	rig.WriteFile(t, spec, `
openapi: 3.0.3
info: {title: Shop, version: "1"}
paths:
  /orders:
    post:
      operationId: createOrder
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      responses: {"201": {description: made}}
`)

	got := probe(t, (&shop{flaw: keysByBody}).start(t), order, "--spec", spec, "--operation=createOrder", "--experiment=replay,mismatch")

	assert.Equal(t, []string{"replay"}, got.with("held"), got.Stdout)
	assert.Equal(t, []string{"mismatch"}, got.with("broken"))
	assert.Contains(t, got.prose(), "--spec "+spec)
}
