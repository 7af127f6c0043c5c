package check

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file judges work that goes on after the command has exited, as that of a job queue does.

// successes counts, by operation, the requests for which the client received a success. Attempts under one key count
// once, and so do all reads, since a client polls as often as it has to.
type successes map[string]int

func answeredIn(entries []journal.Entry) successes {
	answered := successes{}
	keyed := map[fault.Request]bool{}
	for i := range entries {
		e := &entries[i]
		switch {
		case !e.Succeeded():
		case !e.Operation.Writes():
			answered[e.Operation.ID] = 1
		case !keyed[fault.RequestOf(e)]:
			answered[e.Operation.ID]++
			keyed[fault.RequestOf(e)] = e.HasKey()
		}
	}
	return answered
}

func (s successes) inCommonWith(other successes) successes {
	common := successes{}
	for operation, n := range s {
		common[operation] = min(n, other[operation])
	}
	return common
}

func (s successes) isReachedBy(entries []journal.Entry) bool {
	answered := answeredIn(entries)
	for operation, n := range s {
		if answered[operation] < n {
			return false
		}
	}
	return true
}

// outlivesCommand reports whether a write of a clean run was answered only after the command had exited.
func outlivesCommand(clean *run.Observed) bool {
	return slices.ContainsFunc(clean.Entries, func(e journal.Entry) bool {
		return e.Operation.Writes() && e.Succeeded() && e.Ended.Real.After(clean.Exit.Ended)
	})
}

// ranOutOfAttempts reports whether background work retried in an outage, and then stopped. It has no exit code by
// which to say so.
func (b *Baseline) ranOutOfAttempts(trial *Trial, faulted []*journal.Entry, o *Options) bool {
	// A command that waits for a worker, and then exits 0, has reported a success.
	isBackground := b.worksLate || o.Service.IsWorker() && !trial.Finished()
	return isBackground && len(faulted) > 1 && !b.answered.isReachedBy(trial.Entries)
}

const raiseSettle = "Raise --settle above the longest pause before a retry."

func mayBeLate(faulted []*journal.Entry, lost *loss, o *Options) run.Problem {
	return run.Problem{
		Outcome: run.Inconclusive,
		Title:   "a write may be lost, or only late",
		Message: fmt.Sprintf("After request #%d went wrong, nothing more came for %s, and %s. In the clean runs too, "+
			"work goes on after the command has exited.", faulted[len(faulted)-1].Seq, o.SettleTime(), lost.cost),
		Fix:      raiseSettle + " If the work is never retried, make it so.",
		Requests: seqs(faulted),
	}
}

// An unansweredWrite is one that the client may send again after its run has ended.
type unansweredWrite struct {
	request fault.Request
	trial   *Trial
}

// keepApart is for runs that share a port with a client that outlives them. A run that may hold a request of an earlier
// one proves nothing.
func (c *Check) keepApart(trial *Trial) {
	for i, earlier := range c.unanswered {
		late, isSure := c.baseline.lateArrival(trial, earlier.request)
		if late == nil {
			continue
		}
		trial.voidFor(late, "Request #%d may belong to an earlier run, which had ended with such a request unanswered.")
		earlier.trial.reopenLoss()
		if isSure {
			c.unanswered = slices.Delete(c.unanswered, i, i+1)
		}
		break
	}
	if !trial.Finished() && !c.baseline.worksLate || c.baseline.answered.isReachedBy(trial.Entries) {
		return
	}
	for _, attempts := range verdict.Group(trial.Entries) {
		last := attempts[len(attempts)-1]
		if last.Fault != "" && !last.Succeeded() {
			c.unanswered = append(c.unanswered, unansweredWrite{fault.RequestOf(last), trial})
		}
	}
}

// lateArrival returns the run's attempt at a request of an earlier run. If the command makes that same request in
// every run, only one too many can be such an attempt, and it is not sure to be.
func (b *Baseline) lateArrival(trial *Trial, request fault.Request) (late *journal.Entry, isSure bool) {
	is := func(e *journal.Entry) bool { return fault.RequestOf(e) == request }
	isAnswered := func(e *journal.Entry) bool { return is(e) && e.Succeeded() }
	if count(b.clean.Entries, is) == 0 {
		return first(trial.Entries, is), true
	}
	if count(trial.Entries, isAnswered) > count(b.clean.Entries, isAnswered) {
		return first(trial.Entries, isAnswered), false
	}
	return nil, false
}

func (t *Trial) voidFor(late *journal.Entry, format string) {
	t.Outcome = run.Inconclusive
	t.Fails = false
	t.Findings = nil
	t.Problems = []run.Problem{{
		Outcome:  run.Inconclusive,
		Title:    "a request came after its run had ended",
		Message:  fmt.Sprintf(format, late.Seq),
		Fix:      raiseSettle,
		Requests: []int64{late.Seq},
	}}
}

// reopenLoss withdraws the charge of a lost write, which may have been only late.
func (t *Trial) reopenLoss() {
	hit := first(t.Entries, func(e *journal.Entry) bool { return e.Fault != "" })
	if t.Outcome == LostWrite {
		t.voidFor(hit, "What looks like the retry of request #%d came in a later run.")
	}
}
