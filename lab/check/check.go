// Package check is `onceplane check`. It runs a command with nothing going wrong, to learn which requests it makes.
// Then it plans a run for each request and each way in which that can go wrong, and judges every run against the
// clean one. The runs of a scenario share an execution of the command where they can. Package run executes the
// command, and keeps the report.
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
	report   *run.Report
	trialOf  map[*run.Run]*Trial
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
	c.report = report
	c.trialOf = map[*run.Run]*Trial{}
	for _, trial := range c.trials {
		report.Runs = append(report.Runs, &trial.Run)
		c.trialOf[&trial.Run] = trial
	}
	c.formBatches()
	return nil
}

// Make implements [run.Method].
func (c *Check) Make(ctx context.Context, runner *run.Runner, r *run.Run) error {
	return c.makeOnce(ctx, runner, c.trialOf[r])
}

// makeOnce returns when all the trials are judged. It makes those that no other call has begun.
func (c *Check) makeOnce(ctx context.Context, runner *run.Runner, trials ...*Trial) error {
	for _, trial := range trials {
		trial.once.Do(func() { trial.err = c.make(ctx, runner, trial) })
		if trial.err != nil {
			return trial.err
		}
	}
	return nil
}

func (c *Check) make(ctx context.Context, runner *run.Runner, trial *Trial) error {
	if err := c.makeOnce(ctx, runner, trial.unlessFailed...); err != nil {
		return err
	}
	if len(trial.unlessFailed) > 0 && !slices.ContainsFunc(trial.unlessFailed, (*Trial).carriedOn) {
		trial.Outcome = run.NotTested
		trial.leftOut = true
		return nil
	}
	if trial.pilot != nil {
		if err := c.makeOnce(ctx, runner, trial.pilot); err != nil {
			return err
		}
	}
	served, err := c.execute(ctx, runner, trial)
	if err != nil {
		return err
	}
	if served.isPlain {
		trial.Outcome = Recovered
		trial.retried = len(trial.Entries) > 1
		return nil
	}
	if trial.neverRetries, err = c.failsBeforeTheWork(ctx, runner, trial); err != nil {
		return err
	}
	if err := c.makeOnce(ctx, runner, trial.against...); err != nil {
		return err
	}
	c.baseline.Judge(trial, &c.options)
	trial.noteOutlasting()
	trial.leaveOut(served.others)
	if c.options.SharesPort() {
		c.keepApart(trial)
	}
	return nil
}

// execute fills in what the trial observed, in a shared execution or else in one of its own.
func (c *Check) execute(ctx context.Context, runner *run.Runner, trial *Trial) (*result, error) {
	served, err := c.shared(ctx, runner, trial)
	if err != nil {
		return nil, err
	}
	if served != nil {
		trial.Observed = served.seen
		trial.OtherFaults = served.otherFaults
		return served, nil
	}
	trial.Observed, err = c.observe(ctx, runner, conditions{
		faults:            trial.faultsAlone(trial.stages()),
		timeout:           runner.Timeout(&trial.Run, 0),
		mayRerun:          func(*run.Observed) bool { return c.baseline.Resumable },
		hurriesOperations: trial.hurriesOperations,
	})
	trial.batch.noteAlone(trial)
	return &result{}, err
}

// Conclude implements [run.Method].
func (c *Check) Conclude(report *run.Report) {
	offerFlags(report)
	report.Untested = c.baseline.untested(c.trials, &c.options, c.offered)
	if report.Count(GaveUp) == 0 {
		return
	}
	note := "The client retried in none of these runs: one bad response ended its work. It did nothing twice."
	if slices.ContainsFunc(c.trials, func(trial *Trial) bool { return trial.retried }) {
		note = "In a run that gave up, the command exited with an error and did nothing twice."
	}
	if c.baseline.worksLate {
		note = "In a run that gave up, work in the background ran out of attempts. It did nothing twice."
	}
	if !c.options.Strict {
		note += " --strict makes giving up a failure, and shows the requests."
	}
	report.Notes = append(report.Notes, note)
}
