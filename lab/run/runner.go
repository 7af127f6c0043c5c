// Package run is what `onceplane check` and `onceplane probe` share. It executes a command against a [Target], each
// time in a fresh [Workspace], conducts the runs that a [Method] plans, and keeps what they found in a [Report].
//
// It knows no method and no API, and it prints nothing: package report does. Package proxied is the target for a
// server of the user's, and package emulated for the emulator and the mock.
package run

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onceplane/onceplane/lab/forward"
)

// Progress hears of the runs as they go. With several jobs, Running and Ran are called concurrently.
type Progress interface {
	// Planned is called once the clean run is judged, if runs follow.
	Planned(*Report)
	Running(*Run)
	Ran(*Run)
}

// A Runner conducts the runs of one method against one target.
type Runner struct {
	method  Method
	target  Target
	options *Options
	report  *Report
	// worksLate says that work went on after a 202 in a clean run. It stays as it is once knowsServer is set.
	worksLate, knowsServer bool

	executions atomic.Int64

	lastPort        atomic.Int64 // counts through the ports for services
	serviceWasReady atomic.Bool

	mu    sync.Mutex
	notes []string
	// contacts are those of the latest run's [userapi.HostLog].
	contacts map[string]forward.Contact
}

// note adds a sentence to the report, once.
func (r *Runner) note(sentence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.notes, sentence) {
		r.notes = append(r.notes, sentence)
	}
}

// NewRunner holds the options against the target. It runs nothing.
func NewRunner(method Method, target Target) (*Runner, error) {
	profile := method.Profile()
	if err := profile.resolveNames(target.Operations()); err != nil {
		return nil, err
	}
	return &Runner{method: method, target: target, options: profile.Options, report: NewReport(profile)}, nil
}

// Target is what the command runs against.
func (r *Runner) Target() Target { return r.target }

// Conduct plans and makes the runs. Whatever stops it is the report's Obstacle. When it returns, the command has ended.
func (r *Runner) Conduct(ctx context.Context, progress Progress) *Report {
	report := r.report
	err := r.method.Plan(ctx, r, report)
	showFailedStart(err, &report.Clean, "")
	for _, run := range report.Runs {
		run.API = r.options.APIOf(run.Operation)
	}
	report.OnlyListed = err == nil && r.options.List
	if err == nil && !report.OnlyListed {
		progress.Planned(report)
		err = r.makeRuns(ctx, progress)
		r.method.Conclude(report)
	}
	report.Notes = append(report.Notes, r.notes...)
	if len(report.RefusedHosts) > 0 {
		report.Notes = append(report.Notes, report.RefusedNote())
	}
	switch {
	case ctx.Err() != nil:
		report.Obstacle = "the " + report.Method.Name + " was interrupted"
	case err != nil:
		report.Obstacle = report.Hide(err.Error())
	}
	report.Executions = int(r.executions.Load())
	report.Duration = time.Since(report.Started)
	return report
}

func (r *Runner) makeRuns(ctx context.Context, progress Progress) error {
	for _, run := range r.report.Runs {
		run.over = make(chan struct{})
	}
	var failed atomic.Bool
	failed.Store(r.report.Clean.Fails)
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(r.options.Jobs)
	for _, run := range r.inOrderOfStart() {
		jobs.Go(func() error {
			defer close(run.over)
			if ctx.Err() != nil || r.options.FailFast && failed.Load() {
				return nil
			}
			progress.Running(run)
			if err := r.method.Make(ctx, r, run); err != nil {
				showFailedStart(err, run, Inconclusive)
				return err
			}
			if run.Fails {
				failed.Store(true)
			}
			run.shrink()
			progress.Ran(run)
			return nil
		})
	}
	return jobs.Wait()
}

// inOrderOfStart keeps a job from only waiting for another's execution, while some have yet to begin.
func (r *Runner) inOrderOfStart() []*Run {
	if r.options.Jobs == 1 {
		return r.report.Runs
	}
	var leading, sharing []*Run
	for _, run := range r.report.Runs {
		if r.report.Sharing(run) > 0 {
			leading = append(leading, run)
		} else {
			sharing = append(sharing, run)
		}
	}
	return slices.Concat(leading, sharing)
}

// CleanTimeout is the limit of each execution in a clean run.
func (r *Runner) CleanTimeout() time.Duration { return cmp.Or(r.options.Timeout, 5*time.Minute) }

// Timeout is the limit of each execution in a later run. The method may allow it some extra time.
func (r *Runner) Timeout(run *Run, extra time.Duration) time.Duration {
	const slowestPoller = 30 // an operation of one second may cost a client a whole interval between two polls
	usual := 5*r.report.Clean.Exit.Duration + time.Minute + slowestPoller*run.Delay
	return cmp.Or(r.options.Timeout, usual+extra)
}
