package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// draw returns the arguments of a writer, and the flags of its check.
func draw(seed uint64) (arguments, flags []string) {
	random := rand.New(rand.NewPCG(seed, 28))
	isParallel := random.IntN(4) == 0
	writes := collections(3 + random.IntN(6))
	bugs := []string{"new-key", "new-name", "no-key", "swallows", "no-retry", "breaks-on-retry", "skips-next"}
	for i := range writes {
		// Of requests that come at once to one operation, no two runs agree which is the second.
		if !isParallel && random.IntN(2) == 0 {
			writes[i] = collection(random.IntN(2))
		}
	}
	for _, i := range random.Perm(len(writes))[:random.IntN(4)] {
		writes[i] += ":" + bugs[random.IntN(len(bugs))]
	}
	if seed%4 == 0 {
		writes = slices.Insert(writes, len(writes)/2, "/unique/names:no-key")
	}
	if isParallel {
		arguments = append(arguments, "-parallel")
	}
	if random.IntN(3) == 0 {
		arguments = append(arguments, "-budget="+strconv.Itoa(2+random.IntN(3)))
	}
	flags = []string{"--fault=drop_before,drop_after,error_after,reject,drop_then_throttle,bad_gateway"}
	if random.IntN(3) == 0 {
		flags = append(flags, "--observe=cat '{file}'")
	}
	return append(arguments, writes...), flags
}

func assertSameOneByOne(t *testing.T, writer string, arguments []string, flags ...string) (quick report) {
	t.Helper()
	result, quick := check(t, writer, arguments, flags...)
	alone, oneByOne := check(t, writer, arguments, append(slices.Clone(flags), "--one-by-one")...)

	assert.Equal(t, alone.Exit, result.Exit, result.Stdout)
	assert.ElementsMatch(t, oneByOne.cells(), quick.cells())
	assert.GreaterOrEqual(t, oneByOne.Executions, len(oneByOne.Runs))
	t.Logf("exit %d, in %d executions against %d", result.Exit, quick.Executions, oneByOne.Executions)
	return quick
}

func TestTheQuickPlanFindsWhatOneFaultARunFinds(t *testing.T) {
	writer := rig.Build(t, "e2e/plan/writer")
	for seed := range uint64(40) {
		arguments, flags := draw(seed)
		t.Run(fmt.Sprint(seed, arguments, flags[1:]), func(t *testing.T) {
			t.Parallel()
			assertSameOneByOne(t, writer, arguments, flags...)
		})
	}
}

func TestTwoBugsThatCancelOutInACountAreBothFound(t *testing.T) {
	writer := rig.Build(t, "e2e/plan/writer")
	for _, duplicates := range []string{"new-key", "new-name"} {
		for _, observer := range []string{"--observe=cat '{file}'", "--jobs=1"} {
			writes := []string{"/mails:" + duplicates, "/mails:skips-next", "/mails", "/mails"}

			got := assertSameOneByOne(t, writer, writes, "--fault=drop_after", observer)

			require.Len(t, got.Runs, 4)
			assert.Equal(t, "unsafe", got.Runs[0].Outcome)
			assert.Equal(t, "lost-write", got.Runs[1].Outcome)
		}
	}
}

func TestAWriteThatTheCommandMeansToReplayIsNotTakenForARetry(t *testing.T) {
	t.Parallel()
	writes := []string{"/mails", "/mails:replays", "/mails", "/mails"}

	got := assertSameOneByOne(t, rig.Build(t, "e2e/plan/writer"), writes, "--fault=drop_after")

	require.Len(t, got.Runs, 4)
	assert.Equal(t, "gave-up", got.Runs[1].Outcome)
}

// replacesWhatFails makes a volume and a network. If either fails it makes another, and leaves the first in error.
const replacesWhatFails = `
api() { curl -fsS -H "Authorization: Bearer $ONCEPLANE_TOKEN" -H 'Content-Type: application/json' "$@"; }
create() {
	while :; do
		url=$(api -H "Idempotency-Key: $SRANDOM-$SRANDOM" -d "$2" -o /dev/null -w '%header{location}' \
			"$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/$1") || exit 1
		while operation=$(api "$url") && [[ $operation == *'"running"'* ]]; do sleep 0.05; done
		[[ $operation == *'"failed"'* ]] || return 0
	done
}
create volume/volumes '{"name": "data", "size_gb": 1}'
create network/networks '{"name": "private"}'`

func TestWhatAFailedOperationLeavesInErrorIsFound(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	command := []string{"bash", "-c", replacesWhatFails}

	result, quick := rig.Check[report](t, command, "--fault=fail_operation")
	_, oneByOne := rig.Check[report](t, command, "--fault=fail_operation", "--one-by-one")

	require.Len(t, oneByOne.Runs, 2, result.Stdout)
	assert.Equal(t, "lost-write", oneByOne.Runs[0].Outcome)
	assert.Equal(t, oneByOne.cells(), quick.cells())
}

