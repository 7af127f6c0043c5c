package check

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file finds the work that a run did more often than was meant. The emulator and the mock count that exactly.
// Of an upstream, package evidence tells it.

// A surplus is work of one operation that a run did too often.
type surplus struct {
	operation, noun string
	made, meant     int
	by              []*journal.Entry // the requests that did it, those that were meant too
	// why gives the evidence, where counts are not exact.
	why string
}

func (s *surplus) amount() string { return english.Plural(s.made, s.noun, "") }

// surplusOf returns what the run has too much of. It is all from one operation: the one that was hit, if that has any.
func (b *Baseline) surplusOf(trial *Trial, c *census, faultFired bool) []surplus {
	all := b.upstreamSurplus(trial)
	// Without a fault, a count that differs from the clean run's shows only that the command varies.
	if faultFired {
		all = append(all, b.countedSurplus(trial, c)...)
	}
	all = slices.DeleteFunc(all, func(s surplus) bool { return trial.acceptsDuplicatesOf(s.operation) })
	if len(all) == 0 {
		return nil
	}
	operation := all[0].operation
	if slices.ContainsFunc(all, func(s surplus) bool { return s.operation == trial.Operation }) {
		operation = trial.Operation
	}
	return slices.DeleteFunc(all, func(s surplus) bool { return s.operation != operation })
}

func (b *Baseline) countedSurplus(trial *Trial, c *census) (all []surplus) {
	for _, t := range c.tallies {
		if extra := b.extra(trial, t); extra > 0 && !t.by[0].Operation.Proxied {
			meant := len(b.census.tally(t.product).by)
			all = append(all, surplus{operation: t.operation, noun: t.noun, made: meant + extra, meant: meant, by: t.by})
		}
	}
	return all
}

// extra is how many duplicates a tally holds.
func (b *Baseline) extra(trial *Trial, t *tally) int {
	clean := b.census.tally(t.product)
	faulted := t.operation == trial.Operation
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

// upstreamSurplus returns the first operation's duplicates. That of the culprit comes before all others.
func (b *Baseline) upstreamSurplus(trial *Trial) []surplus {
	proof := trial.Evidence
	observed := trial.observerFinding() != nil
	duplicates := slices.DeleteFunc(proof.Duplicates(), func(repeat evidence.Repeat) bool {
		isIgnored := !observed && proof.HowOften(repeat.Earlier, repeat.Later).ByObserver
		return isIgnored || trial.acceptsDuplicatesOf(repeat.Later.Operation.ID)
	})
	if len(duplicates) == 0 {
		return nil
	}
	culprit := proof.Culprit()
	if trial.acceptsDuplicatesOf(culprit.Later.Operation.ID) {
		culprit = &duplicates[0]
	}
	operation := culprit.Later.Operation.ID
	s := surplus{operation: operation, noun: "write", meant: max(1, b.census.commits[operation])}
	s.made = s.meant
	if answer := proof.HowOften(culprit.Earlier, culprit.Later); answer.Ran == evidence.Twice {
		s.why = answer.Why
	} else {
		s.why = "The upstream accepted both, under two keys."
	}
	for _, repeat := range duplicates {
		if repeat.Later.Operation.ID == operation {
			s.made++
			s.by = append(s.by, repeat.Earlier, repeat.Later)
		}
	}
	slices.SortFunc(s.by, func(a, b *journal.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	s.by = slices.Compact(s.by)
	if len(culprit.Later.Effects) > 0 {
		s.noun = culprit.Later.Effects[0].Noun
	}
	return []surplus{s}
}

// observerFinding returns nil if the observer shows no difference, or --ignore excuses it.
func (t *Trial) observerFinding() *verdict.Finding {
	return first(t.Findings, func(f *verdict.Finding) bool { return f.ByObserver() && f.Fails() })
}

// unsafeProblems returns the broken rules, and charges each duplicate to the one that caused it.
func (t *Trial) unsafeProblems(faulted []*journal.Entry, extra []surplus) []run.Problem {
	broken := slices.DeleteFunc(slices.Clone(t.Findings), func(f verdict.Finding) bool { return f.ByObserver() || !f.Fails() })
	problems := withCost(broken, t, faulted, extra)
	observed := t.observerFinding()
	if observed == nil || !t.Evidence.Differences()[0].Surplus {
		return problems
	}
	damage := first(problems, func(p *run.Problem) bool { return p.Cost != "" })
	if damage == nil {
		problems = slices.Insert(problems, 0, run.RuleProblems([]verdict.Finding{*observed}, Unsafe)...)
		damage = &problems[0]
	}
	damage.Cost = observed.Cost
	damage.Rule = cmp.Or(damage.Rule, observed.Rule)
	return problems
}
