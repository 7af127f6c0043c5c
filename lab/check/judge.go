package check

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// judgeClean fills in the problems of a clean run, and reports whether other runs can be held against it.
func judgeClean(clean *Run) (usable bool) {
	clean.Problems = ruleProblems(clean.Findings, "")
	clean.Fails = len(clean.Problems) > 0
	wrote := slices.ContainsFunc(clean.Entries, func(e journal.Entry) bool { return e.Committed })
	var obstacle Problem
	switch {
	case clean.Missed != "":
		obstacle = incomplete(clean)
	case clean.Exit.TimedOut:
		obstacle = timedOut(clean)
	case clean.Exit.ExitCode == 0 && wrote:
		return true
	case clean.stoppedByUnknownRoute():
		obstacle = unknownRoute(clean)
	case clean.Exit.ExitCode != 0:
		obstacle = failedClean(clean)
	case len(clean.Entries) == 0:
		obstacle = noRequest()
	case len(Writes(clean.Entries)) == 0:
		obstacle = noWrite(clean)
	default:
		obstacle = allRefused(clean)
	}
	if obstacle.Outcome = ""; clean.Fails {
		obstacle.Requests = nil // the broken rule shows those that matter
	}
	clean.Problems = append(clean.Problems, obstacle)
	return false
}

// stoppedByUnknownRoute reports whether a wrong path is the best explanation of a clean run that came to nothing.
func (o *Observed) stoppedByUnknownRoute() bool {
	if len(o.UnknownRoutes) == 0 || len(o.Entries) == 0 {
		return len(o.UnknownRoutes) > 0
	}
	last := &o.Entries[len(o.Entries)-1]
	return last.Succeeded() || last.Operation.ID == "" // or else a real route refused it
}

// Judge fills in a run's outcome. The runs that it is judged against must have theirs.
func (b *Baseline) Judge(run *Run, o *Options) {
	run.Findings = slices.DeleteFunc(run.Findings, func(f verdict.Finding) bool { return b.known(&f) || b.meantTwice(&f, run) })
	faulted := faultedRequest(run.leadingToExit())
	attempt := func(e *journal.Entry) bool { return e.Operation.ID == run.Operation }
	run.Retried = run.Operation != EveryOperation && !run.Scenario.kills() &&
		(len(faulted) > 1 || count(run.leadingToExit(), attempt) > count(b.clean.Entries, attempt))

	run.Outcome, run.Problems = b.outcome(run, faulted)
	if suspected := suspicions(run.Findings); o.Strict && len(suspected) > 0 && len(run.Problems) == 0 {
		run.Outcome, run.Problems = Unsafe, suspected
	}
	if run.Outcome == GaveUp || run.Outcome == Unsafe && run.Rerun != nil && run.Exit.ExitCode != 0 {
		// If the failure itself was a mistake, say so too: it would be next in line once the duplicate is cured.
		if p := brittleness(run, faulted); p != nil && !verdict.Ignores(o.ignores, string(Brittle), run.Operation) {
			if run.Problems = append(run.Problems, *p); run.Outcome == GaveUp {
				run.Outcome = Brittle
			}
		}
	}
	switch {
	case run.Outcome == GaveUp && o.Strict:
		run.Problems = []Problem{gaveUp(run, faulted)}
	case run.Outcome == Recovered:
		run.Findings = slices.DeleteFunc(run.Findings, func(f verdict.Finding) bool { return refuted(&f, faulted[0]) })
	}
	run.Fails = run.Outcome != Inconclusive && len(run.Problems) > 0
}

