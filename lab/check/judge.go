package check

import (
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// Judge fills in a run's outcome. The runs that it is judged against must have theirs.
func (b *Baseline) Judge(trial *Trial, o *Options) {
	faulted := faultedRequest(trial.LeadingToExit())
	trial.Findings = slices.DeleteFunc(trial.Findings, func(f verdict.Finding) bool { return b.explains(&f, trial, faulted) })
	trial.retried = b.retried(trial, faulted)
	trial.Outcome, trial.Problems = b.outcome(trial, faulted, o)
	b.lookPastAccepted(trial, faulted, o)
	if o.Service.Given() {
		trial.adviseDerivedKey()
	}

	if o.Strict && len(trial.Problems) == 0 {
		trial.failOnSuspicion()
	}
	if !o.Ignores(string(Brittle), trial.Operation) {
		trial.addBrittleness(faulted)
	}
	if trial.Outcome == Recovered || trial.Outcome == GaveUp && trial.scenario.lasts() {
		trial.Findings = slices.DeleteFunc(trial.Findings, func(f verdict.Finding) bool { return f.RefutedByRecovery(faulted[0]) })
	}
	if len(trial.Problems) == 0 {
		trial.noteDoubts(faulted, o)
	}
	o.SetAsideAccepted(&trial.Run)
	trial.Fails = len(trial.Problems) > 0 && trial.Outcome != run.Inconclusive && (trial.Outcome != Unproven || o.Strict)
}

// explains reports whether the clean runs show a finding to be no news, or no mistake.
func (b *Baseline) explains(f *verdict.Finding, trial *Trial, faulted []*journal.Entry) bool {
	switch {
	case f.ByObserver():
		// Without a fault or a repeat, a difference from the clean run shows only that the command varies.
		return len(faulted) == 0 && trial.Evidence.Culprit() == nil
	case restsOnProvenRepeat(f, trial.Evidence):
		return false
	case f.AssumesRetry() && b.meantTwice(trial, f.Operation):
		return true
	}
	return b.isInCleanRuns(f)
}

// restsOnProvenRepeat reports whether a finding assumes a retry, and the evidence shows that there was one.
func restsOnProvenRepeat(f *verdict.Finding, proof *evidence.Run) bool {
	return f.AssumesRetry() && slices.ContainsFunc(proof.Repeats(), func(repeat evidence.Repeat) bool {
		return !repeat.SameKey && slices.Contains(f.Requests, repeat.Later.Seq)
	})
}

func (b *Baseline) isInCleanRuns(f *verdict.Finding) bool {
	same := func(g verdict.Finding) bool {
		return g.Rule == f.Rule && g.Operation == f.Operation && g.Severity == f.Severity && !g.Unproven()
	}
	return slices.ContainsFunc(b.clean.Findings, same) || slices.ContainsFunc(b.again.Findings, same)
}

// meantTwice reports whether the run has identical requests to an operation only as often as the clean runs do.
// A journal alone cannot tell those from a careless retry.
func (b *Baseline) meantTwice(trial *Trial, operation string) bool {
	made := twins(trial.LeadingToExit(), operation)
	return made > 0 && made <= b.twins(operation)
}

func (b *Baseline) retried(trial *Trial, faulted []*journal.Entry) bool {
	if trial.Operation == run.EveryOperation || trial.scenario.kills() {
		return false
	}
	isAttempt := func(e *journal.Entry) bool { return e.Operation.ID == trial.Operation }
	return len(faulted) > 1 || count(trial.LeadingToExit(), isAttempt) > count(b.clean.Entries, isAttempt)
}

func (b *Baseline) outcome(trial *Trial, faulted []*journal.Entry, o *Options) (run.Outcome, []run.Problem) {
	c := censusOf(&trial.Observed)
	problems := trial.unsafeProblems(faulted, b.surplusOf(trial, c, len(faulted) > 0))
	switch {
	case len(problems) > 0:
		return Unsafe, problems
	case trial.ServiceDied():
		return run.Inconclusive, []run.Problem{run.ServiceDied(&trial.Run)}
	case len(faulted) == 0 && (trial.onRead || trial.Occurrence > 1 || trial.Operation == run.EveryOperation):
		return run.NotTested, nil
	case trial.Exit.TimedOut:
		return run.Inconclusive, []run.Problem{run.TimedOut(&trial.Run)}
	case trial.Missed != "":
		return run.Inconclusive, []run.Problem{run.Incomplete(&trial.Run)}
	case len(faulted) == 0:
		return run.Inconclusive, []run.Problem{neverFired(trial)}
	}
	lost := b.lossOf(trial, c)
	doubt := b.doubtAboutFallback(trial, faulted, lost, o)
	switch {
	case doubt != nil:
		return doubt.Outcome, []run.Problem{*doubt}
	case trial.scenario.lasts() && b.ranOutOfAttempts(trial, faulted, o):
		return GaveUp, nil
	case lost != nil && b.worksLate && !b.answered.isReachedBy(trial.Entries):
		return run.Inconclusive, []run.Problem{mayBeLate(faulted, lost, o)}
	case lost != nil:
		return LostWrite, []run.Problem{lostWrite(trial, faulted, lost)}
	case trial.scenario.lasts():
		return Recovered, nil
	}
	if trial.Exit.ExitCode == 0 || workFailed(faulted[0]) { // to report work that failed is right
		return Recovered, nil
	}
	// The upstream, and not the fault, may be why the command failed.
	if disturbance, found := trial.Disturbance(); found {
		return run.Inconclusive, []run.Problem{disturbance}
	}
	replay := slices.IndexFunc(faulted, func(e *journal.Entry) bool { return e.Outcome == journal.Replayed && e.Succeeded() })
	if replay >= 0 && trial.scenario.harmless == nil && !trial.upstreamFailed() {
		return BrokeOnReplay, []run.Problem{brokeOnReplay(trial, faulted, faulted[replay])}
	}
	return GaveUp, nil
}

// upstreamFailed reports whether an upstream answered a request with an error of its own, which no fault caused.
func (t *Trial) upstreamFailed() bool {
	return slices.ContainsFunc(t.Entries, func(e journal.Entry) bool { return e.Outcome == journal.Unknown && e.Fault == "" })
}

// failOnSuspicion makes errors of the warnings that only the API's owner could settle.
func (t *Trial) failOnSuspicion() {
	var suspected []verdict.Finding
	for _, f := range t.Findings {
		if f.FailsIfStrict() {
			f.Severity = verdict.Error
			suspected = append(suspected, f)
		}
	}
	if len(suspected) > 0 {
		t.Outcome = Unsafe
		t.Problems = run.RuleProblems(suspected, Unsafe)
	}
}

// addBrittleness also speaks of a failure that led to a duplicate: it would be next in line once that is cured.
func (t *Trial) addBrittleness(faulted []*journal.Entry) {
	failedAndReran := t.Found() == Unsafe && t.Rerun != nil && t.Exit.ExitCode != 0
	if t.Outcome != GaveUp && !failedAndReran || t.scenario.lasts() {
		return
	}
	problem := brittleness(t, faulted)
	if problem == nil {
		return
	}
	t.Problems = append(t.Problems, *problem)
	if t.Outcome == GaveUp {
		t.Outcome = Brittle
	}
}

// noteDoubts is for a run in which nothing is proved wrong.
func (t *Trial) noteDoubts(faulted []*journal.Entry, o *Options) {
	t.Problems = unprovenProblems(t.Findings)
	switch {
	case len(t.Problems) > 0:
		t.Outcome = Unproven
	case t.Outcome == GaveUp && o.Strict:
		t.Problems = []run.Problem{gaveUp(t, faulted)}
	}
}

// carriedOn reports whether the command got over the fault, as far as is known.
func (t *Trial) carriedOn() bool {
	return t.Outcome == Recovered || t.Found() == Unproven && t.Exit.ExitCode == 0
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
	case trial.upstreamFailed():
		return nil
	case trial.scenario.harmless != nil:
		return failedWithoutFault(trial, faulted)
	case len(trial.against) == 0 || slices.ContainsFunc(trial.against, func(other *Trial) bool { return !other.carriedOn() }):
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
		sameTarget := e.Operation == deleted.Operation && e.Path == deleted.Path && e.Target == deleted.Target
		return e.Seq > deleted.Seq && sameTarget && e.SentStatus == http.StatusNotFound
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
	count := 0
	asked := map[request]bool{}
	keysSeen := map[keyed]bool{}
	for i := range entries {
		e := &entries[i]
		r := request{e.Path, e.Fingerprint}
		if e.Operation.ID != operation || keysSeen[keyed{r, e.Key}] {
			continue
		}
		keysSeen[keyed{r, e.Key}] = e.HasKey()
		if asked[r] {
			count++
		}
		asked[r] = true
	}
	return count
}
