package verdict

import "fmt"

// rule looks at one attempt, and returns nil if it sees nothing wrong with it.
type rule struct {
	name  string
	check func(*history, *attempt) *charge
	// perOperation makes one finding of all that the rule sees in an operation.
	perOperation bool
}

func rules() []rule {
	return []rule{
		{name: "key-changed-on-retry", check: keyChangedOnRetry},
		{name: "retry-without-key", check: retryWithoutKey},
		{name: "unsafe-retry", check: unsafeRetry},
		{name: "key-reused", check: keyReused},
		{name: "key-repeated-after-result", check: keyRepeatedAfterResult},
		{name: "key-missing", check: keyMissing, perOperation: true},
		{name: "key-invalid", check: keyInvalid, perOperation: true},
		{name: "key-expired", check: keyExpired},
		{name: "retry-after-ignored", check: retryAfterIgnored},
		{name: "stale-precondition", check: stalePrecondition, perOperation: true},
		{name: "signature-replayed", check: signatureReplayed, perOperation: true},
		{name: "first-sent-changed", check: firstSentChanged},
		{name: "possible-duplicate", check: possibleDuplicate},
		{name: "retried-final-error", check: retriedFinalError, perOperation: true},
		{name: "no-backoff", check: noBackoff},
		{name: "gave-up", check: gaveUp},
	}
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
	message func() string
	fix     string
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
