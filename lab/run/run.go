package run

import (
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// EveryOperation is the Operation of a run that hits no single request.
const EveryOperation = "*"

// A Run is one scenario on one request, in a sandbox of its own.
type Run struct {
	// API is the name that the config file gives the operation's API. The runner fills it in.
	API       string
	Operation string
	// Occurrence is which request of the operation is hit, from 1.
	Occurrence int
	// Among is how many requests of the operation a clean run makes.
	Among    int
	Scenario Scenario
	// Delay is what the scenario asks the command to wait.
	Delay time.Duration
	// Restarts says that the scenario kills the command, which is then executed again.
	Restarts bool

	Observed
	// OtherFaults counts those that shared its execution. The requests that they hit are left out of Entries.
	OtherFaults int
	// Sent says, by seq, how the method came to send each request that is its own.
	Sent map[int64]string

	Outcome Outcome
	Fails   bool
	// Excused says that the outcome would fail, but for --ignore.
	Excused bool
	// Problems say why the run failed or was inconclusive. Those of a good run are warnings.
	Problems []Problem
	// Accepted are the problems that the config file accepts. They are not among the Problems.
	Accepted []AcceptedProblem

	over chan struct{}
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
	// Offers are the flags that would settle a problem which is only a doubt.
	Offers []Offer

	// Operation is the one that went wrong, if that may be another than the run's.
	Operation string
	// AcceptedAs are the findings by which an entry under accept can name it, the narrowest first. If it is nil, they
	// are its rule and its outcome.
	AcceptedAs []string
}

// An Offer is flags that are ready to paste, and the condition on which they are right.
type Offer struct {
	Flags string `json:"flags"`
	// Under is set if Flags is a line for the config file. It says where that goes, as "apis.mail".
	Under string `json:"under,omitempty"`
	If    string `json:"if"`
}

// Condition starts the sentence that the flags end.
func (o Offer) Condition() string {
	if o.Under == "" {
		return "If " + o.If
	}
	return "If " + o.If + ", under " + o.Under
}

// RuleProblems returns a problem with the given outcome for each finding that fails.
func RuleProblems(findings []verdict.Finding, outcome Outcome) []Problem {
	var problems []Problem
	for _, f := range findings {
		if !f.Fails() {
			continue
		}
		problems = append(problems, Problem{
			Outcome:   outcome,
			Rule:      f.Rule,
			Operation: f.Operation,
			Title:     f.Title(),
			Message:   f.Message,
			Fix:       f.Fix,
			Requests:  f.Requests,
			Culprit:   f.Requests[len(f.Requests)-1],
		})
	}
	return problems
}

// Wait returns once the run is judged or given up. Only a run that is later in the plan may call it.
func (r *Run) Wait() { <-r.over }

// Headline is the run's first problem in one line, or nothing if it has none.
func (r *Run) Headline() string {
	problems := r.EveryProblem()
	switch {
	case len(problems) == 0:
		return ""
	case problems[0].Cost == "":
		return problems[0].Title
	}
	return problems[0].Title + ": " + problems[0].Cost
}

// ServiceOutput is the end of what the service printed, if the run has a problem that it may explain.
func (r *Run) ServiceOutput() string {
	if r.Service == nil || len(r.Problems) == 0 {
		return ""
	}
	return r.Service.Output
}

// Routine reports whether a judged run has nothing to explain. It then keeps only its operation's requests.
func (r *Run) Routine() bool {
	return r.Outcome != "" && len(r.EveryProblem()) == 0 && len(r.Findings) == 0
}

// shrink drops what only the judging needed, so that a report does not hold the clean run's requests once for every run.
func (r *Run) shrink() {
	const mostKept = 50
	r.Remains = nil
	r.Observation = nil
	if r.Evidence != nil && !r.Routine() {
		r.showLearnedIDs()
	}
	r.Evidence = nil
	if !r.Routine() {
		return
	}
	faulted := func(e journal.Entry) bool { return e.Fault != "" }
	own := slices.DeleteFunc(r.Entries, func(e journal.Entry) bool { return e.Operation.ID != r.Operation && !faulted(e) })
	from := max(0, slices.IndexFunc(own, faulted)-mostKept/2)
	r.Entries = slices.Clone(own[from:min(len(own), from+mostKept)])
}

// showLearnedIDs puts in each entry the id that the evidence went by.
func (r *Run) showLearnedIDs() {
	for i := range r.Entries {
		if e := &r.Entries[i]; e.Operation.Proxied && e.Committed {
			e.ReturnedID = r.Evidence.ReturnedID(e.Seq)
		}
	}
}
