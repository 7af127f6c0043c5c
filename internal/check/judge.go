package check

import (
	"slices"

	"github.com/onceplane/onceplane/internal/lab/journal"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

// judgeClean fills in the problems of the clean run, and reports whether other runs can be held against it.
func judgeClean(clean *Run) (usable bool) {
	clean.Problems = ruleProblems(clean.Findings)
	clean.Fails = len(clean.Problems) > 0
	var obstacle Problem
	switch {
	case clean.Exit.TimedOut:
		obstacle = timedOut(clean)
	case clean.Exit.ExitCode != 0:
		obstacle = failedClean(clean)
	case len(clean.Entries) == 0:
		obstacle = noRequest()
	case clean.Missed != "":
		obstacle = incomplete(clean)
	case len(Writes(clean.Entries)) == 0:
		obstacle = noWrite(clean)
	case !slices.ContainsFunc(clean.Entries, func(e journal.Entry) bool { return e.Committed }):
		obstacle = allRefused(clean)
	default:
		return true
	}
	if clean.Fails {
		obstacle.Requests = nil // the broken rule shows those that matter
	}
	clean.Problems = append(clean.Problems, obstacle)
	return false
}

// Judge fills in a run's outcome from what was observed in it and in the clean run. It reads nothing else.
func Judge(run, clean *Run, strict bool) {
	run.Findings = slices.DeleteFunc(run.Findings, func(f verdict.Finding) bool {
		return known(&f, clean) || meantTwice(&f, run, clean)
	})
	struck := struckRequest(run.Entries)
	attempt := func(e *journal.Entry) bool { return e.Operation.ID == run.Operation }
	run.Retried = len(struck) > 1 || count(run.Entries, attempt) > count(clean.Entries, attempt)
	switch run.Outcome, run.Problems = outcome(run, clean, struck); {
	case run.Outcome == GaveUp && strict:
		run.Problems = []Problem{gaveUp(run, struck)}
	case run.Outcome == Recovered:
		run.Findings = slices.DeleteFunc(run.Findings, func(f verdict.Finding) bool { return refuted(&f, struck[0]) })
	}
	run.Fails = run.Outcome != Inconclusive && len(run.Problems) > 0
}

func outcome(run, clean *Run, struck []*journal.Entry) (Outcome, []Problem) {
	problems := ruleProblems(run.Findings)
	// Without a fault, a difference from the clean run shows only that the command varies.
	if len(struck) > 0 {
		problems = withCost(problems, run, surplusOf(run, clean))
	}
	switch {
	case len(problems) > 0:
		return Unsafe, problems
	case run.Exit.TimedOut:
		return Inconclusive, []Problem{timedOut(run)}
	case run.Missed != "":
		return Inconclusive, []Problem{incomplete(run)}
	case len(struck) == 0:
		return Inconclusive, []Problem{neverFired(run)}
	}
	if run.Exit.ExitCode == 0 {
		if lost := shortfallOf(run, clean); lost != nil {
			return LostWrite, []Problem{lostWrite(run, struck, lost)}
		}
		return Recovered, nil
	}
	if replay := successfulReplay(struck); replay != nil {
		return BrokeOnReplay, []Problem{brokeOnReplay(run, struck, replay)}
	}
	return GaveUp, nil
}

// struckRequest returns the attempts at the request that the first fault struck, or none if none fired.
func struckRequest(entries []journal.Entry) []*journal.Entry {
	hit := first(entries, func(e *journal.Entry) bool { return e.Fault != "" })
	for _, attempts := range verdict.Group(entries) {
		if slices.Contains(attempts, hit) {
			return attempts
		}
	}
	return nil
}

func successfulReplay(attempts []*journal.Entry) *journal.Entry {
	for _, e := range attempts {
		// The replay of a request whose work then failed is a good reason to fail.
		if workFailed(e) {
			return nil
		}
		if e.Outcome == journal.Replayed && succeeded(e) {
			return e
		}
	}
	return nil
}

// succeeded reports whether the client received a whole answer that says so.
func succeeded(e *journal.Entry) bool { return e.Delivery == journal.Delivered && e.SentStatus < 400 }

// known reports whether the clean run had the finding too.
func known(f *verdict.Finding, clean *Run) bool {
	return slices.ContainsFunc(clean.Findings, func(g verdict.Finding) bool {
		return g.Rule == f.Rule && g.Operation == f.Operation && g.Severity == f.Severity
	})
}

// refuted reports whether a warning is known to be groundless, given that its run recovered. No duplicate
// was made, and a client that needs only the status of a cut answer has nothing to retry.
func refuted(f *verdict.Finding, struck *journal.Entry) bool {
	return f.Rule == "possible-duplicate" || f.Rule == "gave-up" && struck.Delivery == journal.Truncated
}

// meantTwice reports whether what the verdict took for a careless retry is a second, identical request
// that the command makes in any case. A journal alone cannot tell the two apart.
func meantTwice(f *verdict.Finding, run, clean *Run) bool {
	if !slices.Contains([]string{"key-changed-on-retry", "retry-without-key", "unsafe-retry"}, f.Rule) {
		return false
	}
	made := twins(run.Entries, f.Operation)
	return made > 0 && made <= twins(clean.Entries, f.Operation)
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
