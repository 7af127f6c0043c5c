package verdict

import (
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file are for an upstream. Nobody has said what a retry does there, so they go by what its
// responses name.

// Evidence says how sure a finding on an upstream is.
type Evidence string

// The kinds of evidence.
const (
	Observed Evidence = "observed" // the requests and responses show it
	Inferred Evidence = "inferred" // they make it likely
)

func (a *attempt) accepted() bool { return a.Committed || a.Outcome == journal.Replayed }

// madeAnother reports whether the two responses name different things.
func (a *attempt) madeAnother(b *attempt) bool {
	return a.Named != "" && b.Named != "" && a.Named != b.Named && !journal.IdempotentMethod(a.Method)
}

// acceptedBefore returns the earlier attempt that the upstream accepted too, if a is a blind retry that it accepted.
func (a *attempt) acceptedBefore() *attempt {
	if !a.Operation.Inferred || a.priorDoubt == nil || !a.accepted() || journal.IdempotentMethod(a.Method) {
		return nil
	}
	return a.prev.lastAccepted()
}

// lastAccepted returns the latest that was accepted of this attempt and those that it retries blindly, or nil.
func (a *attempt) lastAccepted() *attempt {
	for ; !a.accepted(); a = a.prev {
		if a.priorDoubt == nil {
			return nil
		}
	}
	return a
}

const unprotectedFix = "If the API takes an idempotency key, send the same one with every attempt; if the key has an unusual name, " +
	"give that with --key. Otherwise turn off automatic retries for %s. When its outcome is unknown, read to see whether it took " +
	"effect, and send it again only if it did not."

func observedDuplicate(a *attempt) *charge {
	first := a.acceptedBefore()
	if first == nil || a.use != nil || !a.madeAnother(first) {
		return nil
	}
	return accuse(Error, first, a).
		saying("Request %v %s, so the client could not know whether it had worked. It sent %s again as %v with no "+
			"idempotency key. %s %v", first, fate(first), a.Operation.ID, a, bothIDs(first, a), cost{a.request}).
		fixedBy(unprotectedFix, a.Operation.ID)
}

func suspectedDuplicate(a *attempt) *charge {
	first := a.acceptedBefore()
	if first == nil || a.use != nil || a.Named != "" && first.Named != "" || a.Operation.Deletes {
		return nil
	}
	c := accuse(Warning, first, a).
		saying("Request %v %s, and the client sent %s again as %v with no idempotency key. The upstream accepted both. "+
			"Its responses hold no new id, so they do not show whether the work was done twice.", first, fate(first), a.Operation.ID, a).
		fixedBy(unprotectedFix+" If a repeat does no harm, use --ignore.", a.Operation.ID)
	c.evidence = Inferred
	return c
}

func serverIgnoredKey(_ *history, a *attempt) *charge {
	if a.use == nil {
		return nil
	}
	earlier := a.use.attempts[:position(a.use.attempts, a)]
	i := slices.IndexFunc(earlier, a.madeAnother)
	if i < 0 {
		return nil
	}
	return accuse(Warning, earlier[i], a).
		saying("Requests %v and %v have the same %s, as they should. %s", earlier[i], a, a.keyName(), bothIDs(earlier[i], a)).
		fixedBy("The client is right. Make the server honour %s on %s. If it is a stand-in, see that the real one does.", a.keyName(), a.Operation.ID)
}

// withEvidence adds to a charge of a changed key what the upstream made of it.
func (c *charge) withEvidence(a *attempt) *charge {
	first := a.acceptedBefore()
	if first != nil && a.madeAnother(first) {
		c.proof = append(c.proof, first)
		return c.saying("Request %v %s, so the client could not know whether it had worked. It sent the request again as %v with a "+
			"new %s (%s, where %v had %s). %s %v",
			first, fate(first), a, a.keyName(), quote(a.Key), first, quote(first.Key), bothIDs(first, a), cost{a.request})
	}
	c.evidence = Inferred
	return c.saying("Request %v %s, so the client could not know whether it had worked. It sent the request again as %v with a new "+
		"%s (%s, where %v had %s). A server that honours keys treats that as a separate request.",
		a.priorDoubt, fate(a.priorDoubt), a, a.keyName(), quote(a.Key), a.prev, quote(a.prev.Key))
}

func bothIDs(a, b *attempt) string {
	return fmt.Sprintf("The upstream accepted both, and returned two different ids: %q and %q.", a.Named, b.Named)
}
