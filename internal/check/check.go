// Package check is the runner behind `onceplane check`. It runs a command against a [Target] with nothing going
// wrong, to learn which requests it makes. Then it runs it once more for each request and each way in which that
// can go wrong, and judges every run against the clean one.
//
// It prints nothing: package render does. It knows no API: package emulated is the target for our own, and
// package proxied for the user's.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// Check checks the command. It returns an error if it could not begin; whatever stops it later is the
// report's Obstacle. When it returns, the command has ended.
func Check(ctx context.Context, options Options, target Target, progress Progress) (*Report, error) {
	if err := errors.Join(options.Validate(), options.resolveNames(target.Operations())); err != nil {
		return nil, err
	}
	report := &Report{Options: options, Started: time.Now()}
	if err := report.fill(ctx, &runner{&report.Options, target}, progress); ctx.Err() != nil {
		report.Obstacle = "the check was interrupted"
	} else if err != nil {
		report.Obstacle = err.Error()
	}
	report.Duration = time.Since(report.Started)
	return report, nil
}

func (r *Report) fill(ctx context.Context, runner *runner, progress Progress) error {
	baseline, err := r.runClean(ctx, runner)
	if err != nil {
		return err
	}
	if r.Runs, err = baseline.Plan(&r.Options, runner.target.Faults()); err != nil {
		return err
	}
	progress.Planned(r)
	defer func() { r.Untested = baseline.untested(r, runner.target.Faults()) }()

	judged := map[*Run]chan struct{}{}
	for _, run := range r.Runs {
		judged[run] = make(chan struct{})
	}
	var failed atomic.Bool
	failed.Store(r.Clean.Fails)
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(r.Options.Jobs)
	for _, run := range r.Runs {
		jobs.Go(func() (err error) {
			defer close(judged[run])
			if ctx.Err() != nil || r.Options.FailFast && failed.Load() {
				return nil
			}
			progress.Running(run)
			if run.Observed, err = runner.observe(ctx, run, baseline.Resumable, r.timeout(run)); err != nil {
				return err
			}
			if err := runner.control(ctx, run, r.timeout(run)); err != nil {
				return err
			}
			for _, other := range run.against { // they are earlier in the plan, so each has a job or is over
				<-judged[other]
			}
			if baseline.Judge(run, &r.Options); run.Fails {
				failed.Store(true)
			}
			run.dropRoutineEntries()
			progress.Ran(run)
			return nil
		})
	}
	return jobs.Wait()
}

// timeout is the limit of each execution in a run.
func (r *Report) timeout(run *Run) time.Duration {
	const slowestPoller = 30 // an operation of one second may cost a client a whole interval between two polls
	return cmp.Or(r.Options.Timeout, 5*r.Clean.Exit.Duration+time.Minute+slowestPoller*run.wait)
}

// runClean makes the two clean runs and the rerun. The report shows the clean run that has more to say.
func (r *Report) runClean(ctx context.Context, runner *runner) (*Baseline, error) {
	timeout := cmp.Or(r.Options.Timeout, cleanTimeout)
	var first, second Run
	var err error
	if first.Observed, _, err = runner.observeClean(ctx, timeout, false); err != nil {
		return nil, err
	}
	usable := judgeClean(&first)
	if r.Clean = first; !usable {
		r.Options.forUpstream(&first.Problems[len(first.Problems)-1], false)
		return nil, errors.New(first.Problems[len(first.Problems)-1].Title)
	}

	var resumable bool
	if second.Observed, resumable, err = runner.observeClean(ctx, timeout, true); err != nil {
		return nil, fmt.Errorf("in the second clean run, %w", err)
	}
	if !judgeClean(&second) {
		obstacle := &second.Problems[len(second.Problems)-1]
		*obstacle = differsWhenRepeated(*obstacle)
		r.Options.forUpstream(obstacle, true)
		if !first.Fails {
			r.Clean = second
		}
		return nil, errors.New(obstacle.Title)
	}
	if second.Fails && !first.Fails {
		first, second, r.Clean = second, first, second
	}
	r.Resumable = resumable
	return NewBaseline(&first.Observed, &second.Observed, resumable), nil
}
