package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/check"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

func TestEveryRuleOfTheVerdictHasATitle(t *testing.T) {
	for _, rule := range verdict.Rules() {
		assert.NotEqual(t, rule, check.RuleTitle(rule))
	}
}

func TestARunWhoseJournalOverflowedIsNotJudged(t *testing.T) {
	create := &journal.Operation{ID: "create", Class: journal.ClassRequired}
	clean := check.Run{Observed: check.Observed{Entries: []journal.Entry{{Seq: 1, Operation: create, Committed: true}}}}
	run := check.Run{Operation: "create", Observed: check.Observed{
		Missed: "it overflowed", Entries: []journal.Entry{{Seq: 9000, Operation: create, Fault: "drop_before"}},
	}}
	check.Judge(&run, &clean, true)
	assert.Equal(t, check.Inconclusive, run.Outcome)
	assert.False(t, run.Fails)
}

func TestAClientThatGaveUpOnAHeldKeyIsNotToldToRetry(t *testing.T) {
	value := &journal.Operation{ID: "value", Class: journal.ClassOptional, KeyName: "Idempotency-Key"}
	clean := check.Run{Observed: check.Observed{Entries: []journal.Entry{{Seq: 1, Operation: value, Committed: true}}}}
	run := check.Run{Operation: "value", Observed: check.Observed{Entries: []journal.Entry{
		{Seq: 1, Operation: value, Fault: "provider_timeout", Committed: true, KeyHeld: true, SentStatus: 502},
	}}}
	run.Exit.ExitCode = 1
	check.Judge(&run, &clean, true)
	require.Equal(t, check.GaveUp, run.Outcome)
	assert.Contains(t, run.Problems[0].Fix, "Look for the result first")
}

// asked is a committed request. One fingerprint under two keys is a pair of twins.
func asked(op *journal.Operation, fingerprint, key string) journal.Entry {
	return journal.Entry{
		Operation: op, Fingerprint: fingerprint, Key: key, Committed: true, Delivery: journal.Delivered,
		Effects: []journal.Effect{{Kind: journal.Resource, ID: key}},
	}
}

func runOf(operation string, entries ...journal.Entry) *check.Run {
	for i := range entries {
		entries[i].Seq = int64(i + 1)
	}
	return &check.Run{Operation: operation, Observed: check.Observed{Entries: entries}}
}

func TestTwinsOfOneRequestDoNotExcuseANewKeyOnAnother(t *testing.T) {
	create := &journal.Operation{ID: "create", Class: journal.ClassRequired}
	lost := journal.Entry{Operation: create, Fingerprint: "single", Key: "lost", Fault: "drop_before", Delivery: journal.Dropped}
	meant := []journal.Entry{asked(create, "single", "a"), asked(create, "twin", "b"), asked(create, "twin", "c")}
	run := runOf("create", append([]journal.Entry{lost}, meant...)...)
	run.Findings = []verdict.Finding{{Rule: "key-changed-on-retry", Severity: verdict.Error, Operation: "create", Requests: []int64{1, 2}}}
	check.Judge(run, runOf("", meant...), false)
	assert.Equal(t, check.Unsafe, run.Outcome)
}

func TestStartingOverIsSoundAfterADeleteByAnyMethod(t *testing.T) {
	create, update := &journal.Operation{ID: "create", Class: journal.ClassOptional}, &journal.Operation{ID: "update", Class: journal.ClassOptional}
	for deletes, want := range map[bool]check.Outcome{true: check.Recovered, false: check.Unsafe} {
		undo := journal.Entry{
			Operation: &journal.Operation{ID: "undo", Class: journal.ClassReplace, Deletes: deletes}, Method: "POST", Target: "stacks/a", Committed: true,
		}
		run := runOf("update", asked(create, "stack", "a"), journal.Entry{Operation: update, Fault: "reject"}, undo,
			asked(create, "stack", "b"), asked(update, "change", "c"))
		check.Judge(run, runOf("", asked(create, "stack", "a"), asked(update, "change", "c")), false)
		assert.Equal(t, want, run.Outcome)
	}
}
