package check

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/run"
)

// A batch is trials of one scenario, which share executions of the command for as long as that leaves no doubt.
type batch struct {
	mu sync.Mutex
	// groups have the trials that no execution has served yet. Each group is to get one.
	groups [][]*Trial
	// results are for the trials that a shared execution has served.
	results map[*Trial]*result

	// limit is the most faults that the command is expected to survive, or 0 if that is not known.
	limit int
	// lastStraw is the trial at which a shared execution failed, and survived counts the faults before it. If the
	// command recovers from that fault alone, it has a budget of retries or a deadline.
	lastStraw *Trial
	survived  int
}

// A result is what an execution showed of one trial.
type result struct {
	seen run.Observed
	// isPlain says that the command recovered, and that there is nothing to judge.
	isPlain bool
	// others are the seqs of the requests that the execution's other faults hit, and otherFaults counts those faults.
	others      map[int64]bool
	otherFaults int
}

// formBatches lets the trials of each scenario share an execution.
func (c *Check) formBatches() {
	// Where runs share a port, each late request has to be traced to one run.
	if c.options.OneByOne || c.options.SharesPort() {
		return
	}
	type kind struct {
		scenario string
		pilot    *Trial
	}
	alike := map[kind][]*Trial{}
	for _, t := range c.trials {
		if !t.scenario.runsAlone() && !t.isPilot && !t.followsReplay() {
			k := kind{t.Scenario.Name, t.pilot}
			alike[k] = append(alike[k], t)
		}
	}
	for _, trials := range alike {
		for part := range slices.Chunk(trials, c.batchSize(&trials[0].scenario, len(trials))) {
			b := &batch{results: map[*Trial]*result{}}
			for _, t := range part {
				t.batch = b
			}
			c.queue(b, part)
		}
	}
}

// followsReplay reports whether the clean run sent a key twice at the trial's call site, by the time of its request. If
// a fault had hit the first, the second would pass for its retry, and every later fault would miss its request by one.
func (t *Trial) followsReplay() bool {
	isSent := map[string]bool{}
	for _, r := range t.usage.requests[:t.request.occurrence] {
		if r.site != t.request.site || !r.HasKey() {
			continue
		}
		if isSent[r.Key] {
			return true
		}
		isSent[r.Key] = true
	}
	return false
}

// batchSize keeps the waits of one execution within --timeout, and lets several jobs wait at once.
func (c *Check) batchSize(s *Scenario, trials int) int {
	const backoff = 250 * time.Millisecond // a guess at a client's wait before a retry
	size := trials
	if s.wait > 0 {
		size = (trials + c.options.Jobs - 1) / c.options.Jobs
	}
	if c.options.Timeout > 0 {
		spare := c.options.Timeout/2 - c.baseline.clean.Exit.Duration
		size = min(size, int(spare/max(s.wait, backoff)))
	}
	return max(1, size)
}

// queue adds the groups that are not empty. The trials of each must be in the order of the plan.
func (c *Check) queue(b *batch, groups ...[]*Trial) {
	for _, group := range groups {
		if len(group) == 0 {
			continue
		}
		b.groups = append(b.groups, group)
		runs := make([]*run.Run, len(group))
		for i, t := range group {
			runs[i] = &t.Run
		}
		c.report.Share(runs)
	}
}

