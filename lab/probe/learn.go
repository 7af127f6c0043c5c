package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/run"
)

// This file has the clean runs.

// makeCleanRuns learns the command's writes from one run, and what differs from run to run from a second.
func (p *Probe) makeCleanRuns(ctx context.Context) error {
	first, err := p.makeCleanRun(ctx, false)
	p.report.Clean.Execution = first.observed.Execution
	if err != nil {
		return err
	}
	obstacle := p.runner.JudgeClean(&p.report.Clean)
	if obstacle != nil {
		return errors.New(obstacle.Title)
	}
	p.writes = writesOf(first)
	if len(p.writes) == 0 && p.hasService() {
		return errors.New("no write of the command reached the service. " +
			"Make the command send its requests to ONCEPLANE_SERVICE_URL")
	}
	if !slices.ContainsFunc(p.writes, (*write).promises) {
		return errors.New("no write that the server accepted has an idempotency key, an event's id or a " +
			"precondition, so there is no promise to test. Make the command send one. " +
			"If the key has a name of its own, give that with --key. If the writes are webhooks, add --webhook")
	}

	if p.options.Observe != "" && !slices.ContainsFunc(p.writes, (*write).repeatable) {
		p.options.Observe = ""
		p.report.Notes = append(p.report.Notes, "--observe was not needed, since no write has a key or an event's id.")
	}

	second, err := p.makeCleanRun(ctx, true)
	if err != nil {
		return fmt.Errorf("in the second clean run, %w", err)
	}
	id := repeatedEvent(first, second)
	if id != "" && !p.startsEmpty() {
		return fmt.Errorf("the command sends the event %q in every run, and the probe never replaces an event's id. "+
			"Let the command make new ids, empty the receiver with --setup, or start it as a service", id)
	}
	if len(second.newKeys) > 0 && p.options.Observe != "" && !p.startsEmpty() {
		// The server may have known the first run's keys from an earlier probe, and then did no work.
		if first, err = p.makeCleanRun(ctx, false); err != nil {
			return err
		}
	}
	return p.learnBaseline(&first.observed, &second.observed)
}

// makeCleanRun leaves all writes as they are, but for keys that an earlier run has used. With oneByOne, the observer
// also runs around each.
func (p *Probe) makeCleanRun(ctx context.Context, oneByOne bool) (*trial, error) {
	t := p.newTrial(ctx, nil)
	return t, p.runner.InWorkspace(ctx, p.runner.CleanTimeout(), func(w *run.Workspace) error {
		if err := t.attach(w); err != nil {
			return err
		}
		watch, err := w.Watch(ctx)
		if err != nil {
			return err
		}
		if oneByOne {
			watch.EachWrite(ctx)
		}
		t.afterCommand = t.awaitLateWork
		done, err := w.ExecuteClean(ctx)
		t.keep(done)
		if t.observed.ServiceDied() {
			return nil
		}
		if err == nil && done.Exit.ExitCode == 0 {
			t.observed.Observation, err = watch.End(ctx, done.Entries)
		}
		return err
	})
}

// awaitLateWork lets a service or a receiver end its work before the observer looks.
func (t *trial) awaitLateWork() *finding {
	if t.options.Observe != "" && (len(t.eventsSoFar()) > 0 || t.hasService()) {
		t.workspace.AwaitQuiet(t.ctx, nil)
	}
	return nil
}

func (p *Probe) learnBaseline(first, second *run.Observed) error {
	if second.Exit.ExitCode != 0 || second.Missed != "" || second.ServiceDied() {
		if p.options.Observe != "" {
			return fmt.Errorf("the command exited %d in the second clean run, so --observe has nothing to go by. %s",
				second.Exit.ExitCode, strings.TrimSuffix(sameEveryRun, "."))
		}
		second = first // each experiment says for itself whether its write came again
	}
	p.baseline = evidence.Learn(first.Entries, second.Entries, p.startsEmpty())
	if p.options.Observe == "" {
		return nil
	}
	return run.ObserverError(p.baseline.Observe(*first.Observation, *second.Observation))
}
