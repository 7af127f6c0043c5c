package check

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// Judge fills in a run's outcome. The runs that it is judged against must have theirs.
func (b *Baseline) Judge(trial *Trial, o *Options) {
	trial.Findings = slices.DeleteFunc(trial.Findings, func(f verdict.Finding) bool { return b.known(&f) || b.meantTwice(&f, trial) })
	faulted := faultedRequest(trial.LeadingToExit())
	attempt := func(e *journal.Entry) bool { return e.Operation.ID == trial.Operation }
	trial.retried = trial.Operation != run.EveryOperation && !trial.scenario.kills() &&
		(len(faulted) > 1 || count(trial.LeadingToExit(), attempt) > count(b.clean.Entries, attempt))

	trial.Outcome, trial.Problems = b.outcome(trial, faulted)
	if suspected := suspicions(trial.Findings); o.Strict && len(suspected) > 0 && len(trial.Problems) == 0 {
		trial.Outcome, trial.Problems = Unsafe, suspected
	}
	if trial.Outcome == GaveUp || trial.Outcome == Unsafe && trial.Rerun != nil && trial.Exit.ExitCode != 0 {
		// If the failure itself was a mistake, say so too: it would be next in line once the duplicate is cured.
		if p := brittleness(trial, faulted); p != nil && !o.Ignores(string(Brittle), trial.Operation) {
			if trial.Problems = append(trial.Problems, *p); trial.Outcome == GaveUp {
				trial.Outcome = Brittle
			}
		}
	}
	switch {
	case trial.Outcome == GaveUp && o.Strict:
		trial.Problems = []run.Problem{gaveUp(trial, faulted)}
	case trial.Outcome == Recovered:
		trial.Findings = slices.DeleteFunc(trial.Findings, func(f verdict.Finding) bool { return refuted(&f, faulted[0]) })
	}
	trial.Fails = trial.Outcome != run.Inconclusive && len(trial.Problems) > 0
}

func (b *Baseline) outcome(trial *Trial, faulted []*journal.Entry) (run.Outcome, []run.Problem) {
	problems, c := run.RuleProblems(trial.Findings, Unsafe), censusOf(&trial.Observed)
	// Without a fault, a difference from the clean run shows only that the command varies.
	if len(faulted) > 0 {
		problems = withCost(problems, trial, faulted, b.surplusOf(trial, c))
	}
	switch {
	case len(problems) > 0:
		return Unsafe, problems
	case len(faulted) == 0 && (trial.onRead || trial.Occurrence > 1 || trial.Operation == run.EveryOperation):
		return run.NotTested, nil
	case trial.Exit.TimedOut:
		return run.Inconclusive, []run.Problem{run.TimedOut(&trial.Run)}
	case trial.Missed != "":
		return run.Inconclusive, []run.Problem{run.Incomplete(&trial.Run)}
	case len(faulted) == 0:
		return run.Inconclusive, []run.Problem{neverFired(trial)}
	}
	if trial.Finished() {
		if lost := b.lossOf(trial, c); lost != nil {
			return LostWrite, []run.Problem{lostWrite(trial, faulted, lost)}
		}
	}
	if trial.Exit.ExitCode == 0 || workFailed(faulted[0]) { // to report work that failed is right
		return Recovered, nil
	}
	if i := slices.IndexFunc(faulted, func(e *journal.Entry) bool { return e.Outcome == journal.Replayed && e.Succeeded() }); i >= 0 && trial.scenario.harmless == nil {
		return BrokeOnReplay, []run.Problem{brokeOnReplay(trial, faulted, faulted[i])}
	}
	return GaveUp, nil
}

// brittleness says why a command that failed plainly should not have, or returns nil.
func brittleness(trial *Trial, faulted []*journal.Entry) *run.Problem {
	if len(faulted) == 0 {
		return nil
	}
	if deleted, refused := ownDeleteRefused(trial.LeadingToExit()); refused != nil && !trial.neverRetries {
		return failedAfterOwnDelete(trial, deleted, refused)
	}
	switch {
	case trial.scenario.harmless != nil:
		return failedWithoutFault(trial, faulted)
	case len(trial.against) == 0 || slices.ContainsFunc(trial.against, func(other *Trial) bool { return other.Outcome != Recovered }):
		return nil
	case trial.onRead:
		return diedOnRead(trial, faulted)
	}
	return failedOnAnotherForm(trial, faulted)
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
func (b *Baseline) meantTwice(f *verdict.Finding, trial *Trial) bool {
	switch f.Rule {
	case "key-changed-on-retry", "retry-without-key", "unsafe-retry":
	case "possible-duplicate":
		if f.Evidence == "" {
			return false
		}
	case "retry-after-ignored":
		if e := trial.Entry(f.Requests[0]); e.Key != "" && e.Operation.TakesKey() {
			return false
		}
	default:
		return false
	}
	made := twins(trial.LeadingToExit(), f.Operation)
	return made > 0 && made <= b.twins(f.Operation)
}
