package probe

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A write is one that the server accepted in the clean run.
type write struct {
	*journal.Entry
	occurrence, among int
	// next is the first write after it of another operation: one with a key if there is any.
	next *write
	runs map[string]*run.Run // by experiment
	// idPath is what [trial.findIDPath] found, once idPathKnown is set. Both belong to the experiment that has the turn.
	idPath      *string
	idPathKnown bool
	// slowest is the longest that the server has taken over it, in any run.
	slowest atomic.Int64
}

func (w *write) keyed() bool  { return w.Operation.TakesKey() && w.Key != "" }
func (w *write) tagged() bool { return isTag(w.IfMatch) }

func isTag(ifMatch string) bool { return ifMatch != "" && ifMatch != "*" }

func (w *write) took() time.Duration { return time.Duration(w.slowest.Load()) }

func writesOf(entries []journal.Entry) (all []*write) {
	made := map[string]int{}
	for i := range entries {
		e := &entries[i]
		if made[e.Operation.ID]++; e.Committed && e.Operation.Proxied {
			w := &write{Entry: e, occurrence: made[e.Operation.ID], runs: map[string]*run.Run{}}
			w.slowest.Store(int64(e.Ended.Real.Sub(e.Started.Real)))
			all = append(all, w)
		}
	}
	for i, w := range all {
		w.among = made[w.Operation.ID]
		for _, later := range all[i+1:] {
			if later.Operation.API == w.Operation.API && later.Operation.ID != w.Operation.ID && (w.next == nil || later.keyed()) {
				if w.next = later; later.keyed() {
					break
				}
			}
		}
	}
	return all
}

// hasPair reports whether the key of any write can be tried on another.
func (p *Probe) hasPair() bool {
	return slices.ContainsFunc(p.writes, func(w *write) bool { return w.keyed() && w.next != nil })
}

// plan pairs each experiment with the first write of each operation that it fits.
func (p *Probe) plan() (runs []*run.Run, err error) {
	o := &p.options
	hasPair := p.hasPair()
	var operations []string
	for _, w := range p.writes {
		operations = append(operations, w.Operation.ID)
	}
	operations = distinct(operations)
	covered := map[string]bool{} // by experiment
	for _, operation := range operations {
		for _, e := range experiments() {
			if !p.asksFor(operation, o.Operations) || !p.asksFor(e.name, o.Experiments) || o.Quick && covered[e.name] {
				continue
			}
			for _, w := range p.writes {
				if w.Operation.ID != operation || !e.on(w) || o.Occurrence > 0 && w.occurrence != o.Occurrence || e.onNext && w.next == nil && hasPair {
					continue
				}
				r := &run.Run{Operation: operation, Occurrence: w.occurrence, Among: w.among, Scenario: e.scenario(), Sent: map[int64]string{}}
				runs, w.runs[e.name], p.subjects[r], covered[e.name] = append(runs, r), r, w, true
				if !o.Thorough {
					break
				}
			}
		}
	}
	return runs, p.checkComplete(runs, operations)
}

func (p *Probe) asksFor(name string, only []string) bool {
	return !slices.Contains(p.options.Skip, name) && (len(only) == 0 || slices.Contains(only, name))
}

// checkComplete refuses a plan that leaves out something that was asked for by name, since a pass would seem to cover it.
func (p *Probe) checkComplete(runs []*run.Run, operations []string) error {
	if !slices.ContainsFunc(p.writes, func(w *write) bool { return w.keyed() || w.tagged() }) {
		return errors.New("no write that the server accepted has an idempotency key or a tag in If-Match, so there is no promise to test. " +
			"Make the command send one. If the key has a name of its own, give that with --key")
	}
	for _, name := range p.options.Operations {
		switch {
		case !slices.Contains(operations, name):
			return fmt.Errorf("--operation: the server accepted no write named %q in the clean run, only %s", name, strings.Join(operations, ", "))
		case !slices.ContainsFunc(runs, func(r *run.Run) bool { return r.Operation == name }):
			return fmt.Errorf("--operation: %s fits none of the experiments to make", name)
		}
	}
	for _, name := range p.options.Experiments {
		if !slices.ContainsFunc(runs, func(r *run.Run) bool { return r.Scenario.Name == name }) {
			return fmt.Errorf("--experiment: %s fits none of the writes to probe", name)
		}
	}
	if len(runs) == 0 {
		return errors.New("the flags leave no run to make")
	}
	return nil
}

// distinct returns each name once, in the order of their first places.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		before := seen[name]
		seen[name] = true
		return before
	})
}
