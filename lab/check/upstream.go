package check

import (
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file has what is different when the server is an upstream, whose inside the check cannot see.

// ignoredKeys returns the attempts whose work an upstream did a second time under one key. That is no fault of the
// client's. The attempt that counts is the last, whose response the client has if it has any.
func ignoredKeys(entries []journal.Entry) map[*journal.Entry]bool {
	type request struct{ key, fingerprint string }
	ignored, last := map[*journal.Entry]bool{}, map[request]*journal.Entry{}
	for i := range entries {
		if e := &entries[i]; e.Operation.Inferred && e.Operation.TakesKey() && len(e.Effects) > 0 {
			r := request{e.Key, e.Fingerprint}
			if last[r] != nil {
				ignored[last[r]] = true
			}
			last[r] = e
		}
	}
	return ignored
}

// mayHaveWorked reports whether an upstream accepted a write that could be a duplicate, and did not say what it made.
func mayHaveWorked(e *journal.Entry) bool {
	return e.Operation.Inferred && e.Committed && e.Named == "" && !leavesSameState(e)
}

// suspicions returns the warnings that only a spec or the inside of the server could settle. They fail a run under --strict.
func suspicions(findings []verdict.Finding) []run.Problem {
	var suspected []verdict.Finding
	for _, f := range findings {
		if (f.Rule == "possible-duplicate" || f.Rule == "retry-after-ignored") && f.Evidence == verdict.Inferred {
			f.Severity = verdict.Error
			suspected = append(suspected, f)
		}
	}
	return run.RuleProblems(suspected, Unsafe)
}

// unseen says what a check cannot tell of an upstream.
func (b *Baseline) unseen(say func(names []string, format string)) {
	var unnamed, unmatched []string
	for _, op := range b.clean.Writes() {
		switch u := b.usage(op.ID); {
		case !op.Inferred:
		case u == nil:
			unmatched = append(unmatched, op.ID)
		case !op.Deletes && slices.ContainsFunc(u.requests, func(r *request) bool { return mayHaveWorked(r.Entry) }):
			unnamed = append(unnamed, op.ID)
		}
	}
	say(unnamed, "Whether the upstream does %s twice: its responses hold no new id, so a duplicate cannot be seen. "+
		"--strict fails a retry of it that has no key.")
	say(unmatched, "The writes that only one clean run made: %s. Use the same names in every run, and empty the upstream with --setup.")
}
