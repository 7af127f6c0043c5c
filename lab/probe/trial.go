package probe

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/proxy"
	"github.com/onceplane/onceplane/lab/run"
)

// A trial is one execution of the command. It watches the command's writes, and takes over when its cell's write comes.
type trial struct {
	*Probe
	*cell     // nil in a clean run
	number    int64
	ctx       context.Context
	workspace *run.Workspace
	turn      *sync.RWMutex
	observed  run.Observed

	mu      sync.Mutex
	counts  map[string]int    // the command's writes, by operation
	newKeys map[string]string // what stands in for each key that an earlier run has used
	events  []*event          // each once
	pending []*write          // those that it has yet to take over, in order
	busy    sync.WaitGroup

	// The rest belongs to the goroutine that has the turn.
	taken    *proxy.Write
	own      request // the command's
	reply    *answer // what the command is to get
	replied  bool    // it has had a response already
	earlier  *answer // to the subject, if the experiment is on a later write
	heldBack *proxy.Write

	round       int
	sent        map[int64]string // how each of the probe's requests came to be sent, by seq
	sentInRound int
	wrote       bool // it has sent a write
	controls    map[request]*answer
	// wholeRun opens before the command starts, and restOfRun when the experiment is over.
	wholeRun, restOfRun *window
	// isSettled says that it has waited for the work of all that it has sent.
	isSettled bool

	// afterCommand, if it is set, ends an experiment once the command has exited.
	afterCommand func() *finding
	made         bool
	found        *finding
	err          error // of the observer or the service
}

func (p *Probe) newTrial(ctx context.Context, c *cell) *trial {
	return &trial{
		Probe:    p,
		cell:     c,
		number:   p.trials.Add(1),
		ctx:      ctx,
		turn:     &p.upstreamTurn,
		counts:   map[string]int{},
		newKeys:  map[string]string{},
		sent:     map[int64]string{},
		controls: map[request]*answer{},
	}
}

// makeTrial runs the command for a cell.
func (p *Probe) makeTrial(ctx context.Context, c *cell, round int) (*trial, error) {
	t := p.newTrial(ctx, c)
	t.round = round
	t.pending = []*write{c.subject}
	if c.experiment.partner != nil {
		t.pending = append(t.pending, c.experiment.partner(c.subject))
	}
	longestExperiment := 3*p.options.Patience + time.Duration(p.options.Rounds)*(p.settleTime()+longestWeakTag)
	return t, p.runner.InWorkspace(ctx, p.runner.Timeout(c.run, longestExperiment), func(w *run.Workspace) error {
		w.EnlargeJournal()
		if err := t.attach(w); err != nil {
			return err
		}
		t.openWholeRun()
		done, err := w.Execute(ctx, w.UntilOverflow)
		t.keep(done)
		t.observed.Evidence = p.baseline.OfCopies(done.Entries)
		if t.observed.ServiceDied() {
			return nil // which explains why the proxy or the observer could not reach it
		}
		return cmp.Or(t.err, err)
	})
}

// openWholeRun hands the window over through the lock that each write takes on arrival.
func (t *trial) openWholeRun() {
	opened := t.openWindow()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wholeRun = opened
}

// attach puts the trial between the command and the server.
func (t *trial) attach(w *run.Workspace) error {
	t.workspace = w
	w.Settle = t.finish
	if t.hasService() {
		t.turn = new(sync.RWMutex) // no other run has this server
		return w.InterceptService(t.intercept)
	}
	w.Sandbox.(interface{ Intercept(func(*proxy.Write)) }).Intercept(t.intercept)
	return nil
}

// fail keeps the first error, which ends the probe.
func (t *trial) fail(err error) { t.err = cmp.Or(t.err, err) }

// finish waits for an experiment that has outlasted the command, and lets no other begin.
func (t *trial) finish() {
	t.mu.Lock()
	t.pending = nil
	t.mu.Unlock()
	t.busy.Wait()
	if t.cell != nil {
		t.awaitRestOfRun()
	}
	if t.afterCommand == nil {
		return
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	found := t.afterCommand()
	if found != nil {
		t.found = found
	}
}

// keep notes the execution, and the ids that it has used up.
func (t *trial) keep(done run.Execution) {
	t.observed.Execution = done
	t.hideOtherUser(done.Entries)
	for i := range done.Entries {
		e := &done.Entries[i]
		t.usedIDs.Store(returnedID{e.Operation.ID, e.ReturnedID}, true)
	}
}

// result returns nil if the promise held.
func (t *trial) result() *finding {
	exit := t.observed.Exit
	switch {
	case t.observed.Missed != "":
		return tooMany.because("The journal of a run holds 64 MiB. The command passed that limit, and was stopped.")
	case t.observed.ServiceDied():
		return &finding{run.ServiceDied(&run.Run{Operation: t.run.Operation, Observed: t.observed})}
	case t.made:
		return t.found
	case exit.TimedOut:
		return timedOut.because("The command had not come to the write after %s, and was stopped.", run.Round(exit.Duration))
	}
	missing := t.subject
	if t.taken != nil {
		missing = t.experiment.partner(t.subject)
	}
	return neverCame.because("This time the command exited %d without %s.", exit.ExitCode, missing.Operation.ID)
}
