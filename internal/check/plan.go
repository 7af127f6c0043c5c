package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/lab/journal"
)

// Plan lists the runs that follow a clean run with the given journal: one for each write operation and
// scenario that fits it, in the order in which the command first made the writes.
func Plan(clean []journal.Entry, o *Options) ([]Run, error) {
	made := Writes(clean)
	for _, name := range o.Operations {
		if !slices.ContainsFunc(made, func(op *journal.Operation) bool { return op.ID == name }) {
			return nil, fmt.Errorf("--operation: the clean run made no write named %q, only %s", name, names(made))
		}
	}
	type class struct {
		api   string
		class journal.Class
	}
	var runs []Run
	covered := map[class]bool{}
	for _, op := range made {
		c := class{op.API, op.Class}
		if !slices.Contains(o.Operations, op.ID) && (len(o.Operations) > 0 || o.Quick && covered[c]) {
			continue
		}
		for _, s := range Scenarios() {
			if s.fits(op) && (slices.Contains(o.Faults, s.Name) || len(o.Faults) == 0 && !s.byName) {
				runs, covered[c] = append(runs, Run{Operation: op.ID, Scenario: s}), true
			}
		}
	}
	if err := o.allPlanned(runs); err != nil {
		return nil, err
	}
	return runs, nil
}

// allPlanned refuses a plan that leaves out something that was asked for by name, since a pass would seem to cover it.
func (o *Options) allPlanned(runs []Run) error {
	for _, name := range o.Faults {
		if !slices.ContainsFunc(runs, func(r Run) bool { return r.Scenario.Name == name }) {
			return fmt.Errorf("--fault: %s fits none of the writes to check", name)
		}
	}
	for _, name := range o.Operations {
		if !slices.ContainsFunc(runs, func(r Run) bool { return r.Operation == name }) {
			return fmt.Errorf("--operation: %s fits none of the scenarios in --fault", name)
		}
	}
	return nil
}

// Writes returns the write operations in a journal, each once.
func Writes(entries []journal.Entry) []*journal.Operation {
	var operations []*journal.Operation
	seen := map[string]bool{"": true}
	for i := range entries {
		if op := entries[i].Operation; op.Writes() && !seen[op.ID] {
			operations, seen[op.ID] = append(operations, op), true
		}
	}
	return operations
}

func names(operations []*journal.Operation) string {
	var all []string
	for _, op := range operations {
		all = append(all, op.ID)
	}
	return strings.Join(all, ", ")
}

// Estimate is about how long the planned runs take.
func (r *Report) Estimate() time.Duration {
	const backoff = 200 * time.Millisecond // a guess at a client's wait before its first retry
	var total time.Duration
	for i := range r.Runs {
		total += r.Clean.Exit.Duration + max(backoff, r.Runs[i].Scenario.minWait)
	}
	return total / time.Duration(max(1, min(r.Options.Jobs, len(r.Runs))))
}
