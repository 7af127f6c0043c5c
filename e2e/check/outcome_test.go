package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const everyKeyedScenario = "drop_before drop_after truncate error_after reject throttle drop_then_throttle error_during"

// noProxy leaves out the scenarios that stand for a proxy or a slow network, one of which takes five seconds.
const noProxy = "--skip=bad_gateway,unavailable,hang,slow_operations,new_fields"

func TestEachHabitGetsItsOutcome(t *testing.T) {
	t.Parallel()
	type outcomes = map[string]string
	for _, c := range []struct {
		name, client, flags string
		exit                int
		want                outcomes
		says                []string
	}{
		{"one key for all attempts recovers", "careful", "--strict", 0,
			outcomes{"recovered": everyKeyedScenario + " bad_gateway unavailable hang outage drop_then_outage slow_operations new_fields"}, nil},
		{"a client that never retries is safe, and is told so", "never-retries", noProxy, 0,
			outcomes{"gave-up": everyKeyedScenario, "recovered": "outage drop_then_outage"}, []string{"retried in none of these runs"}},
		{"giving up fails under --strict", "never-retries", "--strict --fault=reject", 1,
			outcomes{"gave-up": "reject"}, []string{"Retry with the same Idempotency-Key", "| 503 Service Unavailable"}},
		{"a new key is unsafe even when nothing was done twice", "new-key", "--fault=drop_before", 1,
			outcomes{"unsafe": "drop_before"}, []string{"only by luck", "<- the mistake"}},
		{"a new name hides a retry from the verdict, but not from the count", "new-name", "--fault=drop_before,drop_after", 1,
			outcomes{"recovered": "drop_before", "unsafe": "drop_after"}, []string{"2 volumes where one was meant", "any generated name"}},
		{"a swallowed error loses the write only if the work was not done", "ignores-errors", noProxy, 1,
			outcomes{
				"lost-write": "drop_before reject throttle outage",
				"recovered":  "drop_after truncate error_after drop_then_throttle error_during drop_then_outage",
			},
			[]string{"createVolume never took effect, yet the command exited 0"}},
		{"exit 0 without the later writes loses those", "stops-early", "--operation=createVolume --fault=drop_after", 1,
			outcomes{"lost-write": "drop_after"}, []string{"left out rotateTempUrlKey"}},
		{"needing Location breaks on a replay", "needs-location", "--fault=drop_before,drop_after,error_during", 1,
			outcomes{"recovered": "drop_before", "broke-on-replay": "drop_after error_during"},
			[]string{"the stored one has no Location header", "| the answer has no Location"}},
		{"two identical creates are no duplicate", "twins", "--occurrence=1 --fault=drop_before,drop_after", 0,
			outcomes{"recovered": "drop_before drop_after"}, nil},
		{"a twin after a failed create is no retry", "twins-no-retry", "--occurrence=1 --fault=drop_before,drop_after", 0,
			outcomes{"gave-up": "drop_before drop_after"}, nil},
		{"twins do not excuse a new key", "twins-new-key", "--occurrence=1 --fault=drop_before,drop_after", 1,
			outcomes{"unsafe": "drop_before drop_after"}, []string{"3 volumes where 2 were meant"}},
		{"a blind second rotation is unsafe", "rotates-blindly", "--fault=drop_after", 1,
			outcomes{"unsafe": "drop_after"}, []string{"2 rotations where one was meant", "unsafe-retry"}},
		{"a rotation after a read is not counted again", "rotates-after-a-read", "--fault=drop_before,drop_after,truncate", 0,
			outcomes{"recovered": "drop_before drop_after truncate"}, nil},
		{"starting over repeats the steps that had worked", "starts-over", "--operation=createInstance --fault=throttle", 1,
			outcomes{"unsafe": "throttle"}, []string{"createVolume made 2 volumes where one was meant"}},
		{"starting over after undoing them does not", "undoes-and-starts-over", "--operation=createInstance --fault=throttle", 0,
			outcomes{"recovered": "throttle"}, nil},
		{"a failed operation that nobody polls is lost", "careful", "--fault=fail_operation", 1,
			outcomes{"lost-write": "fail_operation"}, []string{"A 202 means accepted, not done"}},
		{"to fail when the work has failed is right", "reports-failed-work", "--strict --fault=fail_operation", 0,
			outcomes{"recovered": "fail_operation"}, nil},
		{"forcing an update overwrites someone else's", "forces-update", "--fault=concurrent_edit", 1,
			outcomes{"unsafe": "concurrent_edit"}, []string{"stale-precondition", "If-Match: *"}},
		{"a repeated PUT or DELETE only warns", "tags-and-deletes-without-keys", "--operation=replaceVolumeTags,deleteVolume --fault=drop_after", 0,
			outcomes{"recovered": "drop_after drop_after"}, []string{"Warning: a write came with no key", "Warning: a retry came with no key"}},
		{"a teardown that gets 404 is no retry", "deletes-once-and-tears-down", "--operation=deleteVolume --fault=drop_after,error_after", 0,
			outcomes{"gave-up": "drop_after error_after"}, nil},
		{"an early retry is unsafe", "impatient", "--fault=throttle", 1, outcomes{"unsafe": "throttle"}, []string{"retry-after-ignored"}},
		{"--ignore excuses a rule", "impatient", "--fault=throttle --ignore=retry-after-ignored:createVolume", 0,
			outcomes{"recovered": "throttle"}, []string{"--ignore excused 1 finding"}},
		{"--ignore does not excuse a duplicate", "new-key", "--fault=drop_before,drop_after --ignore=key-changed-on-retry", 1,
			outcomes{"recovered": "drop_before", "unsafe": "drop_after"}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := check(t, client(c.client), strings.Fields(c.flags)...)
			assert.Equal(t, c.want, got.outcomes(), got.Stdout)
			assert.Equal(t, c.exit, got.Exit)
			for _, words := range c.says {
				assert.Contains(t, got.prose(), words)
			}
		})
	}
}

