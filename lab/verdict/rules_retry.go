package verdict

import (
	"cmp"
	"net/http"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file find retries that can do the work twice.

const oneKeyFix = "Make one random %s (a UUID) for each thing that you mean to do, before the first attempt and " +
	"outside the retry loop, and send that same value with every attempt. The server then does the work once and " +
	"gives each retry the first response."

// leftInDoubt starts a message. It takes an attempt, and [howItEnded].
const leftInDoubt = "Request %v %s, so the client could not know whether it had worked. "

// duplicateSeverity is milder on the methods that leave the same state when
// repeated (RFC 9110 §9.2.2), and on a merge patch, which does too.
func duplicateSeverity(a *attempt) Severity {
	if journal.IdempotentMethod(a.Method) {
		return Warning
	}
	return Error
}

func keyChangedOnRetry(h *history, a *attempt) *charge {
	if a.priorDoubt == nil || a.use == nil || a.sameKey(a.prev) {
		return nil
	}
	c := accuse(duplicateSeverity(a), cmp.Or(committedUnderKeyOf(a.prev), a.priorDoubt), a.priorDoubt, a.prev, a).
		fixedBy(oneKeyFix, a.keyName())
	if a.Operation.Proxied {
		return c.withEvidence(h, a)
	}
	return c.
		saying(leftInDoubt+"It sent the request again as %v "+
			"with a new %s (%s, where %v had %s), and the server treated that as a separate request. %v",
			a.priorDoubt, howItEnded(a.priorDoubt), a, a.keyName(), quote(a.Key), a.prev, quote(a.prev.Key), cost{a.request})
}

// committedUnderKeyOf returns the attempt that did the work, among this one and those just before it with its key.
func committedUnderKeyOf(last *attempt) *attempt {
	for a := last; a != nil && a.use != nil && a.sameKey(last); a = a.prev {
		if a.Committed {
			return a
		}
	}
	return nil
}

func retryWithoutKey(h *history, a *attempt) *charge {
	if a.priorDoubt == nil || a.use != nil || !a.Operation.TakesKey() || a.Operation.Idempotent || guardedByTag(a) {
		return nil
	}
	if a.Operation.Proxied {
		return observedDuplicate(h, a)
	}
	return accuse(duplicateSeverity(a), a.priorDoubt, a).
		saying(leftInDoubt+"It sent the request again as %v with no %s, "+
			"so the server could not tell that it was a retry. %v",
			a.priorDoubt, howItEnded(a.priorDoubt), a, a.keyName(), cost{a.request}).
		fixedBy(oneKeyFix, a.keyName())
}

// guardedByTag is true of a retry to the mock with the tag of the attempt in doubt, which that attempt moved if it worked.
func guardedByTag(a *attempt) bool {
	op := a.Operation
	return op.UserAPI && op.Editable && !op.Creates && a.IfMatch != "" && a.IfMatch != "*" &&
		a.IfMatch == a.priorDoubt.IfMatch
}

func unsafeRetry(h *history, a *attempt) *charge {
	switch {
	case a.Operation.Proxied && a.Operation.TakesKey(), a.Operation.Idempotent:
		return nil
	case a.Operation.Proxied:
		return observedDuplicate(h, a)
	case a.priorDoubt == nil || a.Operation.Class != journal.ClassRepeats:
		return retryAfterHold(h, a)
	case guardedByTag(a), evidence.KeptUndeclaredKey(a.priorDoubt.Entry, a.Entry):
		return nil
	}
	if a.Operation.UserAPI && a.priorDoubt.told(http.StatusServiceUnavailable) && !a.priorDoubt.Committed {
		return nil // many APIs promise that a 503 has done nothing, and this one had not
	}
	return accuse(Error, a.priorDoubt, a).
		saying(leftInDoubt+"It sent the request again as %v, "+
			"but %s runs every time that it arrives, and no key can prevent that. %v",
			a.priorDoubt, howItEnded(a.priorDoubt), a, a.Operation.ID, cost{a.request}).
		fixedBy("Turn off automatic retries for %s. When its outcome is unknown, read the resource to see whether it "+
			"took effect and send it again only if it did not, or report the error.", a.Operation.ID)
}

// retryAfterHold finds work that was done, reported as failed, and done again once
// the key's hold had run out.
func retryAfterHold(h *history, a *attempt) *charge {
	if a.use == nil || a.Outcome != journal.Executed {
		return nil
	}
	first := a.use.ran
	if first == nil || !first.KeyHeld || !a.after(first) || h.readBetween(first, a) {
		return nil
	}
	return accuse(Error, first, a).
		saying("Request %v %s although its work was done, and its key was blocked for a while. The client sent it again "+
			"as %v after the block had ended, without checking whether the work was there, and it ran again. %v",
			first, howItEnded(first), a, cost{a.request}).
		fixedBy("After a %d from %s the key no longer protects you. Read %s first, and send the request again only if "+
			"its result is not there.", first.Status, a.Operation.ID, whereToLook(a))
}

func possibleDuplicate(h *history, a *attempt) *charge {
	if a.priorDoubt != nil && (a.Operation.Proxied || a.UndeclaredKey != "") {
		return unprovenRetry(h, a)
	}
	if a.Operation.Proxied {
		return overtakingCopy(h, a)
	}
	if !a.Operation.Creates || a.Operation.Idempotent || a.doubt == nil || a.retried || !a.abandoned() {
		return nil
	}
	creates := h.index.inSameAPI(a, topic{triedCreate, a.Operation.ID})
	next := xslices.First(creates[position(creates, a):], func(b *attempt) bool {
		return b.after(a) && b.Principal == a.Principal && b.request.attempts[0] == b && b.identity() != a.identity()
	})
	if next == nil || h.readBetween(a.doubt, next) {
		return nil
	}
	return accuse(Warning, a.doubt, next).
		saying("Request %v %s, and the client never found out what became of it. It went on to %v, a different %s. "+
			"If that was meant to replace the first, there may now be two: %v %s.",
			a.doubt, howItEnded(a.doubt), next, a.Operation.ID, a.doubt, whetherItRan(a.request)).
		fixedBy("Retry with the same body and the same key. Make generated names and timestamps once, outside the retry " +
			"loop. If you do give up, list the collection before you create another.")
}

func gaveUp(h *history, a *attempt) *charge {
	if a.use == nil || a.retried || !a.abandoned() || !a.invitesRetry() || a.unknown() && h.readBetween(a, nil) {
		return nil
	}
	if h.bodyLostFrom(xslices.Last(h.byKey[a.keyID()])) != nil || len(h.bodilessRetries(a)) > 0 {
		return nil // it did try again
	}
	return accuse(Warning, a).
		saying("Request %v %s, and the client did not try again, although its %s made that safe. It %s.",
			a, howItEnded(a), a.keyName(), whetherItRan(a.request)).
		fixedBy("Retry with the same %s, waiting longer each time, after a lost response, a 5xx, a 429, or a response that "+
			"says that the request is still running or can be retried.", a.keyName())
}
