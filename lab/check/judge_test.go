package check_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// observed is a run that exited 0, and in which all that was made still exists.
func observed(entries ...journal.Entry) *run.Observed {
	o := &run.Observed{Execution: run.Execution{Entries: slices.Clone(entries)}, Remains: run.Remains{}}
	for i := range o.Entries {
		o.Entries[i].Seq = int64(i + 1)
		for _, effect := range o.Entries[i].Effects {
			o.Remains[effect.ID] = run.Sound
		}
	}
	o.Evidence = evidence.Of(o.Entries)
	return o
}

func baselineOf(entries ...journal.Entry) *check.Baseline {
	return check.NewBaseline(observed(entries...), observed(entries...), false)
}

func trialOf(operation string, entries ...journal.Entry) *check.Trial {
	trial := check.NewTrial(check.Scenarios()[0], operation, 1, 1)
	trial.Observed = *observed(entries...)
	return trial
}

// asked is a request that made a resource, whose id is the key. One fingerprint under two keys is a pair of twins.
func asked(op *journal.Operation, fingerprint, key string) journal.Entry {
	e := did(op)
	e.Fingerprint, e.Key, e.Effects = fingerprint, key, []journal.Effect{{Kind: journal.Resource, ID: key}}
	return e
}

func acted(name, id string) journal.Entry {
	e := did(&journal.Operation{ID: name, Class: journal.ClassOptional})
	e.Key, e.Path, e.Effects = "", id, []journal.Effect{{Kind: journal.Action, ID: id}}
	return e
}

var rejected = journal.Entry{Operation: update, Fault: "reject"}

func TestARunWhoseJournalOverflowedIsNotJudged(t *testing.T) {
	trial := trialOf("create", journal.Entry{Operation: create, Fault: "drop_before"})
	trial.Missed = "it overflowed"
	baselineOf(did(create)).Judge(trial, &check.Options{Strict: true})
	assert.Equal(t, run.Inconclusive, trial.Outcome)
	assert.False(t, trial.Fails)
}

func TestAClientThatGaveUpOnAHeldKeyIsNotToldToRetry(t *testing.T) {
	trial := trialOf("value", journal.Entry{Operation: value, Fault: "provider_timeout", Committed: true, KeyHeld: true, SentStatus: 502})
	trial.Exit.ExitCode = 1
	baselineOf(did(value)).Judge(trial, &check.Options{Strict: true})
	require.Equal(t, check.GaveUp, trial.Outcome)
	assert.Contains(t, trial.Problems[0].Fix, "Check for the result first")
}

func TestTwinsOfOneRequestDoNotExcuseANewKeyOnAnother(t *testing.T) {
	lost := journal.Entry{Operation: create, Fingerprint: "single", Key: "lost", Fault: "drop_before", Delivery: journal.Dropped}
	meant := []journal.Entry{asked(create, "single", "a"), asked(create, "twin", "b"), asked(create, "twin", "c")}
	trial := trialOf("create", append([]journal.Entry{lost}, meant...)...)
	trial.Findings = []verdict.Finding{{Rule: "key-changed-on-retry", Severity: verdict.Error, Operation: "create", Requests: []int64{1, 2}}}
	baselineOf(meant...).Judge(trial, &check.Options{})
	assert.Equal(t, check.Unsafe, trial.Outcome)
}

func TestStartingOverIsSoundIfTheFirstResultIsGone(t *testing.T) {
	for condition, want := range map[run.Condition]run.Outcome{run.Gone: check.Recovered, run.Sound: check.Unsafe} {
		trial := trialOf("update", asked(create, "stack", "a"), rejected, asked(create, "another name", "b"), did(update))
		trial.Remains["a"] = condition
		baselineOf(asked(create, "stack", "a"), did(update)).Judge(trial, &check.Options{})
		assert.Equal(t, want, trial.Outcome)
	}
}

func TestAnActionIsADuplicateUnlessItWasUndoneOrIsOnAReplacement(t *testing.T) {
	withOtherArguments := acted("stop", "a")
	withOtherArguments.Fingerprint = "other"
	for want, runs := range map[run.Outcome][][]journal.Entry{
		check.Unsafe: {{acted("stop", "a"), rejected, acted("stop", "a"), did(update)}},
		check.Recovered: {
			{acted("stop", "a"), rejected, acted("start", "a"), acted("stop", "a"), did(update)},
			{acted("stop", "a"), rejected, acted("stop", "b"), did(update)},
			{acted("stop", "a"), rejected, withOtherArguments, did(update)},
		},
	} {
		for _, entries := range runs {
			trial := trialOf("update", entries...)
			baselineOf(acted("stop", "a"), did(update)).Judge(trial, &check.Options{})
			assert.Equal(t, want, trial.Outcome)
		}
	}
}

func TestACountOnWhichTheCleanRunsDifferIsNoEvidence(t *testing.T) {
	one, two, three := asked(create, "1", "a"), asked(create, "2", "b"), asked(create, "3", "c")
	for want, second := range map[run.Outcome]*run.Observed{check.Unsafe: observed(one, did(update)), check.Recovered: observed(one, two, did(update))} {
		trial := trialOf("update", one, rejected, two, three, did(update))
		check.NewBaseline(observed(one, did(update)), second, false).Judge(trial, &check.Options{})
		assert.Equal(t, want, trial.Outcome)
	}
}

func TestOnlyAWritesFirstRequestHasToBeReached(t *testing.T) {
	for occurrence, want := range map[int]run.Outcome{1: run.Inconclusive, 2: run.NotTested} {
		trial := trialOf("create")
		trial.Occurrence = occurrence
		baselineOf(did(create), did(create)).Judge(trial, &check.Options{})
		assert.Equal(t, want, trial.Outcome)
	}
}
