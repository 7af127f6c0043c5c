package probe

import (
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
)

// A cell is one experiment on one write.
type cell struct {
	experiment *experiment
	subject    *write
	// call is the outgoing write that is to fail. It is nil unless the experiment is made for each.
	call *journal.Entry
	run  *run.Run
}

func (c *cell) runsCommandEachRound() bool {
	return c.experiment.spendsWrite != nil && c.experiment.spendsWrite(c.subject)
}

// earlier returns the cells of the same write that come before it.
func (c *cell) earlier() []*cell { return c.subject.cells[:slices.Index(c.subject.cells, c)] }

// awaitEarlierExperiments comes before the command runs, so that none is waited for while this one has the turn.
func (c *cell) awaitEarlierExperiments() {
	for _, earlier := range c.earlier() {
		earlier.run.Wait()
	}
}

// had reports whether an earlier experiment on the same write had the outcome.
func (c *cell) had(experiment string, outcome run.Outcome) bool {
	return slices.ContainsFunc(c.earlier(), func(earlier *cell) bool {
		return earlier.experiment.name == experiment && earlier.run.Found() == outcome
	})
}

// hasFound reports whether an earlier experiment on the same write has found the flaw.
func (c *cell) hasFound(flaw wording) bool {
	return slices.ContainsFunc(c.earlier(), func(earlier *cell) bool {
		return slices.ContainsFunc(earlier.run.EveryProblem(), func(p run.Problem) bool { return p.Title == flaw.title })
	})
}

// followsReplay reports whether the plan has that experiment before this one, on the same write.
func (c *cell) followsReplay() bool {
	return slices.ContainsFunc(c.earlier(), func(earlier *cell) bool { return earlier.experiment.name == "replay" })
}

// obstacleTo says why the command need not be run for a cell, or returns nil.
func (p *Probe) obstacleTo(c *cell) *finding {
	e := c.experiment
	switch {
	case c.had(e.after, Broken):
		return hiddenByFlaw.because("The experiment %s is broken on this write, "+
			"so this one could only find the same flaw.", e.after)
	case c.subject.Response.Size > proxy.MaxIntercepted:
		return tooLarge.because("The response to %s has more than 8 MiB.", c.run.Operation)
	case e.unless != nil:
		return e.unless(p, c.subject)
	}
	return nil
}

// blocksPass reports whether a run that shows nothing was needed for a pass, and the user has not excused that. It
// was if its experiment is essential, or if the service died in it.
func (p *Probe) blocksPass(r *run.Run) bool {
	c := p.cells[r]
	if c == nil || r.Outcome != run.Inconclusive || p.options.Ignores(c.experiment.name, r.Operation) {
		return false
	}
	return r.ServiceDied() || c.experiment.essential && !c.had(c.experiment.after, Broken)
}
