package probe

import (
	"net/http"

	"github.com/onceplane/onceplane/lab/evidence"
)

func replay(t *trial) *finding {
	w := t.watch()
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	t.awaitFirstWork(w)
	// A server may store a response just after it has sent it.
	second := t.persist("the same request again", t.own, (*answer).busy)
	if !second.accepted() {
		return t.replayFailed(first, second)
	}
	c := t.howOften(w, first, second)
	switch {
	case c.isTwice():
		return ranAgain(first, second, c)
	case c.isUnknown():
		return t.uncounted(c, first, second)
	}
	t.subject.replays.Store(first.ReturnedID == second.ReturnedID && !t.own.needsNoKey())
	return nil
}

func ranAgain(first, second *answer, c count) *finding {
	flaw := runsUnseen
	if c.showsInResponse || first.ReturnedID != second.ReturnedID {
		flaw = ignoresKey
	}
	return flaw.because("Request #%d repeated #%d, with the same key.", second.Seq, first.Seq).on(first, second).shownBy(c)
}

func (t *trial) replayFailed(first, second *answer) *finding {
	switch {
	case t.isRefusedAsDone(second):
		return repeatRefused.because("Request #%d got %s, and #%d, with the same key, got %s.",
			first.Seq, first, second.Seq, second).on(first, second)
	case t.mayBeForSignature(second):
		return stoppedBySignature(second).on(first, second)
	case second.Status < http.StatusBadRequest && !second.failed():
		return pointsToFirst.because("Request #%d got %s. That is no replay of #%d, "+
			"but it may tell a client all that it needs.",
			second.Seq, second, first.Seq).on(first, second)
	case second.busy() && first.is(http.StatusAccepted):
		return tooSlow.because("Request #%d got 202, and its work may still have been going on when #%d got %s.",
			first.Seq, second.Seq, second).on(first, second)
	case second.throttled() && !t.stillBlocked(second), second.failed() && !t.stillBlocked(second) && !t.takesAnother():
		return unwell(second).on(first, second)
	}
	return replayFails.because("Request #%d succeeded. The same request with the same key, #%d, got %s. "+
		"A client whose first response was lost takes that for a failure, although the work is done.",
		first.Seq, second.Seq, second).on(first, second)
}

// takesAnother reports whether the server is well enough for a request like the command's, with another value.
func (t *trial) takesAnother() bool {
	changes := t.own.changes()
	if len(changes) == 0 {
		return false
	}
	return t.send("a new key, with "+changes[0].String(), t.own.with(changes[0], 1).withFreshKey()).accepted()
}

// blameRightCause keeps an experiment that is made without replay from blaming its own cause where the server ignores keys.
func (t *trial) blameRightCause(found *finding) *finding {
	e := t.experiment
	if !found.broken() || e.after != "replay" || e.partner != nil || t.subject.isEvent() || t.followsReplay() {
		return found
	}
	const note = "the command's request again"
	first := t.send(note, t.own)
	if !first.accepted() {
		return found
	}
	second := t.send(note, t.own)
	if !second.accepted() {
		return found
	}
	shown := t.compare(first, second, false)
	if shown.Ran != evidence.Twice {
		return found
	}
	return ranAgain(first, second, count{Answer: shown, showsInResponse: true})
}
