// Package check is the runner behind `onceplane check`. It runs a command against a [Target] with nothing going
// wrong, to learn which requests it makes. Then it runs it once more for each request and each way in which that
// can go wrong, and judges every run against the clean one. `onceplane probe` uses the same runner and report
// through another [Method].
//
// It prints nothing: package render does. It knows no API: package emulated is the target for our own, and
// package proxied for the user's.
package check

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// cleanTimeout limits a clean run when --timeout does not.
const cleanTimeout = 5 * time.Minute

// Progress hears of a check as it goes. With several jobs, Running and Ran are called concurrently.
type Progress interface {
	// Planned is called once the clean run is judged, if runs follow.
	Planned(*Report)
	Running(*Run)
	Ran(*Run)
}

// A Method is what a command does with the runner: `check` arms faults, and `probe` makes experiments.
type Method interface {
	// Plan makes the clean runs, and fills in the report's Clean and Runs.
	Plan(context.Context, *Runner, *Report) error
	// Make makes one of those runs, and fills in its outcome. With several jobs it is called concurrently.
	Make(context.Context, *Runner, *Run) error
	// Untested says what the runs do not cover.
	Untested(*Report) []string
}

// Check checks the command under the target's faults. See [Conduct].
func Check(ctx context.Context, options Options, target Target, progress Progress) (*Report, error) {
	return Conduct(ctx, options, target, &faulting{offered: target.Faults()}, progress)
}

// Conduct plans and makes the runs of a method. It returns an error if it could not begin; whatever stops it later
// is the report's Obstacle. When it returns, the command has ended.
func Conduct(ctx context.Context, options Options, target Target, method Method, progress Progress) (*Report, error) {
	if err := errors.Join(options.Validate(), options.resolveNames(target.Operations())); err != nil {
		return nil, err
	}
	report := &Report{Options: options, Started: time.Now()}
	if err := report.fill(ctx, &Runner{&report.Options, target, report}, method, progress); ctx.Err() != nil {
		report.Obstacle = "the " + options.Name() + " was interrupted"
	} else if err != nil {
		report.Obstacle = err.Error()
	}
	report.Duration = time.Since(report.Started)
	return report, nil
}

func (r *Report) fill(ctx context.Context, runner *Runner, method Method, progress Progress) error {
	if err := method.Plan(ctx, runner, r); err != nil {
		return err
	}
	progress.Planned(r)
	defer func() { r.Untested = method.Untested(r) }()

	for _, run := range r.Runs {
		run.over = make(chan struct{})
	}
	var failed atomic.Bool
	failed.Store(r.Clean.Fails)
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(r.Options.Jobs)
	for _, run := range r.Runs {
		jobs.Go(func() error {
			defer close(run.over)
			if ctx.Err() != nil || r.Options.FailFast && failed.Load() {
				return nil
			}
			progress.Running(run)
			if err := method.Make(ctx, runner, run); err != nil {
				return err
			}
			if run.Fails {
				failed.Store(true)
			}
			run.dropRoutineEntries()
			progress.Ran(run)
			return nil
		})
	}
	return jobs.Wait()
}

// Wait returns once the run is judged or given up. Only a run that is later in the plan may call it.
func (run *Run) Wait() { <-run.over }

// timeout is the limit of each execution in a run.
func (r *Report) timeout(run *Run) time.Duration {
	const slowestPoller = 30 // an operation of one second may cost a client a whole interval between two polls
	return cmp.Or(r.Options.Timeout, 5*r.Clean.Exit.Duration+time.Minute+slowestPoller*run.wait)
}