// shared makes executions until one has served the trial. It returns nil if the trial has to be made alone.
func (c *Check) shared(ctx context.Context, runner *run.Runner, trial *Trial) (*result, error) {
	b := trial.batch
	if b == nil {
		return nil, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.results[trial] == nil {
		group := b.take(trial)
		switch {
		case len(group) < 2:
			return nil, nil
		case slices.ContainsFunc(group, (*Trial).isLikelyToFail):
			c.queueLikelyFailuresAlone(b, group)
			continue
		case b.limit > 0 && len(group) > b.limit:
			c.queue(b, slices.Collect(slices.Chunk(group, b.limit))...)
			continue
		}
		if err := c.executeTogether(ctx, runner, b, group); err != nil {
			return nil, err
		}
	}
	served := b.results[trial]
	delete(b.results, trial)
	return served, nil
}

// isLikelyToFail reports whether the command has failed on the trial's request under a scenario of the same sort.
func (t *Trial) isLikelyToFail() bool {
	return t.scenario.losesResult() && t.request.failsWhenRepeated.Load()
}

// queueLikelyFailuresAlone saves the shared execution that they would spoil.
func (c *Check) queueLikelyFailuresAlone(b *batch, group []*Trial) {
	var others []*Trial
	for _, trial := range group {
		if trial.isLikelyToFail() {
			c.queue(b, []*Trial{trial})
		} else {
			others = append(others, trial)
		}
	}
	c.queue(b, others)
}

// take removes the trial's group.
func (b *batch) take(trial *Trial) []*Trial {
	i := slices.IndexFunc(b.groups, func(group []*Trial) bool { return slices.Contains(group, trial) })
	if i < 0 { // an error has ended its execution
		return nil
	}
	group := b.groups[i]
	b.groups = slices.Delete(b.groups, i, i+1)
	return group
}

func (c *Check) executeTogether(ctx context.Context, runner *run.Runner, b *batch, group []*Trial) error {
	const backoff = 5 * time.Second // a slow client's wait before a retry
	first := group[0]
	timeout := runner.Timeout(&first.Run, time.Duration(len(group))*(first.Delay+backoff))
	aim := newAim(group)
	seen, err := c.observe(ctx, runner, conditions{
		faults:   aim.faults((*Trial).stages),
		timeout:  timeout,
		mayRerun: func(seen *run.Observed) bool { return c.baseline.Resumable && len(hitsIn(seen, aim)) == 1 },
	})
	if err != nil {
		return err
	}
	x := &sharedExecution{check: c, runner: runner, seen: seen, hits: hitsIn(&seen, aim)}
	sorted, err := x.sort()
	if err != nil {
		return err
	}
	maps.Copy(b.results, sorted.results)
	if sorted.lastStraw != nil {
		b.lastStraw = sorted.lastStraw
		b.survived = len(x.hits) - 1
	}
	c.regroup(b, group, x, sorted)
	return nil
}

// regroup queues the trials that an execution has not served.
func (c *Check) regroup(b *batch, group []*Trial, x *sharedExecution, sorted *sorting) {
	if len(x.hits) > 1 && slices.ContainsFunc(group, (*Trial).isLikelyToFail) { // which explains the failure
		c.queueLikelyFailuresAlone(b, slices.DeleteFunc(slices.Clone(group), func(t *Trial) bool { return sorted.results[t] != nil }))
		return
	}
	var unreached, doubtful []*Trial
	for _, trial := range group {
		switch {
		case sorted.results[trial] != nil: // it is served
		case sorted.alone[trial], len(x.hits) == 0:
			c.queue(b, []*Trial{trial})
		case x.hitOf(trial) == nil:
			unreached = append(unreached, trial)
		default:
			doubtful = append(doubtful, trial)
		}
	}
	c.queue(b, unreached)
	// With a suspect taken out, the others may go well together. If that has failed once, the suspect was only a guess.
	hasSuspect := len(sorted.alone) > 0 && (sorted.lastStraw == nil || !group[0].wasInDoubt)
	for _, trial := range doubtful {
		trial.wasInDoubt = true
	}
	if hasSuspect {
		c.queue(b, doubtful)
	} else {
		c.queue(b, quarters(doubtful)...)
	}
}

// quarters splits trials of which some unknown one has gone wrong. A few are made one by one.
func quarters(trials []*Trial) [][]*Trial {
	const few = 6
	size := 1
	if len(trials) > few {
		size = (len(trials) + 3) / 4
	}
	return slices.Collect(slices.Chunk(trials, size))
}

// noteAlone learns from a trial that has had an execution of its own.
func (b *batch) noteAlone(trial *Trial) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if trial == b.lastStraw && trial.Exit.ExitCode == 0 {
		b.limit = b.survived
	}
}
