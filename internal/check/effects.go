package check

import (
	"cmp"
	"net/http"
	"path"
	"slices"

	"github.com/onceplane/onceplane/internal/lab/fault"
	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

// A difference is a count on which a run and the clean run disagree.
type difference struct {
	operation   string
	noun        string
	made, meant int
	by          []*journal.Entry // the requests that made them
}

// surplusOf returns what the run made more of than the clean run: by the operation that was struck or,
// failing that, by one that the command went back to and repeated.
func surplusOf(run, clean *Run) []difference {
	if more := surplusBy(run.Operation, run, clean); len(more) > 0 {
		return more
	}
	for _, op := range Writes(clean.Entries) {
		if twins(run.Entries, op.ID) <= twins(clean.Entries, op.ID) {
			continue
		}
		// To undo the first steps and start again is a sound way to recover.
		undone := deleted(run.Entries, op.ID) - deleted(clean.Entries, op.ID)
		more := slices.DeleteFunc(surplusBy(op.ID, run, clean), func(d difference) bool { return d.made-undone <= d.meant })
		if len(more) > 0 {
			return more
		}
	}
	return nil
}

func surplusBy(operation string, run, clean *Run) []difference {
	meant := tally(clean.Entries, operation)
	var more []difference
	for _, d := range tally(run.Entries, operation) {
		if same := first(meant, func(m *difference) bool { return m.noun == d.noun }); same != nil {
			d.meant = same.made
		}
		if d.made > d.meant {
			more = append(more, d)
		}
	}
	return more
}

// tally counts an operation's effects, by noun.
func tally(entries []journal.Entry, operation string) []difference {
	var counts []difference
	for _, attempts := range verdict.Group(entries) {
		for _, e := range attempts {
			if e.Operation.ID != operation || !tookEffect(e) || leavesSameState(e) {
				continue
			}
			for _, effect := range e.Effects {
				// A client that never saw the new secret may look, and then rotate again. Had it not
				// looked, its next rotation would be among these attempts.
				if effect.Kind == journal.Rotation && !succeeded(e) && len(attempts) == 1 {
					continue
				}
				noun := cmp.Or(effect.Noun, string(effect.Kind))
				i := slices.IndexFunc(counts, func(d difference) bool { return d.noun == noun })
				if i < 0 {
					i, counts = len(counts), append(counts, difference{operation: operation, noun: noun})
				}
				counts[i].made++
				counts[i].by = append(counts[i].by, e)
			}
		}
	}
	return counts
}

// deleted counts the resources that the operation made and a later request deleted.
func deleted(entries []journal.Entry, operation string) int {
	made := map[string]bool{}
	return count(entries, func(e *journal.Entry) bool {
		for _, effect := range e.Effects {
			if e.Operation.ID == operation && effect.Kind == journal.Resource {
				made[effect.ID] = true
			}
		}
		return e.Committed && e.Operation.Deletes && made[path.Base(e.Target)]
	})
}

// shortfallOf returns a write that took effect less often than in the clean run, or nil. Of the operations
// that were not struck it takes only those that never did, as a command may vary in how often it makes them.
func shortfallOf(run, clean *Run) *difference {
	compare := func(operation string) *difference {
		done := func(e *journal.Entry) bool { return e.Operation.ID == operation && tookEffect(e) }
		return &difference{operation: operation, made: count(run.Entries, done), meant: count(clean.Entries, done)}
	}
	if d := compare(run.Operation); d.made < d.meant {
		return d
	}
	for _, op := range Writes(clean.Entries) {
		if d := compare(op.ID); d.made == 0 && d.meant > 0 {
			return d
		}
	}
	return nil
}

func tookEffect(e *journal.Entry) bool { return e.Committed && !workFailed(e) }

func workFailed(e *journal.Entry) bool { return e.Fault == string(fault.FailOperation) }

// leavesSameState is true of the idempotent methods (RFC 9110 §9.2.2), of a merge patch, and of what an RPC
// API has in their place.
func leavesSameState(e *journal.Entry) bool {
	return e.Method == http.MethodPut || e.Method == http.MethodPatch || e.Method == http.MethodDelete ||
		e.Operation.Class == journal.ClassReplace
}
