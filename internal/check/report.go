package check

import (
	"slices"
	"time"

	"github.com/onceplane/onceplane/internal/check/child"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

// A Report is all that a check found.
type Report struct {
	Options Options
	Clean   Run   // has no operation, scenario or outcome
	Runs    []Run // as planned; one that was not made has no outcome
	// Obstacle says why the check ended before it had judged the runs. It is empty if nothing stopped it.
	Obstacle string
	Started  time.Time
	Duration time.Duration
}

// An Outcome is a run in one word.
type Outcome string

// The outcomes.
const (
	Unsafe        Outcome = "unsafe"
	LostWrite     Outcome = "lost-write"
	BrokeOnReplay Outcome = "broke-on-replay"
	Inconclusive  Outcome = "inconclusive"
	GaveUp        Outcome = "gave-up"
	Recovered     Outcome = "recovered"
)

// Outcomes returns them all, worst first.
func Outcomes() []Outcome {
	return []Outcome{Unsafe, LostWrite, BrokeOnReplay, Inconclusive, GaveUp, Recovered}
}

// A Run is one run of the command, in a sandbox of its own.
type Run struct {
	Operation string
	Scenario  Scenario
	Observed

	Outcome Outcome
	Fails   bool
	// Problems say why the run failed or was inconclusive.
	Problems []Problem
	// Retried says that the client sent the request that the fault struck once more.
	Retried bool
}

// Observed is what a run left to judge.
type Observed struct {
	Exit    child.Result
	Entries []journal.Entry // the sandbox's whole journal, masked
	Missed  string          // why the journal is incomplete, if it is
	// Findings are the verdict's. Judging removes those that the clean run had too, or that it explains.
	Findings []verdict.Finding
}

// A Problem is one reason for a run's outcome.
type Problem struct {
	Rule     string // of the verdict, if one found it
	Title    string // what went wrong, in the same words wherever the cause is the same
	Cost     string // the damage, if there was any: "2 volumes where one was meant"
	Message  string
	Fix      string
	Requests []int64 // the seqs that prove it
	Culprit  int64   // the seq that did the damage or broke the rule, if one did
}

// Result is fail if anything failed, and otherwise inconclusive if anything could not be judged.
func (r *Report) Result() verdict.Result {
	switch {
	case r.Clean.Fails || slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Fails }):
		return verdict.Fail
	case r.Obstacle != "" || len(r.Clean.Problems) > 0 || r.Count(Inconclusive) > 0:
		return verdict.Inconclusive
	}
	return verdict.Pass
}

// Count is the number of runs with the outcome.
func (r *Report) Count(outcome Outcome) int {
	return count(r.Runs, func(run *Run) bool { return run.Outcome == outcome })
}

// Entry returns the run's request with the given seq, or nil.
func (o *Observed) Entry(seq int64) *journal.Entry {
	return first(o.Entries, func(e *journal.Entry) bool { return e.Seq == seq })
}

func first[T any](items []T, match func(*T) bool) *T {
	for i := range items {
		if match(&items[i]) {
			return &items[i]
		}
	}
	return nil
}

func count[T any](items []T, match func(*T) bool) int {
	n := 0
	for i := range items {
		if match(&items[i]) {
			n++
		}
	}
	return n
}
