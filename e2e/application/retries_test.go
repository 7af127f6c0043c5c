//go:build unix

package application_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFlawIsCaughtAndItsTwinPasses(t *testing.T) {
	for _, c := range []struct {
		name, fault, settle string
		flawed, correct     string // flags of the service
		outcome             string
		errors              []string
	}{
		{
			name: "a swallowed outage", fault: "outage", settle: "200ms",
			flawed: "-on-failure=swallow", correct: "-on-failure=report",
			outcome: "lost-write",
		},
		{
			name: "an outer loop with a new key", fault: "drop_then_outage", settle: "200ms",
			flawed: "-calls=2 -key-per=call", correct: "-calls=2 -key-per=order",
			outcome: "unsafe", errors: []string{"key-changed-on-retry"},
		},
		{
			name: "a retry storm", fault: "outage", settle: "200ms",
			flawed: "-attempts=1000 -pause=0", correct: "-attempts=1000 -pause=200ms",
			outcome: "unsafe", errors: []string{"retry-storm"},
		},
		{
			name: "a retry three seconds after the response", fault: "drop_after", settle: "5s",
			flawed: "-background -pause=3s -key-per=attempt", correct: "-background -pause=3s",
			outcome: "unsafe", errors: []string{"key-changed-on-retry"},
		},
	} {
		check := func(t *testing.T, flags string) report {
			t.Parallel()
			got := newApp(t, payments+placeOrder+serviceThatRuns("./service "+flags)).check("--fault", c.fault, "--settle", c.settle)
			require.Len(t, got.Runs, 1)
			return got
		}
		t.Run(c.name, func(t *testing.T) {
			got := check(t, c.flawed)

			assert.Equal(t, 1, got.Exit)
			assert.Equal(t, c.outcome, got.Runs[0].Outcome)
			assert.Equal(t, c.errors, got.Runs[0].errors())
		})
		t.Run(c.name+", cured", func(t *testing.T) {
			got := check(t, c.correct)

			assert.Equal(t, 0, got.Exit)
			assert.Equal(t, "recovered", got.Runs[0].Outcome)
		})
	}
}

func TestAWriteThatIsMissingAfterWorkInTheBackgroundMayBeOnlyLate(t *testing.T) {
	t.Parallel()
	late := newApp(t, payments+placeOrder+serviceThatRuns("./service -background -pause=1m"))

	got := late.check("--fault=reject", "--settle=2s")

	assert.Equal(t, 2, got.Exit)
	require.Len(t, got.Runs, 1)
	assert.Equal(t, "a write may be lost, or only late", got.Runs[0].Message)
	assert.Contains(t, got.Stdout, "Raise --settle")
}

func TestBackgroundWorkThatRunsOutOfAttemptsGaveUp(t *testing.T) {
	const waitsForWorker = `
command: for i in $(seq 40); do test -e "$ONCEPLANE_RUN_DIR/done" && exit; sleep 0.1; done; exit 1
service: {run: ./service -worker}
`
	for name, config := range map[string]string{
		"a job":    placeOrder + serviceThatRuns("./service -background"),
		"a worker": waitsForWorker,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			got := newApp(t, payments+config).check("--fault=outage,drop_after", "--settle=2s", "--jobs=2")

			assert.Equal(t, 0, got.Exit)
			assert.Equal(t, map[string]string{"drop_after": "recovered", "outage": "gave-up"}, got.outcomes())
			assert.NotContains(t, got.Stdout, "Warning:")
		})
	}
}

// outcomes are by scenario, for a service that makes one write.
func (r report) outcomes() map[string]string {
	all := map[string]string{}
	for _, run := range r.Runs {
		all[run.Fault] = run.Outcome
	}
	return all
}

func TestACorrectServicePassesEveryScenario(t *testing.T) {
	for name, flags := range map[string]string{"at once": "", "in the background": "-background"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			correct := newApp(t, payments+placeOrder+serviceThatRuns("./service -pause=1100ms "+flags))

			got := correct.check("--settle=3s", "--jobs=16")

			assert.Equal(t, 0, got.Exit)
			assert.Greater(t, len(got.Runs), 10)
		})
	}
}
