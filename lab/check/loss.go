package check

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A loss is work that a command left undone, although it exited 0.
type loss struct {
	kind      lossKind
	operation string
	cost      string
	proof     []*journal.Entry
	rule      string // set if the observer shows it
}

type lossKind int

const (
	neverDone lossKind = iota
	leftInError
	leftBehind
	stateDiffers // only the observer shows it
)

// lossOf returns the first way in which the work of a finished run falls short of the clean run's, or nil.
func (b *Baseline) lossOf(trial *Trial, c *census) *loss {
	if !trial.Finished() {
		return nil
	}
	lost := b.countedLoss(trial, c)
	if lost != nil && b.tookAnotherWay(trial, lost.operation) {
		return nil
	}
	observed := trial.observerFinding()
	if observed == nil {
		return lost
	}
	if lost == nil {
		lost = &loss{kind: stateDiffers, operation: trial.Operation}
	}
	lost.cost = observed.Cost
	lost.rule = observed.Rule
	return lost
}

// tookAnotherWay reports whether the observer shows an operation's work done by one that the clean run did not need.
func (b *Baseline) tookAnotherWay(trial *Trial, operation string) bool {
	isFallback := func(e journal.Entry) bool { return e.Committed && b.census.commits[e.Operation.ID] == 0 }
	agrees := trial.Observation != nil && len(trial.Evidence.Differences()) == 0
	return agrees && b.evidence.Sees(operation) && slices.ContainsFunc(trial.Entries, isFallback)
}

func (b *Baseline) countedLoss(trial *Trial, c *census) *loss {
	if lost := b.shortfall(trial, c, trial.Operation); lost != nil {
		return lost
	}
	for _, u := range b.usages {
		if lost := b.shortfall(trial, c, u.ID); lost != nil {
			return lost
		}
	}
	if len(c.inError) > max(len(b.census.inError), len(b.censusAgain.inError)) {
		e := c.inError[len(c.inError)-1]
		cost := "what " + e.Operation.ID + " made was left in error"
		return &loss{kind: leftInError, operation: e.Operation.ID, cost: cost, proof: []*journal.Entry{e}}
	}
	for _, clean := range b.census.tallies {
		if b.counts(clean.operation) && !c.unnamed[clean.operation] {
			if lost := differenceInLeft(c.tally(clean.product), clean); lost != nil {
				return lost
			}
		}
	}
	return nil
}

// differenceInLeft compares how many resources of one kind exist at the end.
func differenceInLeft(t, clean *tally) *loss {
	more := len(t.left) - len(clean.left)
	// On an upstream, one more that is no duplicate may be the command's report of the failure.
	mayBeMeant := clean.by[0].Operation.Proxied && len(clean.left) == len(clean.by)
	switch {
	case more < 0:
		cost := fmt.Sprintf("%s where the clean run left %d", english.Plural(len(t.left), t.noun, ""), len(clean.left))
		return &loss{kind: neverDone, operation: t.operation, cost: cost, proof: lastOf(t.by)}
	case more > 0 && !mayBeMeant:
		cost := fmt.Sprintf("%s that the clean run deleted %s left behind", english.Plural(more, t.noun, ""), english.PluralWord(more, "was", "were"))
		return &loss{kind: leftBehind, operation: t.operation, cost: cost, proof: lastOf(t.left)}
	}
	return nil
}

// shortfall finds a write that took effect less often than in the clean run. After a fault on one write, the
// others count only if they never took effect, since a command that recovers may need fewer of them.
func (b *Baseline) shortfall(trial *Trial, c *census, operation string) *loss {
	meant := b.census.commits[operation]
	done := c.commits[operation] + max(0, c.unknown[operation]-b.census.unknown[operation])
	varies := slices.Contains(b.varying, operation) && (done > 0 || b.censusAgain.commits[operation] == 0)
	exact := operation == trial.Operation || trial.Operation == run.EveryOperation || trial.onRead
	switch {
	case done >= meant, varies:
	case done == 0:
		return &loss{operation: operation, cost: operation + " never took effect"}
	case exact:
		return &loss{operation: operation, cost: fmt.Sprintf("%s took effect %d of %d times", operation, done, meant)}
	}
	return nil
}

func lastOf(entries []*journal.Entry) []*journal.Entry { return entries[max(0, len(entries)-2):] }