func TestAClientThatNeedsOnlyTheStatusIsNotWarnedOfACutBody(t *testing.T) {
	t.Parallel()
	got := check(t, client("reads-only-status"), "--fault=truncate")
	require.Equal(t, map[string]string{"recovered": "truncate"}, got.outcomes())
	assert.Empty(t, got.Runs[0].Findings)
}

func TestAnErrorOfTheCleanRunFailsAndIsReportedOnce(t *testing.T) {
	t.Parallel()
	got := check(t, client("one-key-for-all"), "--fault=drop_before,drop_after")
	assert.Equal(t, 1, got.Exit)
	assert.Equal(t, []string{"key-reused"}, got.Clean.rules())
	assert.Equal(t, map[string]string{"recovered": "drop_before drop_after"}, got.outcomes())
	assert.Empty(t, got.Runs[0].Findings)
	assert.Equal(t, 1, strings.Count(got.prose(), "Rule key-reused"))
}

func TestACleanRunThatCannotBeJudgedSaysWhy(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		exit int
		says string
	}{
		"only-reads":   {2, "the command made no write"},
		"is-refused":   {2, "size_gb"},
		"sends-no-key": {1, "createVolume does not run without one"},
	} {
		got := check(t, client(name))
		assert.Equal(t, want.exit, got.Exit, name)
		assert.Contains(t, got.prose(), want.says)
		assert.Empty(t, got.Runs)
	}
}

func TestStateKeptOutsideTheRunDirectoryMakesTheCheckInconclusive(t *testing.T) {
	t.Parallel()
	got := check(t, client("remembers"), "--fault=drop_after", "--env=STATE="+t.TempDir())
	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.Reason, "does not do the same in every run")
	assert.Contains(t, got.prose(), "keep them in $ONCEPLANE_RUN_DIR")

	got = check(t, client("remembers"), "--fault=drop_after", "--env=STATE=$ONCEPLANE_RUN_DIR")
	assert.Equal(t, map[string]string{"recovered": "drop_after"}, got.outcomes())
}
