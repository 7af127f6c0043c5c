package verdict

import (
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// A rule is one mistake that a journal can show.
type rule struct {
	name string
	// check looks at one attempt, and returns nil if it sees nothing wrong with it.
	check func(*history, *attempt) *charge
	// title says in a few words what the rule holds against a client. upstreamTitle, if set, does so where the
	// finding rests on evidence.
	title, upstreamTitle string
	// perOperation makes one finding of all that the rule sees in an operation.
	perOperation bool
	// partOf names a rule that would find the same mistake, less exactly. Ignoring that ignores this too.
	partOf string

	// assumesRetry says that the finding is void if its later request is one that the client makes in any case.
	assumesRetry bool
	// refutedIf, if set, says when a run that is known to have recovered voids the finding.
	refutedIf func(f *Finding, faulted *journal.Entry) bool
	// strict says that --strict makes it an error even where its evidence is only inferred.
	strict bool
	// aboutTiming says that the mistake is never the cause of a duplicate.
	aboutTiming bool
}

// The rules that are not found by looking at one attempt alone.
const (
	// PossibleDuplicate is the rule of all that is unproven.
	PossibleDuplicate = "possible-duplicate"
	stateDiffersRule  = "state-differs"
)

var rules = []rule{
	{name: "key-changed-on-retry", check: keyChangedOnRetry, assumesRetry: true, title: "a retry came with a new key"},
	{name: "retry-without-key", check: retryWithoutKey, assumesRetry: true, title: "a retry came with no key"},
	{name: "unsafe-retry", check: unsafeRetry, assumesRetry: true,
		title:         "a call that is not idempotent was retried blindly",
		upstreamTitle: "a write with no key was retried, and ran twice"},
	{name: stateDiffersRule, title: "the observer shows another state than after the clean run"},
	{name: "body-lost-on-retry", check: bodyLostOnRetry, partOf: "key-reused",
		title: "a retry came without the request's body"},
	{name: "body-changed-on-retry", check: bodyChangedOnRetry, partOf: "key-reused",
		title: "a retry kept its key, and changed its body"},
	{name: "key-reused", check: keyReused, title: "one key was used for two different requests"},
	{name: "key-restarts", check: keyRestarts, perOperation: true,
		title: "the command's keys start again each time that it runs"},
	{name: "key-repeated-after-result", check: keyRepeatedAfterResult, title: "an old key was used for a new request"},
	{name: "key-repeated", check: keyRepeated, refutedIf: followsFault,
		title: "a request that had succeeded was sent again with its key"},
	{name: "key-missing", check: keyMissing, perOperation: true, title: "a write came with no key"},
	{name: "key-invalid", check: keyInvalid, perOperation: true, title: "a key was not in the form that the server takes"},
	{name: "key-expired", check: keyExpired, title: "a key was used after it had expired"},
	{name: "retry-after-ignored", check: retryAfterIgnored, assumesRetry: true, strict: true, aboutTiming: true,
		title: "a retry came sooner than the server had asked"},
	{name: "retry-storm", check: retryStorm, assumesRetry: true, aboutTiming: true,
		title: "a request was retried as fast as it failed"},
	{name: "stale-precondition", check: stalePrecondition, perOperation: true,
		title: "a refused update was repeated without a fresh read"},
	{name: "blind-precondition", check: blindPrecondition, perOperation: true, title: "an update came with If-Match: *"},
	{name: "weak-precondition", check: weakPrecondition, perOperation: true, title: "If-Match had a weak tag"},
	{name: "signature-replayed", check: signatureReplayed, perOperation: true,
		title: "a retry was not given a new signature"},
	{name: "first-sent-changed", check: firstSentChanged, title: "a retry changed its First-Sent date"},
	{name: PossibleDuplicate, check: possibleDuplicate, assumesRetry: true, refutedIf: countsAreExact,
		title:         "a create's outcome was unknown, and another create followed",
		upstreamTitle: "a write was sent again, and may have run twice"},
	{name: "server-ignored-key", check: serverIgnoredKey, title: "the server did the work twice with one key"},
	{name: "retried-final-error", check: retriedFinalError, perOperation: true,
		title: "an error that is not retryable was retried"},
	{name: "no-backoff", check: noBackoff, title: "retries came with no pause between them"},
	{name: "gave-up", check: gaveUp, refutedIf: hadNoNeedToRetry, title: "a write that was safe to retry was not retried"},
}

func countsAreExact(f *Finding, _ *journal.Entry) bool { return f.Evidence == "" }

// followsFault is true of a job that was run again whole, with the keys that it had before.
func followsFault(f *Finding, faulted *journal.Entry) bool {
	return slices.Max(f.Requests) > faulted.Seq
}

// hadNoNeedToRetry is true of a cut response, which leaves a client that does not read the body nothing to retry. It
// is also true of an outage, in which to stop is right.
func hadNoNeedToRetry(_ *Finding, faulted *journal.Entry) bool {
	kind := fault.Kind(faulted.Fault)
	return faulted.Delivery == journal.Truncated || kind == fault.Outage || kind == fault.DropThenOutage
}

func ruleNamed(name string) *rule {
	return &rules[slices.IndexFunc(rules, func(r rule) bool { return r.name == name })]
}

// Rules returns the name of every rule.
func Rules() []string { return xslices.Map(rules, func(r rule) string { return r.name }) }
