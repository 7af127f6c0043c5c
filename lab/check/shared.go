package check

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file says what an execution with several faults shows of each. A trial is served only if it would have had
// the same outcome alone.

// A hit is a request that a fault fired on, and its retries.
type hit struct {
	trial    *Trial
	attempts []*journal.Entry
}

// hitsIn returns an execution's hits, in the order in which they came.
func hitsIn(seen *run.Observed, a *aim) (hits []*hit) {
	bySeq := make(map[int64]*journal.Entry, len(seen.Entries))
	for i := range seen.Entries {
		bySeq[seen.Entries[i].Seq] = &seen.Entries[i]
	}
	for trial, seqs := range a.attempts {
		h := &hit{trial: trial}
		for _, seq := range seqs {
			if bySeq[seq] != nil {
				h.attempts = append(h.attempts, bySeq[seq])
			}
		}
		if slices.ContainsFunc(h.attempts, func(e *journal.Entry) bool { return e.Fault != "" }) {
			hits = append(hits, h)
		}
	}
	slices.SortFunc(hits, func(a, b *hit) int { return cmp.Compare(a.attempts[0].Seq, b.attempts[0].Seq) })
	return hits
}

// ran returns the attempts that did the work, or may have. A replay did none.
func (h *hit) ran() []*journal.Entry {
	return slices.DeleteFunc(slices.Clone(h.attempts), func(e *journal.Entry) bool {
		return !e.Committed && e.Outcome != journal.Unknown || workFailed(e)
	})
}

func (h *hit) wasAnswered() bool {
	last := h.attempts[len(h.attempts)-1]
	return len(h.attempts) > 1 && last.Fault == "" && last.Delivery == journal.Delivered && last.Status == h.trial.request.Status
}

// wasRefusedAsRepeat reports whether the server did the work, and refused the retry, as it does a name that is taken.
func (h *hit) wasRefusedAsRepeat() bool {
	last := h.attempts[len(h.attempts)-1]
	return h.attempts[0].Committed && last.Fault == "" && last.Status/100 == 4
}

// isMadeUpFor reports whether its own attempts show that the request's work got done. Otherwise only a total could.
func (h *hit) isMadeUpFor() bool {
	if h.trial.request.Committed {
		return len(h.ran()) > 0
	}
	return h.wasAnswered()
}

func (h *hit) isCitedBy(f verdict.Finding) bool {
	return slices.ContainsFunc(h.attempts, func(e *journal.Entry) bool { return slices.Contains(f.Requests, e.Seq) })
}

// unharmed returns the request as it would have gone with no fault.
func (h *hit) unharmed() journal.Entry {
	e := *h.attempts[len(h.attempts)-1]
	ran := h.ran()
	if len(ran) > 0 {
		e = *ran[len(ran)-1]
	}
	e.Fault = ""
	e.Delivery = journal.Delivered
	e.SentStatus = e.Status
	return e
}

// A sharedExecution had a fault armed for each of several trials.
type sharedExecution struct {
	check  *Check
	runner *run.Runner
	seen   run.Observed
	hits   []*hit
}

// A sorting says which trials an execution has served, and which need one alone. The others need another shared one.
type sorting struct {
	results map[*Trial]*result
	alone   map[*Trial]bool
	// lastStraw is set if the command failed, and nothing but its being the last points to a fault.
	lastStraw *Trial
}

func (x *sharedExecution) hitOf(trial *Trial) *hit {
	found := first(x.hits, func(h **hit) bool { return (*h).trial == trial })
	if found == nil {
		return nil
	}
	return *found
}

func (x *sharedExecution) sort() (*sorting, error) {
	s := &sorting{results: map[*Trial]*result{}, alone: map[*Trial]bool{}}
	switch {
	case len(x.hits) == 0:
		return s, nil
	case len(x.hits) == 1: // it was alone after all
		s.results[x.hits[0].trial] = &result{seen: x.seen}
		return s, nil
	case x.seen.Exit.ExitCode != 0 || x.seen.Exit.TimedOut || x.seen.Missed != "" || x.seen.ServiceDied():
		x.suspectFailure(s)
		return s, nil
	}
	for _, h := range x.hits {
		// The observer shows only totals, which cannot be shared out.
		isInTotal := x.seen.Observation != nil && len(h.ran()) > 1 && !x.isPlain(h)
		fellBack := x.check.baseline.fallbackFor(h.attempts, x.seen.Entries) != nil
		if !h.isMadeUpFor() || isInTotal || fellBack || x.mayHaveMisled(h) || x.leftInError(h) {
			s.alone[h.trial] = true
		}
	}
	if len(s.alone) > 0 || x.hasStrayFinding() {
		return s, nil
	}
	if isSound, err := x.restIsSound(); err != nil || !isSound {
		return s, err
	}
	return s, x.serve(s)
}

// leftInError reports whether an attempt made a resource that is still there in error, which [hit.unharmed] would hide.
func (x *sharedExecution) leftInError(h *hit) bool {
	return slices.ContainsFunc(h.attempts, func(e *journal.Entry) bool { return madeInError(e, x.seen.Remains) })
}

// mayHaveMisled reports whether a later fault may have hit this request's retry in place of the request
// that it was meant for. That can happen if the retry asked for something else, such as another name.
func (x *sharedExecution) mayHaveMisled(h *hit) bool {
	return len(h.attempts) == 1 && slices.ContainsFunc(x.hits, func(later *hit) bool {
		sent := later.attempts[0]
		isAsPlanned := askingOf(sent) == askingOf(later.trial.request.Entry)
		return later.trial.usage == h.trial.usage && sent.Seq > h.attempts[0].Seq && !isAsPlanned
	})
}

