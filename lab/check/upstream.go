package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file has what is different when the server is an upstream, whose inside the check cannot see.

// upstreamFailure returns an error if the upstream, and no fault, made a request go wrong. Such a run says nothing of the client.
func upstreamFailure(x *Execution) error {
	if e := first(x.Entries, func(e *journal.Entry) bool { return e.UpstreamFailure != "" }); e != nil {
		return errors.New(e.UpstreamFailure)
	}
	outwaited := func(e *journal.Entry) bool {
		return e.Operation.Inferred && e.Fault == "" && e.Delivery == journal.HungUp && !cancelledByFault(e, x.Entries)
	}
	if x.Exit.Killed || first(x.Entries, outwaited) == nil {
		return nil
	}
	// A client may also cancel a request that it no longer needs. Then it neither retries nor fails.
	unexplained := x.Exit.ExitCode != 0 && !x.Exit.TimedOut && first(x.Entries, func(e *journal.Entry) bool { return e.Fault != "" }) == nil
	for _, attempts := range verdict.Group(x.Entries) {
		if i := slices.IndexFunc(attempts, outwaited); i >= 0 && (unexplained || i < len(attempts)-1) {
			e := attempts[i]
			return fmt.Errorf("the upstream is too slow for the command, which stopped waiting for %s although no fault held it", e.Operation.ID)
		}
	}
	return nil
}

// cancelledByFault reports whether the client left a request just as a fault ended another, as one does that
// stops all its work at the first error.
func cancelledByFault(left *journal.Entry, entries []journal.Entry) bool {
	const moment = 250 * time.Millisecond
	return first(entries, func(e *journal.Entry) bool { return e.Fault != "" && left.Ended.Real.Sub(e.Ended.Real).Abs() < moment }) != nil
}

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
func suspicions(findings []verdict.Finding) []Problem {
	var suspected []verdict.Finding
	for _, f := range findings {
		if (f.Rule == "possible-duplicate" || f.Rule == "retry-after-ignored") && f.Evidence == verdict.Inferred {
			f.Severity = verdict.Error
			suspected = append(suspected, f)
		}
	}
	return ruleProblems(suspected, Unsafe)
}

const (
	pointItAtTheProxy = "Point the client at the proxy. The command's environment has ONCEPLANE_API_URL, which is new in every run. " +
		"If the client reads another name, set it as in --env 'BASE_URL={api}'. A $VARIABLE in the command's own arguments needs sh -c '…' around it."
	nameTheWrite     = " If one of these requests does, name it with --write."
	emptyTheUpstream = "The upstream still has what the first run made. Empty it before each run with --setup, which gets its " +
		"address in $ONCEPLANE_UPSTREAM_URL. "
)

// forUserAPI rewords the obstacle of a clean run, whose advice is for the emulator.
func (o *Options) forUserAPI(p *Problem, repeated bool) {
	if o.Upstream.URL == "" && o.Spec != nil {
		p.Message = strings.ReplaceAll(p.Message, "the emulator with this run's credentials", "the mock")
		p.Fix = strings.NewReplacer(pointItHere, strings.Replace(pointItAtTheProxy, "proxy", "mock", 1), checkAWrite, checkAWrite+nameTheWrite,
			hasNoPath, "ONCEPLANE_API_URL ends in the path of the spec's first server.", "onceplane serve`", "onceplane serve --spec`").Replace(p.Fix)
	}
	if o.Upstream.URL == "" {
		return
	}
	p.Message = strings.NewReplacer("the emulator with this run's credentials", "the proxy", ", with a new sandbox,", ",").Replace(p.Message)
	p.Fix = strings.NewReplacer(pointItHere, pointItAtTheProxy, tryItInASandbox, "Make it exit 0 against the upstream itself first.",
		checkAWrite, checkAWrite+nameTheWrite).Replace(p.Fix)
	if repeated && o.Setup == "" {
		p.Fix = emptyTheUpstream + p.Fix
	}
}

// unseen says what a check cannot tell of an upstream.
func (b *Baseline) unseen(say func(names []string, format string)) {
	var unnamed, unmatched []string
	for _, op := range Writes(b.clean.Entries) {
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
