package check

import (
	"slices"
	"sync"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A Trial is a run under a fault, with what only the check knows of it.
type Trial struct {
	run.Run

	scenario Scenario
	// usage and request are what it hits. If its scenario affects all requests, everywhere has the faults instead.
	usage      *usage
	request    *request
	everywhere []fault.Spec
	onRead     bool
	// against are other trials. If the command recovered in all of them and fails here, it is brittle.
	against []*Trial
	// unlessFailed are other trials. If the command recovered in none of them, this one is left out.
	unlessFailed []*Trial
	// batch is nil for a trial that has an execution of its own.
	batch *batch
	// wasInDoubt says that an execution which it shared went wrong. The batch's lock guards it.
	wasInDoubt bool

	// These shorten its waits; see waits.go. If the command outlasted the wait of the pilot, this trial's is short.
	pilot             *Trial
	isPilot           bool
	outlasted         bool
	asksNoWait        bool
	hurriesOperations bool

	// A trial is made once, by the first job that needs it. err is what stopped that.
	once sync.Once
	err  error

	// leftOut says that it was not made, because of unlessFailed.
	leftOut bool
	// retried says that the client sent the request that the fault hit once more.
	retried bool
	// neverRetries says that the command also fails when the fault comes before the work. See [failsBeforeTheWork].
	neverRetries bool
}

// NewTrial returns a trial of the scenario on one of an operation's requests, with no fault yet.
func NewTrial(s Scenario, operation string, occurrence, among int) *Trial {
	return &Trial{
		Run: run.Run{
			Operation:  operation,
			Occurrence: occurrence,
			Among:      among,
			Scenario:   s.described(),
			Delay:      s.wait,
			Restarts:   s.kills(),
		},
		scenario: s,
	}
}

// faultsAlone returns the faults of an execution that is made for this trial only. The stages are its scenario's faults,
// or others in their place.
func (t *Trial) faultsAlone(stages []fault.Spec) []fault.Spec {
	if t.request == nil {
		return t.everywhere
	}
	specs := newAim([]*Trial{t}).faults(func(*Trial) []fault.Spec { return stages })
	// A fault that cannot fire on its request goes on to the site's next.
	specs[0].Pick = func(e *journal.Entry) bool { return t.usage.siteOf(e) == t.request.site }
	specs[0].Skip = t.request.skip
	return specs
}

// leaveOut removes the requests that other faults hit, unless a problem cites them.
func (t *Trial) leaveOut(others map[int64]bool) {
	t.Entries = slices.DeleteFunc(slices.Clone(t.Entries), func(e journal.Entry) bool {
		return others[e.Seq] && !slices.ContainsFunc(t.Problems, func(p run.Problem) bool { return slices.Contains(p.Requests, e.Seq) })
	})
}
