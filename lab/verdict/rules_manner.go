package verdict

import (
	"net/http"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file find retries that come too soon or cannot succeed.

const (
	// timerSlack forgives a timer that fires a little early.
	timerSlack = 10 * time.Millisecond
	// A client has no back-off if so many retries in a row each come within so long.
	hastyRetries = 3
	hastyGap     = 10 * time.Millisecond
	// A storm is so many attempts at one request within so long.
	stormAttempts = 50
	stormSpan     = 2 * time.Second
)

const backoffFix = "Wait before each retry, and double the wait every time with some randomness: about 100 ms, " +
	"200 ms, 400 ms."

func retryAfterIgnored(h *history, a *attempt) *charge {
	p := a.prev
	if p == nil || !p.told(http.StatusTooManyRequests) && !p.told(http.StatusServiceUnavailable) {
		return nil
	}
	waited := a.Started.Since(p.Ended)
	slack := timerSlack
	fix := "When a 429 or a 503 has Retry-After, wait at least that many seconds before the next attempt."
	if p.RetryAfterDate {
		slack = time.Second
		fix = "Retry-After is either a number of seconds or an HTTP date. Read both forms, " +
			"and wait until then before the next attempt."
	}
	if waited+slack >= p.RetryAfter || h.mayBeAnotherWorker(a, p.RetryAfter-slack) {
		return nil
	}
	c := accuse(Error, p, a)
	switch {
	case a.Operation.WaitsOnlyOn429 && !p.told(http.StatusTooManyRequests): // its SDKs read no wait from a 503
		c.severity = Warning
	case a.Operation.UserAPI && p.Fault != "": // the header was a fault's, and nothing says that this API ever sends one
		c.severity = Warning
		c.evidence = Inferred
	}
	return c.
		saying("Request %v got %d, with a Retry-After header that asked for a wait of %s. "+
			"The client came back as %v after %s. A real service throttles such a client for longer.",
			p, p.SentStatus, span(p.RetryAfter), a, span(waited)).
		fixedBy("%s", fix)
}

// mayBeAnotherWorker reports whether what looks like an early retry need not be one. Without a key nothing ties
// it to the throttled attempt, whose own sender may be the one that comes back once the wait is over.
func (h *history) mayBeAnotherWorker(a *attempt, wait time.Duration) bool {
	if a.use != nil || a.invitesRetry() {
		return false
	}
	same := h.byIdentity[a.identity()]
	return same[len(same)-1].Started.Since(a.prev.Ended) >= wait
}

func noBackoff(_ *history, a *attempt) *charge {
	proof := []*attempt{a}
	for b := a; len(proof) <= hastyRetries; b = b.prev {
		if b.prev == nil || !b.prev.invitesRetry() || b.Started.Since(b.prev.Ended) > hastyGap {
			return nil
		}
		proof = append(proof, b.prev)
	}
	return accuse(Warning, proof...).
		saying("After request %v failed, the client retried at least %d times in a row, each within %s of the last "+
			"failure. That adds load just when a service can least take it.",
			proof[hastyRetries], hastyRetries, span(hastyGap)).
		fixedBy(backoffFix)
}

func retryStorm(_ *history, a *attempt) *charge {
	first := a
	for range stormAttempts - 1 {
		if first.prev == nil || !first.prev.invitesRetry() {
			return nil
		}
		first = first.prev
	}
	took := a.Started.Since(first.Started)
	if took > stormSpan {
		return nil
	}
	return accuse(Error, first, a).
		saying("The client made %d attempts at one request in %s, from %v to %v. Many such clients keep a service "+
			"from ever recovering.", stormAttempts, span(took), first, a).
		fixedBy(backoffFix + " Stop after a few attempts.")
}

func retriedFinalError(h *history, a *attempt) *charge {
	p := a.prev
	// Which errors of the user's API are final is not known.
	if p == nil || !a.Operation.Writes() || a.Operation.UserAPI || !p.refused() || p.invitesRetry() || corrected(p, a) {
		return nil
	}
	if p.IfMatch != "" && p.told(http.StatusPreconditionFailed) {
		return nil // stalePrecondition says it better
	}
	// Another write may have removed the obstacle; under the old key the refusal is only replayed.
	if a.Outcome != journal.Replayed && (a.Succeeded() || h.index.between(p, a, topic{changedAny, anything}) != nil) {
		return nil
	}
	return accuse(Warning, p, a).
		saying("Request %v was refused with %d, which is not retryable. The client sent it again unchanged as %v.",
			p, p.SentStatus, a).
		fixedBy("Retry a 4xx only if it is a 429 or says that it can be retried. Report any other, " +
			"or correct the request first.")
}

// corrected reports whether a retry differs from the refused attempt in something
// that the fingerprint leaves out.
func corrected(refused, retry *attempt) bool {
	keyAtFault := refused.Key == "" || refused.KeyInvalid || refused.Outcome == journal.Mismatch ||
		refused.Outcome == journal.Expired
	return refused.IfMatch != retry.IfMatch || refused.NonceReused || refused.StaleTimestamp ||
		refused.Request.Get("Content-Type") != retry.Request.Get("Content-Type") ||
		keyAtFault && refused.Key != retry.Key
}

func signatureReplayed(_ *history, a *attempt) *charge {
	const fix = "Sign every attempt again, with a new nonce and the current time. Only the ClientToken stays the same."
	switch {
	case a.NonceReused:
		proof := []*attempt{a}
		if a.prev != nil {
			proof = append(proof, a.prev)
		}
		return accuse(Error, proof...).
			saying("Request %v has a SignatureNonce that was used before. The server refuses that as a replay attack "+
				"before it looks at anything else, so the request cannot succeed.", a).
			fixedBy(fix)
	case a.StaleTimestamp:
		return accuse(Warning, a).
			saying("Request %v was signed with an old Timestamp. The server refuses one that is more than 15 "+
				"minutes off.", a).
			fixedBy(fix)
	}
	return nil
}
