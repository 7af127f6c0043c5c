package check

import (
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file keeps a duplicate that the user accepts from hiding other damage. A run tells of one operation's
// duplicates only, and of no loss beside them.

// lookPastAccepted sets aside what the user accepts. If that is all of an unsafe run's problems, it looks for more.
func (b *Baseline) lookPastAccepted(trial *Trial, faulted []*journal.Entry, o *Options) {
	b.markUnseen(trial)
	o.SetAsideAccepted(&trial.Run)
	if len(trial.Accepted) == 0 || trial.Accepted[0].Outcome != Unsafe {
		return
	}
	c := censusOf(&trial.Observed)
	for len(trial.Problems) == 0 {
		extra := b.surplusOf(trial, c, len(faulted) > 0)
		if len(extra) == 0 {
			trial.Problems = b.otherDamage(trial, c, faulted, o)
			o.SetAsideAccepted(&trial.Run)
			return
		}
		trial.Problems = withCost(nil, trial, faulted, extra)
		o.SetAsideAccepted(&trial.Run)
	}
}

// acceptsDuplicatesOf reports whether the cost of the operation's duplicates is among the run's accepted problems.
func (t *Trial) acceptsDuplicatesOf(operation string) bool {
	return slices.ContainsFunc(t.Accepted, func(p run.AcceptedProblem) bool { return p.Operation == operation && p.Cost != "" })
}

// otherDamage returns what the observer shows and no accepted duplicate explains, or else work that was not done.
func (b *Baseline) otherDamage(trial *Trial, c *census, faulted []*journal.Entry, o *Options) []run.Problem {
	observed := trial.observerFinding()
	explains := func(p run.AcceptedProblem) bool {
		return p.Rule == observed.Rule || p.Cost != "" && b.evidence.Sees(p.Operation)
	}
	if observed != nil && !slices.ContainsFunc(trial.Accepted, explains) {
		problems := run.RuleProblems([]verdict.Finding{*observed}, Unsafe)
		problems[0].Cost = observed.Cost
		problems[0].AcceptedAs = []string{observed.Rule}
		return problems
	}
	if len(faulted) == 0 || !trial.Finished() || trial.ServiceDied() {
		return nil
	}
	lost := b.countedLoss(trial, c)
	switch {
	case lost == nil, lost.kind == leftBehind: // as the duplicate itself is
		return nil
	case trial.scenario.lasts() && b.ranOutOfAttempts(trial, faulted, o):
		return nil
	case b.worksLate && !b.answered.isReachedBy(trial.Entries):
		return []run.Problem{mayBeLate(faulted, lost, o)}
	}
	return []run.Problem{lostWrite(trial, faulted, lost)}
}

// markUnseen is for a surplus in a state that the operation's writes do not move, such as a second order after a
// mail was lost. To accept that operation's duplicates is not to accept this.
func (b *Baseline) markUnseen(trial *Trial) {
	observed := trial.observerFinding()
	for i, p := range trial.Problems {
		if observed != nil && p.Rule == observed.Rule && p.Outcome == Unsafe && !b.evidence.Sees(p.Operation) {
			trial.Problems[i].AcceptedAs = []string{p.Rule}
		}
	}
}
