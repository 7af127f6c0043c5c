package check

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// Most of a check's time goes on waiting. This file shortens the waits of a command that has many writes, once the
// first have shown how it waits. Whatever a flag names gets its whole wait.

const (
	// shortWait is the length of a hang or an outage, for a command that has outlasted a whole one.
	shortWait = 500 * time.Millisecond
	// mostThrottled is how many operations are asked to wait by throttle. The others get a Retry-After of 0.
	mostThrottled = 25
	// wholeOperations is how many take their whole second under slow_operations. Each later one ends once the command has
	// asked about it enoughPolls times.
	wholeOperations = 2
	enoughPolls     = 2
)

func (p *planner) shortenWaits() {
	o := p.options
	if o.Thorough || len(o.Faults) > 0 || len(o.Operations) > 0 || !p.hasManyWrites() {
		return
	}
	p.choosePilots("hang", "hang")
	p.choosePilots("outage", "outage", "drop_then_outage")
	p.spreadThrottling()
	p.keepOneWaitForEachAPI("unavailable") // throttle asks each write to wait
	for _, trial := range p.under("slow_operations") {
		trial.hurriesOperations = true
	}
}

func (b *Baseline) hasManyWrites() bool {
	return count(b.usages, func(u **usage) bool { return (*u).Writes() }) > fewWrites
}

func (p *planner) under(scenarios ...string) []*Trial {
	return slices.DeleteFunc(slices.Clone(p.runs), func(t *Trial) bool { return !slices.Contains(scenarios, t.Scenario.Name) })
}

// choosePilots picks one trial of the scenario for each API. A keyed request is best, since its retries show the most.
func (p *planner) choosePilots(scenario string, followers ...string) {
	pilots := map[string]*Trial{}
	for _, trial := range p.under(scenario) {
		pilot := pilots[trial.usage.API]
		if pilot == nil || !pilot.request.HasKey() && trial.request.HasKey() {
			pilots[trial.usage.API] = trial
		}
	}
	for _, pilot := range pilots {
		pilot.isPilot = true
	}
	for _, trial := range p.under(followers...) {
		if !trial.isPilot {
			trial.pilot = pilots[trial.usage.API]
			trial.Delay = shortWait
		}
	}
}

// noteOutlasting finds out whether the command waited for the end of a hang, or kept trying until that of an outage.
func (t *Trial) noteOutlasting() {
	hit := slices.DeleteFunc(slices.Clone(t.Entries), func(e journal.Entry) bool { return e.Fault == "" })
	if t.Outcome != Recovered || t.Exit.ExitCode != 0 || len(hit) == 0 {
		return
	}
	t.outlasted = hit[0].Delivery == journal.Dropped
	if t.scenario.lasts() {
		t.outlasted = len(hit) > 1 && len(hit) < fault.MaxOutageAttempts
	}
}

// stages returns the faults of its scenario. Its pilot must have been made.
func (t *Trial) stages() []fault.Spec {
	stages := slices.Clone(t.scenario.faults)
	if t.pilot != nil && t.pilot.outlasted {
		stages[0].Delay = new(shortWait)
	}
	if t.asksNoWait {
		stages[0].RetryAfter = new(0)
	}
	return stages
}

// spreadThrottling keeps the wait on one operation of each retry class, and on others at even steps.
func (p *planner) spreadThrottling() {
	writes := slices.DeleteFunc(slices.Clone(p.usages), func(u *usage) bool { return !u.Writes() })
	waits := map[*usage]bool{}
	isCovered := map[coveredClass]bool{}
	for i, u := range writes {
		class := coveredClass{api: u.API, class: u.Class}
		waits[u] = !isCovered[class] || i*mostThrottled%len(writes) < mostThrottled
		isCovered[class] = true
	}
	for _, trial := range p.under("throttle") {
		if !waits[trial.usage] {
			trial.dropWait()
		}
	}
}

// keepOneWaitForEachAPI keeps the scenario's Retry-After only on the first operation of each.
func (p *planner) keepOneWaitForEachAPI(scenario string) {
	waiting := map[string]*usage{}
	for _, trial := range p.under(scenario) {
		u := trial.usage
		waiting[u.API] = cmp.Or(waiting[u.API], u)
		if waiting[u.API] != u {
			trial.dropWait()
		}
	}
}

// dropWait gives the trial's fault a Retry-After of 0.
func (t *Trial) dropWait() {
	t.asksNoWait = true
	t.Delay = 0
}

// hurryOperations ends each slow operation that the command is seen to wait for. It returns when ctx ends.
func hurryOperations(ctx context.Context, w *run.Workspace) {
	// Each takes the sandbox's clock further from the client's, and a signature allows only so much of that.
	const mostHurried = 240
	hurried := map[int64]bool{}
	for len(hurried) < mostHurried {
		record := w.Wire().Journal.Snapshot()
		awaited := awaitedOperation(record.Entries)
		if awaited != nil && !hurried[awaited.Seq] {
			hurried[awaited.Seq] = true
			_, _ = w.Remains() // which ends it; the run's own call reports any error
		}
		select {
		case <-w.Wire().Journal.Changed(record.Revision):
		case <-ctx.Done():
			return
		}
	}
}

// awaitedOperation returns the latest write, if the command is polling the slow operation that it started.
func awaitedOperation(entries []journal.Entry) *journal.Entry {
	isSlow := func(e *journal.Entry) bool { return e.Fault != "" }
	for i := range slices.Backward(entries) {
		write := &entries[i]
		if !write.Operation.Writes() {
			continue
		}
		if !isSlow(write) || write.Working || count(entries[:i], isSlow) < wholeOperations {
			return nil
		}
		handle := handleOf(write)
		polls := count(entries[i:], func(e *journal.Entry) bool { return slices.Contains(idsRead(e), handle) })
		if polls < enoughPolls {
			return nil
		}
		return write
	}
	return nil
}
