package check

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// This file executes the command, and says what happened without judging it.

// observeClean runs the command with no fault. The second clean run also learns which writes the observer sees, and
// then runs the command again in the same workspace, to learn whether it is resumable.
func (c *Check) observeClean(
	ctx context.Context, runner *run.Runner, second bool,
) (seen, again run.Observed, err error) {
	err = runner.InWorkspace(ctx, runner.CleanTimeout(), func(w *run.Workspace) (err error) {
		watch, err := w.Watch(ctx)
		if err != nil {
			return err
		}
		if second {
			watch.EachWrite(ctx)
		}
		c.awaitLateWork(ctx, w, nil)
		if seen.Execution, err = w.ExecuteClean(ctx); err != nil {
			return err
		}
		seen.Contract, seen.UnknownRoutes = w.Conformance(&seen.Execution)
		if seen.Remains, err = w.Remains(); err != nil {
			return err
		}
		if seen.Exit.ExitCode != 0 || seen.ServiceDied() {
			return nil
		}
		if seen.Observation, err = watch.End(ctx, seen.Entries); err != nil || !second {
			return err
		}
		// A plain script may wait for ever among the resources of its first run.
		w.Timeout = cmp.Or(c.options.Timeout, 5*seen.Exit.Duration+10*time.Second)
		c.awaitLateWork(ctx, w, answeredIn(seen.Entries).isReachedBy)
		if watch, err = w.Watch(ctx); err != nil {
			return err
		}
		if again.Execution, err = w.Execute(ctx, w.UntilOverflow); err != nil || again.ServiceDied() {
			return err
		}
		again.Observation, err = watch.End(ctx, again.Entries)
		return err
	})
	return seen, again, err
}

// awaitLateWork makes each execution last until isDone holds or all is quiet, if work may outlive the command.
func (c *Check) awaitLateWork(ctx context.Context, w *run.Workspace, isDone func([]journal.Entry) bool) {
	if c.options.MayWorkLate() {
		w.Settle = func() { w.AwaitQuiet(ctx, isDone) }
	}
}

// conditions are those of one execution under faults.
type conditions struct {
	faults  []fault.Spec
	timeout time.Duration
	// mayRerun, if set, says whether a command that has failed is run again, as its user would.
	mayRerun          func(*run.Observed) bool
	hurriesOperations bool
}

// observe runs the command under the conditions, and examines what it did.
func (c *Check) observe(ctx context.Context, runner *run.Runner, under conditions) (seen run.Observed, err error) {
	err = runner.InWorkspace(ctx, under.timeout, func(w *run.Workspace) error {
		w.EnlargeJournal()
		watch, err := w.Watch(ctx)
		if err != nil {
			return err
		}
		if under.faults[0].Kind != fault.Crash {
			c.awaitLateWork(ctx, w, c.baseline.answered.isReachedBy)
		}
		if seen, err = executeUnder(ctx, w, under); err != nil {
			return err
		}
		return c.examine(ctx, runner, watch, &seen)
	})
	return seen, err
}

// examine runs the observer. If that falls short although every request has been answered, a service may still be
// about to save its results. It is then given until --settle is over.
func (c *Check) examine(ctx context.Context, runner *run.Runner, watch *run.Watch, seen *run.Observed) (err error) {
	const pause = 100 * time.Millisecond
	if seen.ServiceDied() { // which the observer may need
		watch = nil
	}
	mayCatchUp := c.options.MayWorkLate() && c.baseline.answered.isReachedBy(seen.Entries)
	for until := time.Now().Add(c.options.SettleTime()); ; time.Sleep(pause) {
		if seen.Observation, err = watch.End(ctx, seen.Entries); err != nil {
			return err
		}
		if err := runner.Compare(seen, c.baseline.evidence); err != nil {
			return err
		}
		differences := seen.Evidence.Differences()
		if !mayCatchUp || len(differences) == 0 || differences[0].Surplus || time.Now().After(until) {
			return nil
		}
	}
}

func executeUnder(ctx context.Context, w *run.Workspace, under conditions) (seen run.Observed, err error) {
	killWhen, err := arm(w, under.faults)
	if err != nil {
		return seen, err
	}
	var hurrying sync.WaitGroup
	running, stop := context.WithCancel(ctx)
	if under.hurriesOperations {
		hurrying.Go(func() { hurryOperations(running, w) })
	}
	seen.Execution, err = w.Execute(ctx, killWhen)
	stop()
	hurrying.Wait()
	if err != nil {
		return seen, err
	}
	if seen.Remains, err = w.Remains(); err != nil {
		return seen, err
	}
	if seen.Exit.ExitCode == 0 || seen.Exit.TimedOut || seen.ServiceDied() || under.mayRerun == nil || !under.mayRerun(&seen) {
		return seen, nil
	}
	again, err := w.Execute(ctx, nil)
	if err != nil {
		return seen, err
	}
	seen.AddRerun(again)
	seen.Remains, err = w.Remains()
	return seen, err
}

// arm arms the faults. If one is a crash, it returns the trigger that kills the command.
func arm(w *run.Workspace, faults []fault.Spec) (killWhen run.Trigger, _ error) {
	w.Wire().Faults.LiftLimit()
	for _, spec := range faults {
		armed, err := w.Arm(spec)
		if err != nil {
			return nil, err
		}
		if spec.Kind == fault.Crash {
			killWhen = func(ctx context.Context) bool {
				_, err := w.Wire().Faults.Await(ctx, armed.ID, 1)
				return err == nil
			}
		}
	}
	return killWhen, nil
}

// failsBeforeTheWork tells a delete's retry from a clean-up that happens to delete the same resource. It repeats the
// trial with a fault that looks the same to the client, but does no work, so that a retry gets no 404.
func (c *Check) failsBeforeTheWork(ctx context.Context, runner *run.Runner, trial *Trial) (bool, error) {
	deleted, refused := ownDeleteRefused(trial.LeadingToExit())
	if refused == nil || trial.Exit.ExitCode == 0 || trial.scenario.kills() || trial.scenario.lasts() {
		return false, nil
	}
	spec := fault.Spec{Kind: fault.DropBefore}
	if deleted.SentStatus >= http.StatusInternalServerError {
		spec.Kind = fault.Reject
		spec.Status = deleted.SentStatus
	}
	seen, err := c.observe(ctx, runner, conditions{faults: trial.faultsAlone([]fault.Spec{spec}), timeout: runner.Timeout(&trial.Run, 0)})
	return seen.Exit.ExitCode != 0, err
}
