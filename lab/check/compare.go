package check

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// This file holds what a run left against what the clean run left.

// A surplus is a thing that a run has more of than was meant.
type surplus struct {
	*tally
	made, meant int
}

// surplusOf returns what the run has too much of. It is all from one operation: the one that was hit, if that has any.
func (b *Baseline) surplusOf(trial *Trial, c *census) (all []surplus) {
	for _, t := range c.tallies {
		if extra := b.extra(trial, t); extra > 0 {
			meant := len(b.census.tally(t.thing).by)
			all = append(all, surplus{t, meant + extra, meant})
		}
	}
	if len(all) == 0 {
		return nil
	}
	operation := all[0].operation
	if slices.ContainsFunc(all, func(s surplus) bool { return s.operation == trial.Operation }) {
		operation = trial.Operation
	}
	return slices.DeleteFunc(all, func(s surplus) bool { return s.operation != operation })
}

// extra is how many duplicates a tally holds.
func (b *Baseline) extra(trial *Trial, t *tally) int {
	clean, faulted := b.census.tally(t.thing), t.operation == trial.Operation
	more := len(t.by) - len(clean.by)
	if more <= 0 || !b.counts(t.operation) {
		return 0
	}
	switch t.kind {
	case journal.Resource:
		// What has been deleted again is no duplicate. Nor is what a command that stopped early had yet to delete.
		if !trial.Finished() {
			return len(t.left) - len(clean.by)
		}
		return min(more, len(t.left)-len(clean.left))
	case journal.Action:
		// To act on a replacement, or to undo an action and do it again, is a sound way to recover.
		if t.mostInARow > clean.mostInARow || faulted && trial.Rerun == nil && t.mostOnOne > clean.mostOnOne {
			return more
		}
	default:
		// Another operation may send a message of its own about the failure. Only the same one again is a duplicate.
		if faulted || trial.Operation == run.EveryOperation || twins(trial.Entries, t.operation) > b.twins(t.operation) {
			return more
		}
	}
	return 0
}

// A loss is work that a command left undone, although it exited 0.
type loss struct {
	kind      lossKind
	operation string
	cost      string
	proof     []*journal.Entry
}

type lossKind int

const (
	neverDone lossKind = iota
	leftInError
	leftBehind
)

// lossOf returns the first way in which the run's work falls short of the clean run's, or nil.
func (b *Baseline) lossOf(trial *Trial, c *census) *loss {
	if l := b.shortfall(trial, c, trial.Operation); l != nil {
		return l
	}
	for _, u := range b.usages {
		if l := b.shortfall(trial, c, u.ID); l != nil {
			return l
		}
	}
	if len(c.inError) > max(len(b.census.inError), len(censusOf(b.again).inError)) {
		e := c.inError[len(c.inError)-1]
		return &loss{leftInError, e.Operation.ID, "what " + e.Operation.ID + " made was left in error", []*journal.Entry{e}}
	}
	for _, clean := range b.census.tallies {
		t := c.tally(clean.thing)
		switch more := len(t.left) - len(clean.left); {
		case !b.counts(t.operation), c.unnamed[t.operation]:
		case more < 0:
			cost := fmt.Sprintf("%s where the clean run left %d", english.Plural(len(t.left), t.noun, ""), len(clean.left))
			return &loss{neverDone, t.operation, cost, lastOf(t.by)}
		case more > 0:
			cost := english.Plural(more, t.noun, "") + " that the clean run deleted " + english.PluralWord(more, "was", "were") + " left behind"
			return &loss{leftBehind, t.operation, cost, lastOf(t.left)}
		}
	}
	return nil
}

// shortfall finds a write that took effect less often than in the clean run. After a fault on one write, the
// others count only if they never took effect, since a command that recovers may need fewer of them.
func (b *Baseline) shortfall(trial *Trial, c *census, operation string) *loss {
	done, meant := c.commits[operation], b.census.commits[operation]
	exact := operation == trial.Operation || trial.Operation == run.EveryOperation || trial.onRead
	switch {
	case done >= meant, slices.Contains(b.varying, operation) && (done > 0 || censusOf(b.again).commits[operation] == 0):
	case done == 0:
		return &loss{operation: operation, cost: operation + " never took effect"}
	case exact:
		return &loss{operation: operation, cost: fmt.Sprintf("%s took effect %d of %d times", operation, done, meant)}
	}
	return nil
}

func lastOf(entries []*journal.Entry) []*journal.Entry { return entries[max(0, len(entries)-2):] }

// twins is the most that either clean run has.
func (b *Baseline) twins(operation string) int {
	return max(twins(b.clean.Entries, operation), twins(b.again.Entries, operation))
}

// twins counts the requests that asked the operation for the same thing as an earlier one did, taking the
// attempts under one key as one request.
func twins(entries []journal.Entry, operation string) int {
	type request struct{ path, fingerprint string }
	type keyed struct {
		request
		key string
	}
	count, asked, seen := 0, map[request]bool{}, map[keyed]bool{}
	for i := range entries {
		e := &entries[i]
		r := request{e.Path, e.Fingerprint}
		if e.Operation.ID != operation || seen[keyed{r, e.Key}] {
			continue
		}
		seen[keyed{r, e.Key}] = e.Key != "" && e.Operation.TakesKey()
		if asked[r] {
			count++
		}
		asked[r] = true
	}
	return count
}
