package probe

import (
	"net/http"

	"github.com/onceplane/onceplane/lab/evidence"
)

func mismatch(t *trial) *finding {
	w := t.watch()
	w.list = nil // an item with a changed value would be taken for someone else's
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	doubt := nothingToChange.because("The request has no value in its body or its query that the probe can change.").
		on(first)
	for i, c := range t.own.changes() {
		changed := t.own.with(c, 1)
		second := t.send("the same key, with "+c.String(), changed)
		switch {
		case second.accepted() && i == 0:
			return t.mismatchAccepted(first, second, c, t.byEffects(w, first))
		case second.accepted():
			return t.mismatchAccepted(first, second, c, count{}) // a control may have done work meanwhile
		case second.failed(), second.throttled():
			return unwell(second).on(first, second)
		case second.is(http.StatusPreconditionFailed):
			return keyNotNeeded(first, second)
		}
		// The new value may be what was refused. It is not, if a new key gets further.
		control := t.send("a new key, with "+c.String(), changed.withFreshKey())
		switch {
		case isForKey(second, control), aboutKey.Match(second.Body) && !aboutKey.Match(control.Body):
			return nil
		case second.unauthentic():
			return stoppedBySignature(second).on(first, second)
		}
		doubt = changeRefused(second, c).on(first, second)
	}
	return doubt
}

func (t *trial) mismatchAccepted(first, second *answer, changed change, c count) *finding {
	if !t.own.needsNoKey() {
		c = t.withResponses(c, first, second)
	}
	isReplay := c.Ran == evidence.Once && !t.own.needsNoKey()
	if !isReplay && !c.isTwice() && len(first.fields) > 0 && t.own.Method != http.MethodPost {
		isReplay = t.isReplayOf(first, second)
	}
	switch {
	case isReplay:
		return replaysOtherBody.because("Request #%d had the key of #%d, with %s. "+
			"It got a success that is about what #%[2]d did, so its sender never learns of the mistake.",
			second.Seq, first.Seq, changed).on(first, second)
	case t.own.needsNoKey(), c.Ran == evidence.Harmless:
		return keyNotNeeded(first, second)
	case c.isUnknown():
		return t.uncounted(c, first, second)
	}
	return runsOtherBody.because("Request #%d had the key of #%d, with %s.", second.Seq, first.Seq, changed).
		on(first, second).shownBy(c)
}
