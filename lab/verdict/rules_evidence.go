package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file are for a server whose inside is not known. They ask package evidence how often a write ran.

func (a *attempt) accepted() bool { return a.Committed || a.Outcome == journal.Replayed }

// blindChain returns this attempt and those that it retries without having looked, oldest first.
func (a *attempt) blindChain() []*attempt {
	const longest = 2 * fault.MaxOutageAttempts
	chain := []*attempt{a}
	for a.priorDoubt != nil && len(chain) < longest {
		a = a.prev
		chain = append(chain, a)
	}
	slices.Reverse(chain)
	return chain
}

// howOften asks about attempts that end in the one in question. It returns the one before that which may have run
// too, or nil if the question does not come up.
func (h *history) howOften(attempts []*attempt) (before *attempt, answer evidence.Answer) {
	var entries []*journal.Entry
	last := attempts[len(attempts)-1]
	for _, a := range attempts {
		if !a.MayHaveRun() {
			continue
		}
		entries = append(entries, a.Entry)
		if a != last && (before == nil || !before.accepted()) {
			before = a
		}
	}
	if before == nil || !last.MayHaveRun() {
		return nil, evidence.Answer{}
	}
	return before, h.evidence.HowOften(entries...)
}

const noKeyFix = "If the API takes an idempotency key, send the same one with every attempt; " +
	"if the key has an unusual name, give that with --key. Otherwise turn off automatic retries for %s. " +
	"When its outcome is unknown, read to see whether it took effect, and send it again only if it did not."

func observedDuplicate(h *history, a *attempt) *charge {
	if a.priorDoubt == nil || a.use != nil {
		return nil
	}
	first, answer := h.howOften(a.blindChain())
	if answer.Ran != evidence.Twice || answer.ByObserver { // what only the observer shows is state-differs
		return nil
	}
	c := accuse(Error, first, a).
		saying(leftInDoubt+"It sent %s again as %v with %s. %s %v",
			first, howItEnded(first), a.Operation.ID, a, keyWords(first.Entry, a.Entry), answer.Why, cost{a.request})
	if a.Operation.TakesKey() {
		return c.fixedBy(oneKeyFix, a.keyName())
	}
	return c.fixedBy(noKeyFix, a.Operation.ID)
}

// keyWords says what two attempts had in place of a key that the API takes.
func keyWords(first, second *journal.Entry) string {
	switch {
	case evidence.KeptUndeclaredKey(first, second):
		_, name, _ := strings.Cut(second.UndeclaredKey, ":")
		return fmt.Sprintf("the same %s, %s, which the spec does not declare", name, quote(second.Key))
	case second.HasKey():
		return "a new key"
	}
	return "no idempotency key"
}

func unprovenRetry(h *history, a *attempt) *charge {
	if a.priorDoubt == nil || a.use != nil {
		return nil
	}
	first, answer := h.howOften(a.blindChain())
	if first == nil || answer.Ran != evidence.Unknown {
		return nil
	}
	c := accuse(Warning, first, a).
		saying("Request %v %s, and the client sent %s again as %v with %s. %s",
			first, howItEnded(first), a.Operation.ID, a, keyWords(first.Entry, a.Entry), answer.Why)
	c.evidence = Inferred
	c.doubt = doubtOf(first.Entry, a.Entry, answer)
	c.fix = c.doubt.advice(a.Operation)
	return c
}