func TestACorrectClientIsExecutedAsOftenForManyWritesAsForFew(t *testing.T) {
	t.Parallel()
	writer := rig.Build(t, "e2e/plan/writer")

	result, twenty := check(t, writer, collections(20), noWaits)
	_, more := check(t, writer, collections(110), noWaits)

	assert.Zero(t, result.Exit, result.Stdout)
	assert.Greater(t, len(twenty.Runs), 7*20)
	assert.LessOrEqual(t, twenty.Executions, 13)
	assert.Equal(t, "pass", more.Result)
	assert.Equal(t, twenty.Executions, more.Executions)
}

func TestAFindingThatIsTiedToOneRequestNeedsNoExecutionOfItsOwn(t *testing.T) {
	t.Parallel()
	writes := collections(8)
	for i := range writes {
		writes[i] += ":new-key"
	}

	got := assertSameOneByOne(t, rig.Build(t, "e2e/plan/writer"), writes, "--fault=drop_after")

	assert.Equal(t, "fail", got.Result)
	assert.Equal(t, 3+1, got.Executions)
}

func TestAWriteWhoseRetryIsRefusedSpoilsOnlyOneSharedExecution(t *testing.T) {
	t.Parallel()
	writes := slices.Insert(collections(6), 3, "/unique/names:no-key")

	got := assertSameOneByOne(t, rig.Build(t, "e2e/plan/writer"), writes, "--fault=drop_after,truncate,error_after")

	const clean, spoilt, forEachScenario = 3, 1, 2
	assert.Equal(t, clean+spoilt+3*forEachScenario, got.Executions)
}

func TestAClientWithABudgetOfRetriesGetsAsManyFaultsAsItSurvives(t *testing.T) {
	t.Parallel()
	arguments := append([]string{"-budget=5"}, collections(20)...)

	result, got := check(t, rig.Build(t, "e2e/plan/writer"), arguments, "--fault=reject")

	assert.Zero(t, result.Exit, result.Stdout)
	assert.NotContains(t, result.Stdout, "gave-up")
	assert.LessOrEqual(t, got.Executions, 3+6)
}

func TestOneOddRequestAmongManyIsFound(t *testing.T) {
	writer := rig.Build(t, "e2e/plan/writer")
	t.Run("a send with no key", func(t *testing.T) {
		t.Parallel()
		writes := slices.Repeat([]string{"/mails"}, 21)
		writes[14] += ":no-key"

		result, got := check(t, writer, writes, noWaits)

		assert.Equal(t, 1, result.Exit, result.Stdout)
		for _, fault := range []string{"drop_after", "error_after"} {
			assert.Contains(t, strings.Join(got.cells(), "\n"), "POST /mails #15 "+fault+": unsafe")
		}
		assert.Contains(t, result.Stdout, "--occurrence 15")
	})
	t.Run("a write that does not wait", func(t *testing.T) {
		t.Parallel()
		writes := collections(3)
		writes[1] += ":impatient"

		result, got := check(t, writer, writes, "--fault=throttle", "--strict")

		assert.Equal(t, 1, result.Exit, result.Stdout)
		assert.Equal(t, []string{"recovered", "unsafe", "recovered"}, []string{got.Runs[0].Outcome, got.Runs[1].Outcome, got.Runs[2].Outcome})
		assert.Equal(t, 3+1, got.Executions)
	})
}

func TestAClientThatNeverRetriesIsNotRunForEachOfManyRequests(t *testing.T) {
	t.Parallel()

	result, got := check(t, rig.Build(t, "e2e/plan/writer"), slices.Repeat([]string{"/mails:no-retry"}, 40), "--fault=drop_after")

	assert.Len(t, got.Runs, 11)
	assert.Equal(t, 40, got.Runs[10].Occurrence)
	assert.Contains(t, strings.Join(got.Untested, "\n"), "The later requests of POST /mails", result.Stdout)
}

func TestTheShardsAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	writer := rig.Build(t, "e2e/plan/writer")
	writes := []string{"/orders", "/mails:no-key"}
	_, whole := check(t, writer, writes, noWaits)

	for _, parts := range []int{3, 9} {
		var all []string
		failing := 0
		for i := range parts {
			result, part := check(t, writer, writes, noWaits, fmt.Sprintf("--shard=%d/%d", i+1, parts))
			all = append(all, part.cells()...)
			failing += result.Exit
			assert.Less(t, len(part.Runs), len(whole.Runs))
			assert.NotEqual(t, 2, result.Exit, result.Stdout)
		}
		assert.ElementsMatch(t, whole.cells(), all)
		assert.Positive(t, failing)
	}
	for _, wrong := range []string{"0/2", "3/2", "2", "a/b"} {
		result := rig.Run(t, "check", "--shard", wrong, "--", "true")
		assert.Equal(t, 2, result.Exit)
		assert.Contains(t, result.Stderr, "such as 2/5")
	}
}

func TestListPrintsThePlanAndStops(t *testing.T) {
	t.Parallel()

	result, got := check(t, rig.Build(t, "e2e/plan/writer"), []string{"/orders", "/mails:no-key", "/mails:no-key"}, "--list")

	assert.Zero(t, result.Exit, result.Stdout)
	assert.Regexp(t, `drop_after +3 runs, 1 execution, about \d+s\n +POST /orders, POST /mails \(2 requests\)`, result.Stdout)
	assert.NotContains(t, result.Stdout, "PASS")
	assert.Equal(t, report{Result: "inconclusive", Executions: 3, Runs: []run{}, Untested: []string{}}, got)
}
