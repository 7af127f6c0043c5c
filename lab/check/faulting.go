package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/onceplane/onceplane/lab/fault"
)

// faulting is the [Method] of `onceplane check`.
type faulting struct {
	offered  []fault.Row
	baseline *Baseline
}

func (f *faulting) Plan(ctx context.Context, runner *Runner, r *Report) (err error) {
	if f.baseline, err = r.runClean(ctx, runner); err != nil {
		return err
	}
	r.Runs, err = f.baseline.Plan(&r.Options, f.offered)
	return err
}

func (f *faulting) Make(ctx context.Context, runner *Runner, run *Run) (err error) {
	timeout := runner.report.timeout(run)
	if run.Observed, err = runner.observe(ctx, run, f.baseline.Resumable, timeout); err != nil {
		return err
	}
	if err := runner.control(ctx, run, timeout); err != nil {
		return err
	}
	for _, other := range run.against {
		other.Wait()
	}
	f.baseline.Judge(run, runner.options)
	return nil
}

func (f *faulting) Untested(r *Report) []string { return f.baseline.untested(r, f.offered) }

// runClean makes the two clean runs and the rerun. The report shows the clean run that has more to say.
func (r *Report) runClean(ctx context.Context, runner *Runner) (*Baseline, error) {
	timeout := cmp.Or(r.Options.Timeout, cleanTimeout)
	var first, second Run
	var err error
	if first.Observed, _, err = runner.observeClean(ctx, timeout, false); err != nil {
		return nil, err
	}
	usable := judgeClean(&first)
	if r.Clean = first; !usable {
		r.Options.forUserAPI(&first.Problems[len(first.Problems)-1], false)
		return nil, errors.New(first.Problems[len(first.Problems)-1].Title)
	}

	var resumable bool
	if second.Observed, resumable, err = runner.observeClean(ctx, timeout, true); err != nil {
		return nil, fmt.Errorf("in the second clean run, %w", err)
	}
	if !judgeClean(&second) {
		obstacle := &second.Problems[len(second.Problems)-1]
		*obstacle = differsWhenRepeated(*obstacle)
		r.Options.forUserAPI(obstacle, true)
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
