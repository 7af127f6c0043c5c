package check

import (
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/run"
)

// A Trial is a run under a fault, with what only the check knows of it.
type Trial struct {
	run.Run

	scenario Scenario
	faults   []fault.Spec
	onRead   bool
	// against are other trials. If the command recovered in all of them and fails here, it is brittle.
	against []*Trial

	// retried says that the client sent the request that the fault hit once more.
	retried bool
	// neverRetries says that the command also fails when the fault comes before the work. See [failsBeforeTheWork].
	neverRetries bool
}

// NewTrial returns a trial of the scenario on one of an operation's requests, with no fault yet.
func NewTrial(s Scenario, operation string, occurrence, among int) *Trial {
	return &Trial{
		Run:      run.Run{Operation: operation, Occurrence: occurrence, Among: among, Scenario: s.described(), Delay: s.wait},
		scenario: s,
	}
}
