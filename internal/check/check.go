// Package check is the runner behind `onceplane check`. It runs a command once against an emulator of its
// own to learn which writes it makes, then once more for each write and each way in which that can go wrong,
// and judges every run against the first. It prints nothing: package render does. It may import the root
// package and anything below it.
package check

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// cleanTimeout limits the clean run when --timeout does not.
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
func Check(ctx context.Context, options Options, progress Progress) (*Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	report := &Report{Options: options, Started: time.Now()}
	emulator, err := newEmulator(&report.Options)
	if err != nil {
		return nil, err
	}
	defer emulator.close()

	if err := report.fill(ctx, emulator, progress); ctx.Err() != nil {
		report.Obstacle = "the check was interrupted"
	} else if err != nil {
		report.Obstacle = err.Error()
	}
	report.Duration = time.Since(report.Started)
	return report, nil
}

func (r *Report) fill(ctx context.Context, emulator *emulator, progress Progress) (err error) {
	o := &r.Options
	if r.Clean.Observed, err = emulator.observe(ctx, &r.Clean, cmp.Or(o.Timeout, cleanTimeout)); err != nil {
		return err
	}
	if !judgeClean(&r.Clean) {
		return errors.New(r.Clean.Problems[len(r.Clean.Problems)-1].Title)
	}
	if r.Runs, err = Plan(r.Clean.Entries, o); err != nil {
		return err
	}
	progress.Planned(r)

	timeout := cmp.Or(o.Timeout, 5*r.Clean.Exit.Duration+time.Minute)
	var failed atomic.Bool
	failed.Store(r.Clean.Fails)
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(o.Jobs)
	for i := range r.Runs {
		run := &r.Runs[i]
		jobs.Go(func() (err error) {
			if ctx.Err() != nil || o.FailFast && failed.Load() {
				return nil
			}
			progress.Running(run)
			if run.Observed, err = emulator.observe(ctx, run, timeout); err != nil {
				return err
			}
			if Judge(run, &r.Clean, o.Strict); run.Fails {
				failed.Store(true)
			}
			progress.Ran(run)
			return nil
		})
	}
	return jobs.Wait()
}
