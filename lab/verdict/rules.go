package verdict

import (
	"fmt"
	"slices"
)

// rule looks at one attempt, and returns nil if it sees nothing wrong with it.
type rule struct {
	name  string
	check func(*history, *attempt) *charge
	// title says in a few words what the rule holds against a client.
	title string
	// perOperation makes one finding of all that the rule sees in an operation.
	perOperation bool
	// partOf names a rule that would find the same mistake, less exactly. Ignoring that ignores this too.
	partOf string
}

func rules() []rule {
	return []rule{
		{name: "key-changed-on-retry", check: keyChangedOnRetry, title: "a retry came with a new key"},
		{name: "retry-without-key", check: retryWithoutKey, title: "a retry came with no key"},
		{name: "unsafe-retry", check: unsafeRetry, title: "a call that is not idempotent was retried blindly"},
		{name: "body-lost-on-retry", check: bodyLostOnRetry, title: "a retry came without the request's body", partOf: "key-reused"},
		{name: "key-reused", check: keyReused, title: "one key was used for two different requests"},
		{name: "key-repeated-after-result", check: keyRepeatedAfterResult, title: "an old key was used for a new request"},
		{name: "key-repeated", check: keyRepeated, title: "a request that had succeeded was sent again with its key"},
		{name: "key-missing", check: keyMissing, title: "a write came with no key", perOperation: true},
		{name: "key-invalid", check: keyInvalid, title: "a key was not in the form that the server takes", perOperation: true},
		{name: "key-expired", check: keyExpired, title: "a key was used after it had expired"},
		{name: "retry-after-ignored", check: retryAfterIgnored, title: "a retry came sooner than the server had asked"},
		{name: "stale-precondition", check: stalePrecondition, title: "a refused update was repeated without a fresh read", perOperation: true},
		{name: "blind-precondition", check: blindPrecondition, title: "an update came with If-Match: *", perOperation: true},
		{name: "weak-precondition", check: weakPrecondition, title: "If-Match had a weak tag", perOperation: true},
		{name: "signature-replayed", check: signatureReplayed, title: "a retry was not given a new signature", perOperation: true},
		{name: "first-sent-changed", check: firstSentChanged, title: "a retry changed its First-Sent date"},
		{name: "possible-duplicate", check: possibleDuplicate, title: "a create's outcome was unknown, and another create followed"},
		{name: "server-ignored-key", check: serverIgnoredKey, title: "the server did the work twice with one key"},
		{name: "retried-final-error", check: retriedFinalError, title: "an error that is not retryable was retried", perOperation: true},
		{name: "no-backoff", check: noBackoff, title: "retries came with no pause between them"},
		{name: "gave-up", check: gaveUp, title: "a write that was safe to retry was not retried"},
	}
}

func ruleNamed(name string) rule {
	all := rules()
	return all[slices.IndexFunc(all, func(r rule) bool { return r.name == name })]
}

// Title says in a few words what the finding's rule holds against a client.
func (f *Finding) Title() string {
	switch {
	case f.Evidence == "":
	case f.Rule == "unsafe-retry":
		return "a write with no key was retried, and ran twice"
	case f.Rule == "possible-duplicate":
		return "a write with no key was retried, and may have run twice"
	}
	return ruleNamed(f.Rule).title
}

// Rules returns the name of every rule.
func Rules() []string {
	var names []string
	for _, r := range rules() {
		names = append(names, r.name)
	}
	return names
}

// charge is what a rule holds against an attempt.
type charge struct {
	severity Severity
	proof    []*attempt
	// message is worded on demand, since most charges merge into an earlier finding.
	message  func() string
	fix      string
	evidence Evidence // on an upstream; empty means observed
}

func accuse(severity Severity, proof ...*attempt) *charge {
	return &charge{severity: severity, proof: proof}
}

// saying sets the message. An attempt prints as its number.
func (c *charge) saying(format string, args ...any) *charge {
	c.message = func() string { return fmt.Sprintf(format, args...) }
	return c
}

func (c *charge) fixedBy(format string, args ...any) *charge {
	c.fix = fmt.Sprintf(format, args...)
	return c
}
