package run

import (
	"slices"
	"time"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A Report is all that a method found.
type Report struct {
	Method *Profile
	Clean  Run // has no operation, scenario or outcome
	// Learned is a sentence on what the clean runs showed of the command. It may be empty.
	Learned string
	// Basis ends the sentence "This pass rests on".
	Basis string
	Runs  []*Run // as planned; one that was not made has no outcome
	// Notes follow the result, and keep it from saying more than it should. Each is a sentence or two.
	Notes []string
	// Untested says, a sentence each, what a pass does not cover.
	Untested []string
	// RefusedHosts are those that the command asked the proxy for, and that no API has.
	RefusedHosts []string
	// Obstacle says why the method ended before it had judged the runs. It is empty if nothing stopped it.
	Obstacle string
	Started  time.Time
	Duration time.Duration
	// Executions is how often the command ran, in the clean runs too.
	Executions int
	// OnlyListed says that --list has stopped it, after a plan that could have been carried out.
	OnlyListed bool

	forecast forecast
	// secrets knows those of the command line, and the credentials of the clean runs, which the command line may hold too.
	secrets *secret.Masker
	// givenSecrets says that the command line has any.
	givenSecrets bool
}

// NewReport returns the report of a method that starts now.
func NewReport(method *Profile) *Report {
	secrets := learnSecrets(method)
	report := &Report{Method: method, Started: time.Now(), secrets: secrets, givenSecrets: len(secrets.Known()) > 0}
	report.maskReasons()
	return report
}

// Result is fail if anything failed, and otherwise inconclusive if too little could be judged.
func (r *Report) Result() verdict.Result {
	switch {
	case slices.ContainsFunc(r.EveryRun(), func(run *Run) bool { return run.Fails }):
		return verdict.Fail
	case r.Obstacle != "", r.OnlyListed, len(r.Clean.Problems) > 0, slices.ContainsFunc(r.Runs, r.Method.BlocksPass):
		return verdict.Inconclusive
	case r.Method.NeedsGoodRun && r.Count(r.Method.Good)+r.Count(Accepted) == 0:
		return verdict.Inconclusive
	}
	return verdict.Pass
}

// PassBasis is the Basis of a pass, and empty for any other result.
func (r *Report) PassBasis() string {
	if r.Result() != verdict.Pass {
		return ""
	}
	return r.Basis
}

// Offers returns those of all problems, each once.
func (r *Report) Offers() (offers []Offer) {
	for _, run := range r.EveryRun() {
		for _, problem := range run.Problems {
			for _, offer := range problem.Offers {
				if !slices.Contains(offers, offer) {
					offers = append(offers, offer)
				}
			}
		}
	}
	return offers
}

// EveryRun returns the clean run and then the others.
func (r *Report) EveryRun() []*Run { return append([]*Run{&r.Clean}, r.Runs...) }

// Count is the number of runs with the outcome.
func (r *Report) Count(outcome Outcome) (n int) {
	for _, run := range r.Runs {
		if run.Outcome == outcome {
			n++
		}
	}
	return n
}
