package probe

import (
	"bytes"
	"net/http"
	"slices"
)

// This file has the experiments that take a key where it does not belong.

func nothingFollows(_ *Probe, w *write) *finding {
	if w.next != nil {
		return nil
	}
	return alone.because("No write of another operation follows %s.", w.Operation.ID)
}

func otherOperation(t *trial) *finding {
	first := t.earlier
	switch {
	case !first.accepted():
		return refused(first)
	case t.own.key == "" && first.to.Header.Get(first.to.keyName) == "":
		return alone.because("The next write, %s, has no key, so the probe does not know where one would go.", t.port.Operation.ID)
	}
	borrowed := t.send("the next write, with the key of the first", t.own.withKeyOf(first.to))
	if !borrowed.accepted() {
		// The refusal was for the key only if the write works under its own.
		switch own := t.first(); {
		case borrowed.unauthentic():
			return signature(borrowed).on(first, borrowed)
		case !own.accepted():
			return refused(own)
		case borrowed.failed():
			return unwell(borrowed).on(first, borrowed)
		}
		return nil
	}
	if t.reply = borrowed; !t.isReplayOf(first, borrowed) {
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
	return t.confirm(first, borrowed, own, borrow, replaysOtherOperation.because("Request #%d, %s, had the key of #%d, %s. It got the response to #%[3]d, "+
		"so its sender believes in work that was not done.", borrowed.Seq, t.port.Operation.ID, first.Seq, t.run.Operation))
}

func noOtherUser(p *Probe, _ *write) *finding {
	if len(p.otherUser) > 0 {
		return nil
	}
	return oneUser.because("The probe has no second user's credential.")
}

func otherUser(t *trial) *finding {
	replaces, adds := false, false
	for name, values := range t.otherUser {
		own := t.own.Header[name]
		replaces, adds = replaces || own != nil && !slices.Equal(own, values), adds || own == nil
	}
	if !replaces && !adds {
		return sameUser.because("The request has the value of --other-user already.")
	}
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	borrow := func(r request) request { return r.withHeader(t.otherUser) }
	theirs := borrow(t.own)
	borrowed := t.send("the same request, from the other user", theirs)
	toLogin := borrowed.is(http.StatusFound, http.StatusSeeOther) && borrowed.ReturnedID == "" && borrowed.values["Location"] != first.values["Location"]
	switch {
	case borrowed.failed(), borrowed.throttled():
		return unwell(borrowed).on(first, borrowed)
	case toLogin, borrowed.unauthentic() && !t.isAUser(borrowed):
		return strangeUser.because("Request #%d, from the other user, got %s. It may never have come as far as the key.", borrowed.Seq, borrowed).on(first, borrowed)
	case !t.isReplayOf(first, borrowed):
		t.knowsOtherUser.CompareAndSwap(false, borrowed.accepted())
		return nil
	}
	own := t.send("the other user's request, with a key of its own", theirs.withFreshKey())
	problem := t.confirm(first, borrowed, own, borrow, replaysOtherUser.because("Request #%d came from another user, with the key of #%d. It got the response to #%[2]d. "+
		"Whoever guesses or shares a key reads someone else's data.", borrowed.Seq, first.Seq))
	if problem != nil && !replaces {
		return sameUser.because("The request has no such header as --other-user gives, so the server may have taken #%d for the first user's.", borrowed.Seq).on(first, borrowed)
	}
	return problem
}

// isAUser tells a user who may not make this request, or use this key, from a credential that is wrong.
func (t *trial) isAUser(got *answer) bool {
	if !got.is(http.StatusForbidden) || t.own.signed() {
		return false
	}
	wrong := http.Header{}
	for name, values := range t.otherUser {
		wrong.Set(name, values[0]+"x")
	}
	return t.knowsOtherUser.Load() || t.controlOf(got.to).accepted() ||
		t.send("the same request, with a credential that is wrong", t.own.withHeader(wrong)).is(http.StatusUnauthorized)
}

// confirm rules out chance, once a request with a borrowed key has got what looks like the first one's response. Two
// users can each have an order 1, and so can two collections. The request under its own key has moved one such
// counter on, so a second pair of requests cannot agree by chance.
func (t *trial) confirm(first, borrowed, own *answer, borrow func(request) request, found *finding) *finding {
	second := t.send("the first request, with a new key", first.to.withFreshKey())
	if changes := first.to.changes(); !second.accepted() && len(changes) > 0 { // a name may have to be unique
		note := "the first request, with a new key and " + changes[0].String()
		if second = t.send(note, first.to.with(changes[0], 1).withFreshKey()); !own.accepted() { // then this counter has to move
			second = t.send(note, first.to.with(changes[0], 2).withFreshKey())
		}
	}
	if second.accepted() && !t.isReplayOf(first, second) {
		again := t.send("the second request, with that new key", borrow(second.to))
		switch {
		case again.failed(), again.throttled():
			return unwell(again).on(second, again)
		case !t.isReplayOf(second, again):
			return nil
		case first.ReturnedID != "" && first.to.mentions(first.ReturnedID) && len(first.ReturnedID) > longestCounter:
			return indistinct(first, borrowed) // the id comes from the key
		}
		return found.on(first, borrowed)
	}
	const long = 12 // such an id is no counter's
	if own.accepted() && (len(first.ReturnedID) >= long && !own.refersTo(first.ReturnedID) || !sameShape(borrowed, own)) || own.is(http.StatusUnauthorized) {
		return found.on(first, borrowed)
	}
	return indistinct(first, borrowed)
}

// sameShape reports whether two responses could come from one handler: most members of each are in the other.
func sameShape(a, b *answer) bool {
	shared := 0
	for path := range a.values {
		if _, ok := b.values[path]; ok {
			shared++
		}
	}
	return 2*shared >= min(len(a.values), len(b.values))+1
}
