package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A Report is all that a check found.
type Report struct {
	Options Options
	Clean   Run // has no operation, scenario or outcome
	// Resumable says that the command, run again after a clean run, succeeds and does nothing twice.
	Resumable bool
	Runs      []*Run // as planned; one that was not made has no outcome
	// Untested says, a sentence each, what a pass does not cover.
	Untested []string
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
	Brittle       Outcome = "brittle"
	Inconclusive  Outcome = "inconclusive"
	GaveUp        Outcome = "gave-up"
	Recovered     Outcome = "recovered"
	// NotTested is for a run that never made the later request, or the read, that its fault was waiting for.
	NotTested Outcome = "not tested"

	// A probe's runs have one of these, or are inconclusive.
	Broken Outcome = "broken"
	Held   Outcome = "held"
)

// Outcomes returns them all, worst first.
func Outcomes() []Outcome {
	return []Outcome{Broken, Unsafe, LostWrite, BrokeOnReplay, Brittle, Inconclusive, GaveUp, Recovered, Held, NotTested}
}

// EveryOperation is the Operation of a run that hits no single request.
const EveryOperation = "*"

// A Run is one scenario on one request, in a sandbox of its own.
type Run struct {
	Operation string
	// Occurrence is which request of the operation is hit, from 1.
	Occurrence int
	// Among is how many requests of the operation a clean run makes.
	Among    int
	Scenario Scenario
	Observed

	Outcome Outcome
	Fails   bool
	// Problems say why the run failed or was inconclusive.
	Problems []Problem
	// Retried says that the client sent the request that the fault hit once more.
	Retried bool
	// Sent says, by seq, how a probe came to send each of its requests.
	Sent map[int64]string

	// neverRetries says that the command also fails when the fault comes before the work. See [Runner.control].
	neverRetries bool

	faults  []fault.Spec
	onRead  bool
	wait    time.Duration // what the scenario asks the command to wait
	against []*Run        // if the command recovered in all of these and fails here, it is brittle
	over    chan struct{}
}

// An Execution is one process of the command, from its start to its end.
type Execution struct {
	Exit    child.Result
	Entries []journal.Entry // masked
	Missed  string          // why the journal is incomplete, if it is
	// Findings are the verdict's. Judging removes those that the clean run had too, or that it explains.
	Findings []verdict.Finding

	tally journal.Tally
}

// Observed is what a run left to judge.
type Observed struct {
	// Execution is the first, or the second if the first was killed. Its Entries are those of both.
	Execution
	// Rerun is nil unless the command was run again.
	Rerun         *Rerun
	Remains       Remains
	UnknownRoutes []UnknownRoute   // of a clean run only
	Contract      *contract.Report // likewise
}

// A Rerun is the second execution of a run.
type Rerun struct {
	// After is the seq of the first execution's last request.
	After int64
	// First is how the first execution ended, and Exit how the second did.
	First, Exit child.Result
}

func (o *Observed) addRerun(again Execution) {
	o.Rerun = &Rerun{First: o.Exit, Exit: again.Exit}
	if len(o.Entries) > 0 {
		o.Rerun.After = o.Entries[len(o.Entries)-1].Seq
	}
	if o.Exit.Killed {
		o.Exit, o.Findings = again.Exit, again.Findings
	}
	o.Entries, o.Missed = append(o.Entries, again.Entries...), cmp.Or(o.Missed, again.Missed)
}

// InRerun reports whether the request with this seq came from the second execution.
func (o *Observed) InRerun(seq int64) bool { return o.Rerun != nil && seq > o.Rerun.After }

// finished reports whether the last execution said that the work is done.
func (o *Observed) finished() bool {
	return o.Exit.ExitCode == 0 || o.Rerun != nil && o.Rerun.Exit.ExitCode == 0
}

// leadingToExit returns the requests that can have a part in Exit.
func (o *Observed) leadingToExit() []journal.Entry {
	if o.Rerun == nil || o.Rerun.First.Killed {
		return o.Entries
	}
	return o.Entries[:count(o.Entries, func(e *journal.Entry) bool { return !o.InRerun(e.Seq) })]
}

// Entry returns the run's request with the given seq, or nil.
func (o *Observed) Entry(seq int64) *journal.Entry {
	return first(o.Entries, func(e *journal.Entry) bool { return e.Seq == seq })
}

// Routine reports whether a judged run has nothing to explain. It then keeps only its operation's requests.
func (run *Run) Routine() bool {
	return run.Outcome != "" && len(run.Problems) == 0 && len(run.Findings) == 0
}

// dropRoutineEntries keeps a report from holding the clean run's requests once for every run.
func (run *Run) dropRoutineEntries() {
	const most = 50
	if run.Remains = nil; run.Routine() {
		own := slices.DeleteFunc(run.Entries, func(e journal.Entry) bool { return e.Operation.ID != run.Operation && e.Fault == "" })
		from := max(0, slices.IndexFunc(own, func(e journal.Entry) bool { return e.Fault != "" })-most/2)
		run.Entries = slices.Clone(own[from:min(len(own), from+most)])
	}
}

// A Problem is one reason for a run's outcome.
type Problem struct {
	Outcome  Outcome // that it would give the run alone; empty in a clean run
	Rule     string  // of the verdict, if one found it
	Title    string  // what went wrong, in the same words wherever the cause is the same
	Cost     string  // the damage, if there was any: "2 volumes where one was meant"
	Message  string
	Cause    string // the mistake that usually leads to it, if only the effect can be seen
	Fix      string
	Requests []int64 // the seqs that prove it
	Culprit  int64   // the seq that did the damage or broke the rule, if one did
}

// Result is fail if anything failed, and otherwise inconclusive if anything could not be judged.
func (r *Report) Result() verdict.Result {
	switch {
	case r.Clean.Fails || slices.ContainsFunc(r.Runs, func(run *Run) bool { return run.Fails }):
		return verdict.Fail
	case r.Options.Probe != nil:
		return r.probeResult()
	case r.Obstacle != "" || len(r.Clean.Problems) > 0 || r.Count(Inconclusive) > 0:
		return verdict.Inconclusive
	}
	return verdict.Pass
}

// Count is the number of runs with the outcome.
func (r *Report) Count(outcome Outcome) int {
	return count(r.Runs, func(run **Run) bool { return (*run).Outcome == outcome })
}

// Estimate is about how long the planned runs take.
func (r *Report) Estimate() time.Duration {
	free := make([]time.Duration, max(1, r.Options.Jobs)) // when each job is
	for _, run := range r.Runs {
		free[slices.Index(free, slices.Min(free))] += r.EstimateOf(run)
	}
	return slices.Max(free)
}

// EstimateOf is about how long one run takes.
func (r *Report) EstimateOf(run *Run) time.Duration {
	const backoff = 200 * time.Millisecond // a guess at a client's wait before its first retry
	return r.Clean.Exit.Duration + max(backoff, run.wait)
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
