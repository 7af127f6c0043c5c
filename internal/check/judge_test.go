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
	create := &journal.Operation{Name: "create", Class: journal.ClassRequired}
	clean := check.Run{Observed: check.Observed{Entries: []journal.Entry{{Seq: 1, Operation: create, Committed: true}}}}
	run := check.Run{Operation: "create", Observed: check.Observed{
		Missed: "it overflowed", Entries: []journal.Entry{{Seq: 9000, Operation: create, Fault: "drop_before"}},
	}}
	check.Judge(&run, &clean, true)
	assert.Equal(t, check.Inconclusive, run.Outcome)
	assert.False(t, run.Fails)
}

func TestAClientThatGaveUpOnAHeldKeyIsNotToldToRetry(t *testing.T) {
	value := &journal.Operation{Name: "value", Class: journal.ClassOptional, KeyName: "Idempotency-Key"}
	clean := check.Run{Observed: check.Observed{Entries: []journal.Entry{{Seq: 1, Operation: value, Committed: true}}}}
	run := check.Run{Operation: "value", Observed: check.Observed{Entries: []journal.Entry{
		{Seq: 1, Operation: value, Fault: "provider_timeout", Committed: true, KeyHeld: true, SentStatus: 502},
	}}}
	run.Exit.ExitCode = 1
	check.Judge(&run, &clean, true)
	require.Equal(t, check.GaveUp, run.Outcome)
	assert.Contains(t, run.Problems[0].Fix, "Look for the result first")
}
