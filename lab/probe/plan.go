package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// mostOfOneKind bounds the writes of an experiment that is made on each, unless --thorough is given.
const mostOfOneKind = 10

// An unmetNeed is why an experiment is not made on an operation.
type unmetNeed struct{ experiment, operation, why string }

// plan pairs each experiment with the writes that it fits, by operation.
func (p *Probe) plan(ctx context.Context) (runs []*run.Run, _ error) {
	o := &p.options
	operations := operationsOf(p.writes, always)
	for _, operation := range operations {
		for _, e := range experiments() {
			isCovered := o.Quick && hasExperiment(runs, e.name)
			if !p.asksFor(operation, o.Operations) || !p.asksFor(e.name, o.Experiments) || isCovered {
				continue
			}
			planned, err := p.planExperiment(ctx, e, operation)
			if err != nil {
				return nil, err
			}
			runs = append(runs, planned...)
		}
	}
	return runs, p.checkComplete(runs, operations)
}

func (p *Probe) asksFor(name string, only []string) bool {
	return !p.options.Skips(name) && (len(only) == 0 || slices.Contains(only, name))
}

func hasExperiment(runs []*run.Run, name string) bool {
	return slices.ContainsFunc(runs, func(r *run.Run) bool { return r.Scenario.Name == name })
}

func (p *Probe) planExperiment(ctx context.Context, e *experiment, operation string) (runs []*run.Run, _ error) {
	subjects, missing := p.subjectsOf(e, operation)
	for _, w := range subjects {
		measured := w
		if e.onEach {
			measured = w.firstOfKind
		}
		if e.counts {
			if err := p.measure(ctx, measured); err != nil {
				return nil, err
			}
		}
		calls := []*journal.Entry{nil}
		if e.onEachCall {
			calls = w.alone.own.Writes
			missing = "the request causes no outgoing write that a repeat would do again"
		}
		for _, call := range calls {
			runs = append(runs, p.addCell(e, w, call))
		}
	}
	if len(runs) == 0 && missing != "" {
		p.unmet = append(p.unmet, unmetNeed{e.name, operation, missing})
	}
	return runs, nil
}

// subjectsOf picks the first write of each kind, unless more are asked for. Missing is what the experiment lacks on others.
func (p *Probe) subjectsOf(e *experiment, operation string) (subjects []*write, missing string) {
	o := &p.options
	for _, w := range p.writes {
		if w.Operation.ID != operation || !e.on(w) || o.Occurrence > 0 && w.occurrence != o.Occurrence {
			continue
		}
		lacks := e.lacks(p, w)
		switch {
		case lacks != "" && missing == "":
			missing = lacks
		case lacks != "", o.Quick && len(subjects) > 0:
		case o.Thorough, e.onEach && len(subjects) < mostOfOneKind, !slices.ContainsFunc(subjects, w.isOfKind):
			subjects = append(subjects, w)
		}
	}
	return subjects, missing
}

func (p *Probe) addCell(e *experiment, w *write, call *journal.Entry) *run.Run {
	r := &run.Run{Operation: w.Operation.ID, Occurrence: w.occurrence, Among: w.among, Scenario: e.scenario()}
	if call != nil || w.alone.lag > 0 {
		r.Delay = p.settleTime()
	}
	c := &cell{experiment: e, subject: w, call: call, run: r}
	w.cells = append(w.cells, c)
	p.cells[r] = c
	return r
}

// checkComplete refuses a plan that leaves out something that was asked for by name, since a pass would seem to cover it.
func (p *Probe) checkComplete(runs []*run.Run, operations []string) error {
	for _, name := range p.options.Operations {
		switch {
		case !slices.Contains(operations, name):
			return fmt.Errorf("--operation: the server accepted no write named %q in the clean run, only %s",
				name, strings.Join(operations, ", "))
		case !slices.ContainsFunc(runs, func(r *run.Run) bool { return r.Operation == name }):
			return fmt.Errorf("--operation: %s fits none of the experiments to make", name)
		}
	}
	for _, name := range p.options.Experiments {
		if !hasExperiment(runs, name) {
			return fmt.Errorf("--experiment: %s fits none of the writes to probe%s", name, p.whyUnmet(name))
		}
	}
	if len(runs) == 0 && len(p.unmet) > 0 {
		return errors.New("no experiment can be made" + p.whyUnmet(p.unmet[0].experiment))
	}
	if len(runs) == 0 {
		return errors.New("the flags leave no run to make")
	}
	return nil
}

// whyUnmet ends a sentence, or is empty.
func (p *Probe) whyUnmet(experiment string) string {
	at := slices.IndexFunc(p.unmet, func(need unmetNeed) bool { return need.experiment == experiment })
	if at < 0 {
		return ""
	}
	return ": " + p.unmet[at].why
}
