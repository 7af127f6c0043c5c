// Package probe is `onceplane probe`, which tests whether a server keeps the promises of its idempotency keys, its
// webhook ids and its ETags. Package run executes the command, and keeps the report.
//
// A probe first learns the command's writes from clean runs (learn.go), and what each does when it comes alone
// (measure.go). A cell pairs a write with an experiment that fits it (plan.go, experiment.go). For each cell a trial
// runs the command again, takes that write out of the command's hands (intercept.go), and repeats or alters it
// (send.go). It watches the server meanwhile (window.go), and asks package evidence how often the write ran
// (count.go). Each experiment has a file of its own. flaws.go and doubts.go have the words of the findings.
//
// A false accusation is worse than a miss: what the evidence leaves open is settled by a further request, or else
// is inconclusive.
package probe

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/run"
)

// A Probe is the [run.Method] that makes experiments.
type Probe struct {
	options   Options
	otherUser http.Header

	// Plan sets these.
	runner   *run.Runner
	report   *run.Report
	baseline *evidence.Baseline
	writes   []*write
	cells    map[*run.Run]*cell
	unmet    []unmetNeed
	// worksLate says that the server was seen to go on working after a response.
	worksLate bool

	// upstreamTurn lets an experiment have the upstream to itself, whatever else the commands of all jobs write.
	upstreamTurn sync.RWMutex
	// trials counts them.
	trials atomic.Int64
	// keyOwners has the number of the trial that first sent each key, and usedIDs each [returnedID] of the trials that are over.
	keyOwners, usedIDs sync.Map
	// sourceUses has each [sourceUse] on which a write was held to have run once.
	sourceUses sync.Map
	// knowsOtherUser is set once the server has accepted a request of theirs.
	knowsOtherUser atomic.Bool
}

// A returnedID is what a response named. Two operations may each count their ids from 1.
type returnedID struct{ operation, id string }

// New validates the options.
func New(options Options) (_ *Probe, err error) {
	p := &Probe{options: options, cells: map[*run.Run]*cell{}}
	if err := options.validate(); err != nil {
		return nil, err
	}
	p.otherUser, err = parseOtherUser(options.OtherUser)
	if err != nil {
		return nil, err
	}
	if err := p.Profile().Validate(options.Experiments); err != nil {
		return nil, err
	}
	return p, nil
}

// Plan implements [run.Method].
func (p *Probe) Plan(ctx context.Context, runner *run.Runner, report *run.Report) (err error) {
	p.runner = runner
	p.report = report
	if err := p.makeCleanRuns(ctx); err != nil {
		return err
	}
	report.Runs, err = p.plan(ctx)
	report.Learned = p.learned()
	return err
}

// Make implements [run.Method].
func (p *Probe) Make(ctx context.Context, _ *run.Runner, r *run.Run) error {
	c := p.cells[r]
	c.awaitEarlierExperiments()
	obstacle := p.obstacleTo(c)
	if obstacle != nil {
		p.judge(c, obstacle)
		return nil
	}
	t, err := p.makeRounds(ctx, c)
	if err != nil {
		return err
	}
	r.Observed = t.observed
	r.Sent = t.sent
	p.judge(c, t.result())
	return nil
}

// makeRounds returns the trial that decides the cell. There is only one, unless each round of a race needs its own.
func (p *Probe) makeRounds(ctx context.Context, c *cell) (*trial, error) {
	first, err := p.makeTrial(ctx, c, 0)
	if err != nil || first.result() != nil || !c.runsCommandEachRound() {
		return first, err
	}
	for round := 1; round < p.options.Rounds; round++ {
		t, err := p.makeTrial(ctx, c, round)
		if err != nil || t.result().broken() {
			return t, err
		}
		if t.result() != nil {
			break
		}
	}
	return first, nil
}

// judge gives the cell's run the finding's outcome. The finding of a run that held is a warning.
func (p *Probe) judge(c *cell, found *finding) {
	r := c.run
	if found == nil {
		r.Outcome = Held
		return
	}
	if found.Outcome == Held && p.options.Strict {
		found.Outcome = Broken
	}
	found.Message = p.report.Hide(found.Message)
	r.Outcome = found.Outcome
	r.Problems = []run.Problem{found.Problem}
	if r.Outcome == Broken {
		r.Problems[0].AcceptedAs = []string{r.Scenario.Name, string(Broken)}
		p.options.SetAsideAccepted(r)
	}
	r.Excused = r.Outcome == Broken && p.options.Ignores(r.Scenario.Name, r.Operation)
	r.Fails = r.Outcome == Broken && !r.Excused
}
