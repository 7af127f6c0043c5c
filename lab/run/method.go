package run

import (
	"context"
	"slices"
)

// A Method is a way to test with the runner: check arms faults, and probe makes experiments.
type Method interface {
	Profile() *Profile
	// Plan makes the clean runs, and fills in the report's Clean and Runs.
	Plan(context.Context, *Runner, *Report) error
	// Make makes one of those runs, and fills in its outcome. With several jobs it is called concurrently.
	Make(context.Context, *Runner, *Run) error
	// Conclude fills in the report's Untested and Notes, once the runs are over.
	Conclude(*Report)
}

// A Profile is all that the runner and the reports know of a method.
type Profile struct {
	// Name is that of the subcommand.
	Name string
	// Options are those that all methods have. Flags points to the method's own, which embed them.
	Options *Options
	Flags   any
	// SecretHeaders are lines such as "X-User: x" from its own flags, whose values no report may show.
	SecretHeaders []string

	// Scenarios are all that it has, in the order in which they run. ScenarioFlag picks some, such as "--fault".
	Scenarios    []Scenario
	ScenarioFlag string
	// ScenarioNoun is its word for one, and EachRunHas ends the sentence "3 runs follow, each with".
	ScenarioNoun, EachRunHas string
	// Ignorable are the names that --ignore takes, beside the verdict's rules.
	Ignorable []string
	// Acceptable are the names that an entry under accept can have as its finding.
	Acceptable []string
	// Narrowed says that the options leave out some runs.
	Narrowed bool
	// InterceptsService says that the command's requests to a service are in the journal too.
	InterceptsService bool

	// Outcomes are all that its runs can have, worst first. Good is that of a run in which all went well.
	Outcomes []OutcomeRow
	Good     Outcome
	// BlocksPass reports whether a run that did not fail still makes the result inconclusive.
	BlocksPass func(*Run) bool
	// NeedsGoodRun makes the result inconclusive unless some run is Good.
	NeedsGoodRun bool
	// JSON returns the value that --json writes.
	JSON func(*Report) any
}

// A Scenario is one thing that a method does to a run: a way to go wrong, or an experiment.
type Scenario struct {
	Name  string
	Story string // what happens, as a clause
}

// An Outcome is a run in one word. It is empty for a run that was not made.
type Outcome string

// The outcomes that any method may use.
const (
	Inconclusive Outcome = "inconclusive"
	// Unsafe is for a run that broke a rule of the verdict, or did work twice.
	Unsafe Outcome = "unsafe"
	// NotTested is for a run that never made the request that it was meant for.
	NotTested Outcome = "not tested"
	// Accepted is for a run whose problems the config file all accepts.
	Accepted Outcome = "accepted"
)

// An OutcomeRow says how reports show an outcome.
type OutcomeRow struct {
	Outcome Outcome
	// Sign is one character, for a grid that is too wide for words.
	Sign string
	// HidesOutput leaves the command's output out, since the requests tell the whole story.
	HidesOutput bool
}

// Rank is 0 for the worst outcome. It is highest for one that the method does not have, such as the empty one.
func (p *Profile) Rank(outcome Outcome) int {
	rank := slices.IndexFunc(p.Outcomes, func(row OutcomeRow) bool { return row.Outcome == outcome })
	if rank < 0 {
		return len(p.Outcomes)
	}
	return rank
}

// Row returns the outcome's row, and whether the method has that outcome.
func (p *Profile) Row(outcome Outcome) (OutcomeRow, bool) {
	rank := p.Rank(outcome)
	if rank == len(p.Outcomes) {
		return OutcomeRow{}, false
	}
	return p.Outcomes[rank], true
}

// ScenarioNames returns the names of the Scenarios.
func (p *Profile) ScenarioNames() (names []string) {
	for _, scenario := range p.Scenarios {
		names = append(names, scenario.Name)
	}
	return names
}
