// Package probe is `onceplane probe`, which tests whether a server keeps the promises of its idempotency keys and
// ETags. It runs a command through the proxy to get valid requests. Then it runs it once more for each write and
// experiment, and repeats or alters that write itself. Package run executes the command, and keeps the report.
//
// A false accusation is worse than a miss: what the responses leave open is settled by a further request, or else
// is inconclusive.
package probe

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
)

// A Probe is the [run.Method] that makes experiments. Its target must be a proxy's.
type Probe struct {
	options   Options
	otherUser http.Header
	report    *run.Report
	writes    []*write
	subjects  map[*run.Run]*write

	// turn lets an experiment have the upstream to itself, whatever else the commands of all jobs write.
	turn sync.RWMutex
	// keys has the run that first sent each key, and named each [namedID] of the runs that are over.
	keys, named sync.Map
	// knowsOtherUser is set once the server has accepted a request of theirs.
	knowsOtherUser atomic.Bool
	// unlisted has the operations whose collection could not be read.
	unlisted sync.Map
}

// A namedID is what a response named. Two operations may each count their ids from 1.
type namedID struct{ operation, id string }

// An interceptable is the sandbox of a proxy.
type interceptable interface{ Intercept(func(*proxy.Write)) }

// New validates the options.
func New(options Options) (_ *Probe, err error) {
	p := &Probe{options: options, subjects: map[*run.Run]*write{}}
	if err := options.validate(); err != nil {
		return nil, err
	}
	if p.otherUser, err = parseOtherUser(options.OtherUser); err != nil {
		return nil, err
	}
	if err := p.Profile().Validate(options.Experiments); err != nil {
		return nil, err
	}
	return p, nil
}

// Plan implements [run.Method].
func (p *Probe) Plan(ctx context.Context, runner *run.Runner, report *run.Report) error {
	p.report = report
	clean := &report.Clean
	err := runner.InWorkspace(ctx, runner.CleanTimeout(), func(w *run.Workspace) error {
		done, err := w.ExecuteClean(ctx)
		p.record(clean, done)
		return err
	})
	if err != nil {
		return err
	}
	obstacle := runner.JudgeClean(clean)
	if obstacle != nil {
		return errors.New(obstacle.Title)
	}
	p.writes = writesOf(clean.Entries)
	report.Runs, err = p.plan()
	return err
}

// Make implements [run.Method].
func (p *Probe) Make(ctx context.Context, runner *run.Runner, r *run.Run) error {
	t := newTrial(ctx, p, r)
	obstacle := t.obstacle()
	if obstacle != nil {
		p.judge(r, obstacle)
		return nil
	}
	err := runner.InWorkspace(ctx, runner.Timeout(r, 3*p.options.Patience), func(w *run.Workspace) error {
		w.EnlargeJournal()
		w.Sandbox.(interceptable).Intercept(t.intercept)
		w.Settle = t.settle
		done, err := w.Execute(ctx, w.UntilOverflow)
		p.record(r, done)
		return err
	})
	if err != nil {
		return err
	}
	p.judge(r, t.result())
	return nil
}

// record gives a run its execution, and notes the keys and ids that it has used up.
func (p *Probe) record(r *run.Run, done run.Execution) {
	r.Execution = done
	p.hideOtherUser(r.Entries)
	for i := range r.Entries {
		e := &r.Entries[i]
		p.keys.LoadOrStore(e.Key, r)
		p.named.Store(namedID{e.Operation.ID, e.ReturnedID}, true)
	}
}

// judge gives the run the problem's outcome. The problem of a run that held is a warning.
func (p *Probe) judge(r *run.Run, problem *finding) {
	if problem == nil {
		r.Outcome = Held
		return
	}
	if problem.Outcome == Held && p.options.Strict {
		problem.Outcome = Broken
	}
	problem.Message = p.report.Hide(problem.Message)
	r.Outcome = problem.Outcome
	r.Problems = []run.Problem{problem.Problem}
	if r.Outcome == Broken {
		r.Problems[0].AcceptedAs = []string{r.Scenario.Name, string(Broken)}
		p.options.SetAsideAccepted(r)
	}
	r.Excused = r.Outcome == Broken && p.options.Ignores(r.Scenario.Name, r.Operation)
	r.Fails = r.Outcome == Broken && !r.Excused
}
