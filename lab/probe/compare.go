package probe

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
)

// This file tells whether two responses are about the same thing. In doubt it does not know.

// longestCounter is the length up to which two ids, or an id and another value, may be equal by chance.
const longestCounter = len("9999")

type likeness int

const (
	unknown likeness = iota
	same
	different
)

// compare holds two successes under one key against each other. It may send requests to settle that.
func (t *trial) compare(a, b *answer) likeness {
	if a.ReturnedID == "" && b.ReturnedID == "" && !t.subject.idPathKnown {
		t.subject.idPath, t.subject.idPathKnown = t.findIDPath(a), true
	}
	switch t.nameByIDPath(a, b); {
	case a.ReturnedID == "" || b.ReturnedID == "":
		return unknown
	case a.ReturnedID == b.ReturnedID:
		return same
	case a.is(http.StatusAccepted) != b.is(http.StatusAccepted), a.placeOf(a.ReturnedID) != b.placeOf(b.ReturnedID):
		// One may name a job and the other its result, or one has lost its Location.
		if a.refersTo(b.ReturnedID) || b.refersTo(a.ReturnedID) {
			return same
		}
		return unknown
	}
	// What they name may be each response's own id. Then another id stays under one key, and changes with the key.
	shared, others := a.ids(), b.ids()
	maps.DeleteFunc(shared, func(path, id string) bool { return others[path] != id || a.to.mentions(id) && len(id) > longestCounter })
	if len(shared) == 0 {
		return different
	}
	control := t.controlOf(a.to)
	if !control.accepted() {
		return unknown
	}
	for path, id := range control.ids() {
		if shared[path] != "" && shared[path] != id {
			return same
		}
	}
	return different
}

// leavesSameState reports whether two successes that name nothing still show that the second did no harm.
func leavesSameState(a, b *answer) bool {
	if a.to.Method != http.MethodPatch {
		return a.to.needsNoKey() && a.ReturnedID == b.ReturnedID
	}
	if tag := a.Header.Get("ETag"); strings.HasPrefix(tag, `"`) && tag == b.Header.Get("ETag") {
		return true
	}
	return a.refersTo(a.Target[strings.LastIndex(a.Target, "/")+1:]) && maps.Equal(a.values, b.values)
}

// timeLike matches a value that two responses share by chance, if they come within the same second.
var timeLike = regexp.MustCompile(`\d\d:\d\d:\d\d|^1\d{9}(\d{3})?(\.\d+)?$`)

// isReplayOf reports whether a response has all that the first one and a true replay of it have in common, and no
// more than they. That leaves out whatever the server adds afresh to a replay.
func (t *trial) isReplayOf(first, other *answer) bool {
	if !other.accepted() || first.ReturnedID != "" && !other.refersTo(first.ReturnedID) && !sharesID(first, other) {
		return false
	}
	again := t.persist("the first request again, to see what a replay looks like", first.to, (*answer).busy)
	if !again.accepted() {
		again = first
	} else if t.compare(first, again) == different {
		return false // the server replays nothing
	}
	for path, text := range first.values {
		if kept, ok := again.values[path]; ok && kept == text && !timeLike.MatchString(text) && other.values[path] != text {
			return false
		}
	}
	for path := range other.values {
		_, inFirst := first.values[path]
		if _, inReplay := again.values[path]; !inFirst && !inReplay {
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

var (
	explanationName = regexp.MustCompile(`(?i)(^|[._])(error|message|detail|title|code|type|reason)$|^$`)
	anyDigit        = regexp.MustCompile(`\d`) // as in a request's id, or a time
)

// forItsKey reports whether a refusal was for the request's key: under a new key it works, or is refused for another reason.
func forItsKey(refusal, control *answer) bool {
	if control.failed() || control.throttled() {
		return false
	}
	for path, text := range control.values {
		if other, ok := refusal.values[path]; ok && other != text && explanationName.MatchString(path) && !anyDigit.MatchString(text) {
			return true
		}
	}
	return control.Status != refusal.Status
}

// stillBlocked reports whether the key is why the command's request keeps getting this response.
func (t *trial) stillBlocked(last *answer) bool {
	if !forItsKey(last, t.control()) {
		return false
	}
	// A rate limit may have run out just in time for the new key.
	return !last.throttled() || t.send("the retry again", t.own).throttled() && forItsKey(last, t.send(underFreshKey, t.own.withFreshKey()))
}
