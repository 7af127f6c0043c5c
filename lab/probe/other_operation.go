package probe

import (
	"bytes"
	"slices"
)

// anotherWrite leaves out the last write, if the key of any other can be tried.
func anotherWrite(p *Probe, w *write) string {
	canLendKey := func(other *write) bool { return other.keyed() && other.next != nil }
	if w.next == nil && slices.ContainsFunc(p.writes, canLendKey) {
		return "no other write follows it"
	}
	return ""
}

func nothingFollows(_ *Probe, w *write) *finding {
	if w.next != nil {
		return nil
	}
	return noSecondWrite.because("No write of another operation follows %s.", w.Operation.ID)
}

func sendFirst(t *trial) { t.earlier = t.first() }

func otherOperation(t *trial) *finding {
	first := t.earlier
	switch {
	case !first.accepted():
		return refused(first)
	case t.own.key == "" && first.to.Header.Get(first.to.keyName) == "":
		return noSecondWrite.because("The next write, %s, has no key, so the probe does not know where one would go.",
			t.taken.Operation.ID)
	}
	borrowed := t.send("the next write, with the key of the first", t.own.withKeyOf(first.to))
	if !borrowed.accepted() {
		return t.borrowedKeyRefused(first, borrowed)
	}
	t.reply = borrowed
	if !t.isReplayOf(first, borrowed) {
		return nil
	}

	unborrowed := t.own
	if t.own.key == first.to.key {
		unborrowed = t.own.withFreshKey()
	}
	own := t.send("the next write, with a key of its own", unborrowed)
	if own.accepted() {
		t.reply = own
	}
	borrow := func(r request) request {
		next := t.own.withKeyOf(r).clone()
		if bytes.Equal(borrowed.to.Plain().Body, first.to.Plain().Body) { // the server may compare the bodies, and only them
			next.Body = r.Plain().Body
		}
		return next
	}
	found := replaysOtherOperation.because("Request #%d, %s, had the key of #%d, %s. It got the response to #%[3]d, "+
		"so its sender believes in work that was not done.", borrowed.Seq, t.taken.Operation.ID, first.Seq, t.run.Operation)
	return t.ruleOutChance(found, borrowing{first: first, borrowed: borrowed, own: own, borrow: borrow})
}

// borrowedKeyRefused takes the refusal to be for the key only if the write works under its own.
func (t *trial) borrowedKeyRefused(first, borrowed *answer) *finding {
	own := t.first()
	switch {
	case borrowed.unauthentic():
		return stoppedBySignature(borrowed).on(first, borrowed)
	case !own.accepted():
		return refused(own)
	case borrowed.failed():
		return unwell(borrowed).on(first, borrowed)
	}
	return nil
}
