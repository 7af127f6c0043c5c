package probe

import (
	"net/http"

	evidencefield "github.com/onceplane/onceplane/lab/evidence/field"
)

// This file tells whether a request with another's key has got that other's response.

// longestCounter is the length up to which two ids, or an id and another value, may be equal by chance.
const longestCounter = len("9999")

// isReplayOf reports whether a response has all that the first one and a true replay of it have in common, and no
// more than they. That leaves out whatever the server adds afresh to a replay.
func (t *trial) isReplayOf(first, other *answer) bool {
	if !other.accepted() || first.ReturnedID != "" && !other.refersTo(first.ReturnedID) && !sharesID(first, other) {
		return false
	}
	again := t.persist("the first request again, to see what a replay looks like", first.to, (*answer).busy)
	if !again.accepted() {
		again = first
	} else if first.ReturnedID != again.ReturnedID && !sharesID(first, again) {
		return false // the server replays nothing
	}
	for path, text := range first.values {
		kept, ok := again.values[path]
		if ok && kept == text && other.values[path] != text && !evidencefield.IsTime(text) {
			return false
		}
	}
	for path := range other.values {
		_, inFirst := first.values[path]
		_, inReplay := again.values[path]
		if !inFirst && !inReplay {
			return false
		}
	}
	return other.is(first.Status, again.Status)
}

func sharesID(a, b *answer) bool {
	for path, id := range a.ids() {
		if b.values[path] == id {
			return true
		}
	}
	return false
}

// A borrowing is a request that had the key of the first, and got what looks like the first one's response.
type borrowing struct {
	first, borrowed *answer
	// own is the response to the same request under a key of its own.
	own *answer
	// borrow makes such a request again, with the key of the given one.
	borrow func(request) request
}

// ruleOutChance returns the flaw only if the likeness is no chance. Two users can each have an order 1, and so can two
// collections. The request under its own key has moved one such counter on, so a second pair cannot agree by chance.
func (t *trial) ruleOutChance(flaw *finding, b borrowing) *finding {
	first := b.first
	second := t.anotherLike(b)
	if !second.accepted() || t.isReplayOf(first, second) {
		if b.speaksForItself() {
			return flaw.on(first, b.borrowed)
		}
		return indistinct(first, b.borrowed)
	}
	again := t.send("the second request, with that new key", b.borrow(second.to))
	switch {
	case again.failed(), again.throttled():
		return unwell(again).on(second, again)
	case !t.isReplayOf(second, again):
		return nil
	case first.to.mentions(first.ReturnedID) && len(first.ReturnedID) > longestCounter:
		return indistinct(first, b.borrowed) // the id comes from the key
	}
	return flaw.on(first, b.borrowed)
}

// anotherLike sends the first request under a new key, and with another value if a name has to be unique.
func (t *trial) anotherLike(b borrowing) *answer {
	original := b.first.to
	second := t.send("the first request, with a new key", original.withFreshKey())
	changes := original.changes()
	if second.accepted() || len(changes) == 0 {
		return second
	}
	note := "the first request, with a new key and " + changes[0].String()
	second = t.send(note, original.with(changes[0], 1).withFreshKey())
	if !b.own.accepted() { // the other counter has not moved, so this one has to
		second = t.send(note, original.with(changes[0], 2).withFreshKey())
	}
	return second
}

// speaksForItself reports whether the request could not have got that response if it had run.
func (b borrowing) speaksForItself() bool {
	const long = 12 // such an id is no counter's
	id := b.first.ReturnedID
	if b.own.accepted() {
		return len(id) >= long && !b.own.refersTo(id) || !sameShape(b.borrowed, b.own)
	}
	return b.own.is(http.StatusUnauthorized)
}

// sameShape reports whether two responses could come from one handler: most members of each are in the other.
func sameShape(a, b *answer) bool {
	shared := 0
	for path := range a.values {
		if _, ok := b.values[path]; ok {
			shared++
		}
	}
	return 2*shared > min(len(a.values), len(b.values))
}
