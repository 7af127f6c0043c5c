package verdict

import (
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file find keys that are absent, malformed or used wrongly.

const freshKeyFix = "Make a fresh random %s (a UUID) for each thing that you mean to do, and send it again only when " +
	"you retry that very request. Do not use a constant, and do not derive it from the request's content."

func keyReused(h *history, a *attempt) *charge {
	if a.use == nil || a.KeyInvalid || a.use.attempts[0] != a || h.bodyLostFrom(a) != nil {
		return nil
	}
	// A request that was refused and not remembered leaves its key free for the corrected one.
	remembered := a.Outcome == journal.Mismatch || a.Outcome == journal.Replayed
	for _, key := range a.keyIDs() {
		earlier := h.byKey[key][:position(h.byKey[key], a)]
		took := func(b *attempt) bool { return remembered || !b.refused() && !b.redirected() }
		// In the user's API a key may belong to its operation: some APIs cancel a payment by that payment's key.
		clashes := func(b *attempt) bool { return took(b) && (!a.Operation.UserAPI || b.Operation.ID == a.Operation.ID) }
		severity := Error
		if !slices.ContainsFunc(earlier, clashes) {
			severity = Warning
		}
		other := xslices.First(earlier, clashes, took)
		if other != nil {
			return accuse(severity, other, a).
				saying("Requests %v (%s) and %v (%s) ask for different things with one %s, %s. %s",
					other, other.Operation.ID, a, a.Operation.ID, key.name, quote(key.key), whatTheServerDid(a)).
				fixedBy(freshKeyFix, key.name)
		}
	}
	if a.Outcome == journal.Mismatch {
		return accuse(Error, a).
			saying("Request %v has the %s %s, which a different request had used before this journal began. %s",
				a, a.keyName(), quote(a.Key), whatTheServerDid(a)).
			fixedBy(freshKeyFix, a.keyName())
	}
	return nil
}

func bodyChangedOnRetry(_ *history, a *attempt) *charge {
	if a.changedFrom == nil {
		return nil
	}
	return accuse(Warning, a.changedFrom, a).
		saying("Request %v retries %v with the same %s, but a value in it has changed, such as a time or an "+
			"attempt's id. This server let that pass. Many refuse a key that comes again with another body.",
			a, a.changedFrom, a.keyName()).
		fixedBy("Make the whole body once, outside the retry loop, and send the same bytes with every attempt.")
}

func keyRestarts(h *history, a *attempt) *charge {
	restart := h.evidence.Restart(a.Entry)
	if restart == nil {
		return nil
	}
	c := accuse(Warning, a).
		fixedBy("If the key stands for one piece of business, such as an invoice, send the same body with it every time. "+
			"Otherwise make a fresh random %s for each request.", a.keyName())
	if restart.Counts {
		c = accuse(Error, a).
			fixedBy("Do not count keys from the start in each process. Make a fresh random %s for each request, "+
				"or save the counter.", a.keyName())
	}
	return c.saying("In the second clean run, request %v has the %s %s, which the first had used for another body. "+
		"The upstream returned the first one's %q, so the client believes in work that was not done.",
		a, a.keyName(), quote(a.Key), restart.ReturnedID)
}

func keyRepeatedAfterResult(h *history, a *attempt) *charge {
	if !a.followsSuccess() {
		return nil
	}
	first := a.use.success
	topics := []topic{{changedTarget, first.Target}}
	if a.use.ran != nil {
		topics = append(topics, aboutItsResources(a.use.ran, changedID)...)
	}
	change := h.index.between(first, a, topics...)
	if change == nil || change.sameKey(a) {
		return nil
	}
	return accuse(Error, first, change, a).
		saying("Request %v succeeded, and %v (%s) then changed the same resource. Request %v asks for the first thing "+
			"again, but with its old %s, %s. %s",
			first, change, change.Operation.ID, a, a.keyName(), quote(a.Key), whatTheServerDid(a)).
		fixedBy(freshKeyFix, a.keyName())
}

func keyRepeated(h *history, a *attempt) *charge {
	if !a.followsSuccess() || a.Committed || keyRepeatedAfterResult(h, a) != nil || keyExpired(h, a) != nil {
		return nil
	}
	return accuse(Warning, a.use.success, a).
		saying("Request %v succeeded, and the client had its response. It then sent the same request with the same "+
			"%s as %v. If it meant to have the work done twice, it was done only once.", a.use.success, a.keyName(), a).
		fixedBy(freshKeyFix, a.keyName())
}

func keyMissing(_ *history, a *attempt) *charge {
	if !a.Operation.TakesKey() || a.Key != "" || a.KeyInvalid ||
		a.Operation.Idempotent && a.Operation.Class != journal.ClassRequired {
		return nil
	}
	c := accuse(Warning, a).
		saying("Request %v has no %s. Had its response been lost, the client could not have sent it again without the "+
			"risk of doing the work twice.", a, a.keyName())
	if a.Operation.Class == journal.ClassRequired {
		c = accuse(Error, a).saying("Request %v has no %s, and %s does not run without one.", a, a.keyName(), a.Operation.ID)
	}
	return c.fixedBy(oneKeyFix, a.keyName())
}

func keyInvalid(_ *history, a *attempt) *charge {
	if !a.Operation.TakesKey() || !a.KeyInvalid {
		return nil
	}
	result := "refused the request"
	if a.Committed {
		result = "ran the request as if it had none, so a retry would run it again"
	}
	return accuse(Error, a).
		saying("The %s of request %v is not in the form that %s takes, and the server %s.",
			a.keyName(), a, a.Operation.ID, result).
		fixedBy("Send exactly one %s, a UUID such as 3f2b8c1e-7a54-4d09-9b6e-0c8f5d2a41e7, with any header that has to "+
			"accompany it. Every API here takes that form.", a.keyName())
}

func keyExpired(_ *history, a *attempt) *charge {
	if a.use == nil {
		return nil
	}
	const fix = "Stop retrying before the key expires. After that, read to see whether the work was done, and if it was " +
		"not, start again with a new key. Never save a key for later requests."
	first := a.use.ran
	lifetime := a.Operation.KeyLifetime()
	// The lifetime is the dialect's. A key that came some other way, such as Operation-Id, has none.
	if first != nil && lifetime > 0 && a.KeyName == "" && a.Key == first.Key &&
		a.Started.Clock.Sub(first.Started.Clock) > lifetime {
		return accuse(Error, first, a).
			saying("Request %v repeats the %s of %v after %s, but a key protects its request for only %s. %s",
				a, a.keyName(), first, span(a.Started.Clock.Sub(first.Started.Clock)), span(lifetime), whatTheServerDid(a)).
			fixedBy(fix)
	}
	if a.Outcome == journal.Expired {
		return accuse(Error, a).
			saying("The server refused request %v because its %s was too old, "+
				"or its date too far from the server's clock.", a, a.keyName()).
			fixedBy(fix)
	}
	return nil
}

func firstSentChanged(_ *history, a *attempt) *charge {
	if a.use == nil {
		return nil
	}
	first := xslices.First(a.use.attempts, func(b *attempt) bool { return b.Key == a.Key })
	if first.FirstSent == a.FirstSent || first.KeyInvalid {
		return nil
	}
	return accuse(Error, first, a).
		saying("Request %v retries %v with the same %s, but its Repeatability-First-Sent is %s where the first had %s. "+
			"The server takes the two headers together, so it no longer sees the same request.",
			a, first, a.keyName(), quote(a.FirstSent), quote(first.FirstSent)).
		fixedBy("Set Repeatability-First-Sent once, together with the request's id, " +
			"and send both unchanged with every attempt.")
}
