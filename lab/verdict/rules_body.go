package verdict

import (
	"bytes"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
)

// The rule in this file finds a client that has used up its request's body in the first attempt.

func bodyLostOnRetry(h *history, a *attempt) *charge {
	const fix = "A stream can be read only once. Keep the body as bytes, or reopen or rewind the stream, " +
		"for every attempt. The key is right: keep it."
	first := h.bodyLostFrom(a)
	if first != nil {
		return accuse(Error, first, a).
			saying("Request %v %s. The client retried it as %v with the same %s, but with %d of the body's %d bytes. "+
				"Such a retry can never succeed.",
				first, howItEnded(first), a, a.keyName(), a.Request.Size, first.Request.Size).
			fixedBy(fix)
	}
	retries := h.bodilessRetries(a)
	if len(retries) > 0 {
		return accuse(Error, append(retries, a)...).
			saying("Request %v %s. Every retry with the same %s, from %v on, announced a body and then sent none of it. "+
				"Such a retry can never succeed.", a, howItEnded(a), a.keyName(), retries[0]).
			fixedBy(fix)
	}
	return nil
}

// bodyLostFrom returns the failed attempt that a retries with no body, or with only the start of it.
func (h *history) bodyLostFrom(a *attempt) *attempt {
	if a.use == nil {
		return nil
	}
	keyed := h.byKey[a.keyID()]
	first := keyed[0]
	if first.sameKey(a) || first.Method != a.Method || first.Path != a.Path || !a.after(first) || !first.invitesRetry() {
		return nil
	}
	if first.use.success != nil && a.after(first.use.success) {
		return nil // that request was over, so this is another
	}
	if a.Request.Size >= first.Request.Size || !bytes.HasPrefix(first.Request.Body, a.Request.Body) {
		return nil
	}
	return first
}

// bodilessRetries returns the retries of a failed attempt, if none of them brought a byte of its body.
func (h *history) bodilessRetries(a *attempt) []*attempt {
	if a.use == nil || !a.invitesRetry() {
		return nil
	}
	whole := h.byKey[a.keyID()]
	incomplete := h.incomplete[a.keyID()]
	retries := incomplete[position(incomplete, a):]
	isBodiless := func(b *attempt) bool { return b.Request.Size == 0 && b.Path == a.Path }
	if xslices.Last(whole) != a || !xslices.All(retries, isBodiless) {
		return nil
	}
	return slices.Clone(retries)
}
