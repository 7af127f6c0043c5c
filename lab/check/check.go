// Package check is `onceplane check`. It runs a command with nothing going wrong, to learn which requests it makes.
// Then it runs it once more for each request and each way in which that can go wrong, and judges every run against
// the clean one. Package run executes the command, and keeps the report.
package check

import (
	"context"
	"slices"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/run"
)

// A Check is the [run.Method] that arms faults.
type Check struct {
	options  Options
	offered  []fault.Row // by the target
	baseline *Baseline
	trials   []*Trial // one for each of the report's runs
	// unanswered is used only where runs share a port, and so go one at a time.
	unanswered []unansweredWrite
}

// New validates the options.
func New(options Options) (*Check, error) {
	c := &Check{options: options}
	if err := options.validate(); err != nil {
		return nil, err
	}
	if err := c.Profile().Validate(options.Faults); err != nil {
		return nil, err
	}
	return c, nil
}

// Plan implements [run.Method].
func (c *Check) Plan(ctx context.Context, runner *run.Runner, report *run.Report) (err error) {
	c.offered = runner.Target().Faults()
	if c.baseline, err = c.makeCleanRuns(ctx, runner, report); err != nil {
		offerFlags(report)
		return err
	}
	report.Learned = report.Hide(c.baseline.learned(&c.options))
	report.Basis = c.baseline.basis()
	if c.trials, err = c.baseline.Plan(&c.options, c.offered); err != nil {
		return err
	}
	for _, trial := range c.trials {
		report.Runs = append(report.Runs, &trial.Run)
	}
	return nil
}

// Make implements [run.Method].
func (c *Check) Make(ctx context.Context, runner *run.Runner, r *run.Run) (err error) {
	trial := c.trials[slices.IndexFunc(c.trials, func(trial *Trial) bool { return &trial.Run == r })]
	timeout := runner.Timeout(r, 0)
	if trial.Observed, err = c.observe(ctx, runner, trial.faults, c.baseline.Resumable, timeout); err != nil {
		return err
	}
	if trial.neverRetries, err = c.failsBeforeTheWork(ctx, runner, trial, timeout); err != nil {
		return err
	}
	for _, other := range trial.against {
		other.Wait()
	}
	c.baseline.Judge(trial, &c.options)
	if c.options.SharesPort() {
		c.keepApart(trial)
	}
	return nil
}

// Conclude implements [run.Method].
func (c *Check) Conclude(report *run.Report) {
	offerFlags(report)
	report.Untested = c.baseline.untested(c.trials, &c.options, c.offered)
	if report.Count(GaveUp) == 0 {
		return
	}
	note := "The client never retries: one bad response ends its work. It does nothing twice."
	if slices.ContainsFunc(c.trials, func(trial *Trial) bool { return trial.retried }) {
		note = "In a run that gave up, the command exited with an error and did nothing twice."
	}
	if !c.options.Strict {
		note += " --strict makes giving up a failure, and shows the requests."
	}
	report.Notes = append(report.Notes, note)
}