// overtakingCopy finds a write that was sent again while the client had nothing new but a wait for the first. That is
// how a client times out if it leaves its first attempt open. But it may mean to send both, so nothing is proved.
func overtakingCopy(h *history, a *attempt) *charge {
	const shortestTimeout = 100 * time.Millisecond
	same := h.byIdentity[a.identity()]
	at := position(same, a)
	if a.use != nil || at == 0 || a.Ended.IsZero() || h.evidence.IsUnderFault() { // the clean runs then say how many are meant
		return nil
	}
	first := same[at-1]
	waited := a.Started.Real.Sub(first.Started.Real)
	if first.use != nil || waited < shortestTimeout || !first.Ended.Real.After(a.Ended.Real) {
		return nil
	}
	// A pool of workers sends its next request when a response has come.
	since := h.attempts[position(h.attempts, same[0]):position(h.attempts, a)]
	wasPrompted := slices.ContainsFunc(since, func(b *attempt) bool {
		return b.Ended.Real.After(first.Started.Real) && a.after(b)
	})
	before, answer := h.howOften([]*attempt{first, a})
	if wasPrompted || before == nil || answer.Ran == evidence.Harmless {
		return nil
	}
	if answer.Ran == evidence.Once && !answer.ByObserver { // the clean run that the observer goes by may have the copy too
		return nil
	}
	c := accuse(Warning, first, a).
		saying("Request %v had had no response for %s when the client sent the same again as %v, with no idempotency key. "+
			"If that was a retry after a timeout, %s may have run twice.", first, span(waited), a, a.Operation.ID)
	c.evidence = Inferred
	c.doubt = &Doubt{MayBeMeant: true}
	c.fix = c.doubt.advice(a.Operation)
	return c
}

func doubtOf(first, second *journal.Entry, answer evidence.Answer) *Doubt {
	if evidence.KeptUndeclaredKey(first, second) {
		return &Doubt{Key: second.UndeclaredKey}
	}
	return &Doubt{ID: answer.Hint}
}

func (d *Doubt) advice(op *journal.Operation) string {
	// Where there are several APIs, a flag's value starts with the name of one.
	quoted := func(value string) string { return shellescape.Quote(op.Label().ID(value)) }
	if d.MayBeMeant {
		return fmt.Sprintf("Send one idempotency key with every attempt. If the client means to send both, add --ignore %s.",
			shellescape.Quote(PossibleDuplicate+":"+op.ID))
	}
	if d.Key != "" {
		return fmt.Sprintf("If the API honours that key, add --key %s. If it does not, add --key %s.",
			quoted(d.Key), quoted("none"))
	}
	return fmt.Sprintf("If a repeat is harmless, add --idempotent %s. If the response names what was made, add --id %s. "+
		"In a check, --observe COMMAND shows the true state.", quoted(op.OwnID()), quoted(cmp.Or(d.ID, "body:PATH")))
}

func serverIgnoredKey(h *history, a *attempt) *charge {
	if a.use == nil || !a.Operation.Proxied {
		return nil
	}
	first, answer := h.howOften(a.use.attempts[:position(a.use.attempts, a)+1])
	if answer.Ran != evidence.Twice {
		return nil
	}
	return accuse(Warning, first, a).
		saying("Requests %v and %v have the same %s, as they should. %s", first, a, a.keyName(), answer.Why).
		fixedBy("The client is right. Make the server honour %s on %s. If it is a stand-in, "+
			"see that the real one does.", a.keyName(), a.Operation.ID)
}

// withEvidence adds to a charge of a changed key what the upstream made of it.
func (c *charge) withEvidence(h *history, a *attempt) *charge {
	first, answer := h.howOften(a.blindChain())
	if answer.Ran == evidence.Twice {
		c.proof = append(c.proof, first)
		return c.saying(leftInDoubt+"It sent the request again as %v with a new %s (%s, where %v had %s). %s %v",
			first, howItEnded(first), a, a.keyName(), quote(a.Key), first, quote(first.Key), answer.Why, cost{a.request})
	}
	c.evidence = Inferred
	return c.saying(leftInDoubt+"It sent the request again as %v with a new %s (%s, where %v had %s). "+
		"A server that honours keys treats that as a separate request.",
		a.priorDoubt, howItEnded(a.priorDoubt), a, a.keyName(), quote(a.Key), a.prev, quote(a.prev.Key))
}