func (b *Baseline) outcome(run *Run, faulted []*journal.Entry) (Outcome, []Problem) {
	problems, c := ruleProblems(run.Findings, Unsafe), censusOf(&run.Observed)
	// Without a fault, a difference from the clean run shows only that the command varies.
	if len(faulted) > 0 {
		problems = withCost(problems, run, faulted, b.surplusOf(run, c))
	}
	switch {
	case len(problems) > 0:
		return Unsafe, problems
	case len(faulted) == 0 && (run.onRead || run.Occurrence > 1 || run.Operation == EveryOperation):
		return NotTested, nil
	case run.Exit.TimedOut:
		return Inconclusive, []Problem{timedOut(run)}
	case run.Missed != "":
		return Inconclusive, []Problem{incomplete(run)}
	case len(faulted) == 0:
		return Inconclusive, []Problem{neverFired(run)}
	}
	if run.finished() {
		if lost := b.lossOf(run, c); lost != nil {
			return LostWrite, []Problem{lostWrite(run, faulted, lost)}
		}
	}
	if run.Exit.ExitCode == 0 || workFailed(faulted[0]) { // to report work that failed is right
		return Recovered, nil
	}
	if i := slices.IndexFunc(faulted, func(e *journal.Entry) bool { return e.Outcome == journal.Replayed && e.Succeeded() }); i >= 0 && run.Scenario.harmless == nil {
		return BrokeOnReplay, []Problem{brokeOnReplay(run, faulted, faulted[i])}
	}
	return GaveUp, nil
}

// brittleness says why a command that failed plainly should not have, or returns nil.
func brittleness(run *Run, faulted []*journal.Entry) *Problem {
	if len(faulted) == 0 {
		return nil
	}
	if deleted, refused := ownDeleteRefused(run.leadingToExit()); refused != nil && !run.neverRetries {
		return failedAfterOwnDelete(run, deleted, refused)
	}
	switch {
	case run.Scenario.harmless != nil:
		return failedWithoutFault(run, faulted)
	case len(run.against) == 0 || slices.ContainsFunc(run.against, func(other *Run) bool { return other.Outcome != Recovered }):
		return nil
	case run.onRead:
		return diedOnRead(run, faulted)
	}
	return failedOnAnotherForm(run, faulted)
}

// ownDeleteRefused finds a delete that a fault kept the client from hearing of, and the retry of it that got 404.
func ownDeleteRefused(entries []journal.Entry) (deleted, refused *journal.Entry) {
	deleted = first(entries, func(e *journal.Entry) bool {
		return e.Fault != "" && e.Committed && !e.Succeeded() && (e.Operation.Deletes || e.Method == http.MethodDelete)
	})
	if deleted == nil {
		return nil, nil
	}
	return deleted, first(entries, func(e *journal.Entry) bool {
		return e.Seq > deleted.Seq && e.Operation == deleted.Operation && e.Path == deleted.Path && e.Target == deleted.Target &&
			e.SentStatus == http.StatusNotFound
	})
}

// faultedRequest returns the attempts at the request that the first fault hit, or none if none fired.
func faultedRequest(entries []journal.Entry) []*journal.Entry {
	hit := first(entries, func(e *journal.Entry) bool { return e.Fault != "" })
	for _, attempts := range verdict.Group(entries) {
		if i := slices.Index(attempts, hit); i >= 0 {
			return attempts[i:]
		}
	}
	return nil
}

// known reports whether a clean run had the finding too.
func (b *Baseline) known(f *verdict.Finding) bool {
	same := func(g verdict.Finding) bool {
		return g.Rule == f.Rule && g.Operation == f.Operation && g.Severity == f.Severity
	}
	return slices.ContainsFunc(b.clean.Findings, same) || slices.ContainsFunc(b.again.Findings, same)
}

// refuted reports whether a warning is known to be groundless, given that its run recovered. No duplicate
// was made, and a client that needs only the status of a cut response has nothing to retry.
func refuted(f *verdict.Finding, faulted *journal.Entry) bool {
	return f.Rule == "possible-duplicate" && f.Evidence == "" || f.Rule == "gave-up" && faulted.Delivery == journal.Truncated
}

// meantTwice reports whether what the verdict took for a careless retry is a second, identical request
// that the command makes in any case. A journal alone cannot tell the two apart.
func (b *Baseline) meantTwice(f *verdict.Finding, run *Run) bool {
	switch f.Rule {
	case "key-changed-on-retry", "retry-without-key", "unsafe-retry":
	case "possible-duplicate":
		if f.Evidence == "" {
			return false
		}
	case "retry-after-ignored":
		if e := run.Entry(f.Requests[0]); e.Key != "" && e.Operation.TakesKey() {
			return false
		}
	default:
		return false
	}
	made := twins(run.leadingToExit(), f.Operation)
	return made > 0 && made <= b.twins(f.Operation)
}