// suspectFailure picks the faults that may have made the command fail.
func (x *sharedExecution) suspectFailure(s *sorting) {
	last := x.hits[len(x.hits)-1]
	for _, h := range x.hits {
		if !h.wasAnswered() && (len(h.attempts) > 1 || len(h.ran()) == 0 || !x.goesOnAfter(h)) {
			s.alone[h.trial] = true
		}
		if h.wasRefusedAsRepeat() {
			h.trial.request.failsWhenRepeated.Store(true)
		}
	}
	if len(s.alone) == 0 || len(s.alone) == 1 && s.alone[last.trial] {
		s.alone[last.trial] = true
		s.lastStraw = last.trial
	}
}

// goesOnAfter reports whether the command made another request once this one had ended. It may not have needed the response.
func (x *sharedExecution) goesOnAfter(h *hit) bool {
	return x.seen.Entries[len(x.seen.Entries)-1].Started.Real.After(h.attempts[0].Ended.Real)
}

// findingsOn returns the findings that cite a hit, unless the clean runs explain them.
func (x *sharedExecution) findingsOn(h *hit) []verdict.Finding {
	return slices.DeleteFunc(slices.Clone(x.seen.Findings), func(f verdict.Finding) bool {
		return !h.isCitedBy(f) || !x.isNews(f)
	})
}

func (x *sharedExecution) isNews(f verdict.Finding) bool {
	return !f.ByObserver() && (restsOnProvenRepeat(&f, x.seen.Evidence) || !x.check.baseline.isInCleanRuns(&f))
}

// hasStrayFinding reports whether a finding cites no hit, so that any of the faults may have caused it.
func (x *sharedExecution) hasStrayFinding() bool {
	return slices.ContainsFunc(x.seen.Findings, func(f verdict.Finding) bool {
		return x.isNews(f) && !slices.ContainsFunc(x.hits, func(h *hit) bool { return h.isCitedBy(f) })
	})
}

// isPlain reports whether the work was done once, or harmlessly again, and no rule has anything to say of it.
func (x *sharedExecution) isPlain(h *hit) bool {
	ran := h.ran()
	if len(x.findingsOn(h)) > 0 {
		return false
	}
	if len(ran) < 2 {
		return true
	}
	count := x.seen.Evidence.HowOften(ran...).Ran
	return count == evidence.Once || count == evidence.Harmless
}

// without returns the execution as it would have been if no fault had fired on these hits, and the seqs of their attempts.
// Its findings are still the old ones.
func (x *sharedExecution) without(hits []*hit) (seen run.Observed, replaced map[int64]bool) {
	seen = x.seen
	seen.Entries = nil
	replaced = map[int64]bool{}
	for _, h := range hits {
		seen.Entries = append(seen.Entries, h.unharmed())
		for _, e := range h.attempts {
			replaced[e.Seq] = true
		}
	}
	for _, e := range x.seen.Entries {
		if !replaced[e.Seq] {
			seen.Entries = append(seen.Entries, e)
		}
	}
	slices.SortFunc(seen.Entries, func(a, b journal.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return seen, replaced
}

// restIsSound reports whether the execution did just what the clean runs do, apart from the hits' own attempts.
func (x *sharedExecution) restIsSound() (bool, error) {
	b := x.check.baseline
	rest := &Trial{Run: run.Run{Operation: run.EveryOperation}}
	rest.Observed, _ = x.without(x.hits)
	if err := x.runner.Compare(&rest.Observed, b.evidence); err != nil {
		return false, err
	}
	isNews := func(f verdict.Finding) bool { return !b.isInCleanRuns(&f) }
	c := censusOf(&rest.Observed)
	// One request too many may be a retry that the aim did not know for one. Where counts vary, a plain retry settles it.
	mayBeRetriedOtherwise := func(h *hit) bool {
		operation := h.trial.Operation
		isSettled := len(h.attempts) > 1 && slices.Contains(b.varying, operation)
		return !isSettled && c.commits[operation] > b.census.commits[operation]
	}
	if slices.ContainsFunc(rest.Findings, isNews) || slices.ContainsFunc(x.hits, mayBeRetriedOtherwise) {
		return false, nil
	}
	return len(b.surplusOf(rest, c, true)) == 0 && b.lossOf(rest, c) == nil, nil
}

// serve gives each trial its part of an execution whose rest is sound.
func (x *sharedExecution) serve(s *sorting) error {
	for i, h := range x.hits {
		served := &result{otherFaults: len(x.hits) - 1, isPlain: x.isPlain(h)}
		if served.isPlain {
			served.seen.Exit = x.seen.Exit
			for _, e := range h.attempts {
				served.seen.Entries = append(served.seen.Entries, *e)
			}
			s.results[h.trial] = served
			continue
		}
		served.seen, served.others = x.without(slices.Concat(x.hits[:i], x.hits[i+1:]))
		if err := x.runner.Compare(&served.seen, x.check.baseline.evidence); err != nil {
			return err
		}
		if keepsFindings(served.seen.Findings, x.findingsOn(h)) {
			s.results[h.trial] = served
		} else {
			s.alone[h.trial] = true
		}
	}
	return nil
}

// keepsFindings is false if a finding needed another fault too.
func keepsFindings(alone, together []verdict.Finding) bool {
	return !slices.ContainsFunc(together, func(f verdict.Finding) bool {
		return !slices.ContainsFunc(alone, func(g verdict.Finding) bool { return g.Rule == f.Rule })
	})
}
