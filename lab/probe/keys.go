package probe

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
)

// This file has the experiments that send one key more than once.

func replay(t *trial) *finding {
	before, first := t.list("the collection, before"), t.first()
	if !first.accepted() {
		return refused(first)
	}
	// A server may store a response just after it has sent it.
	second := t.persist("the same request again", t.own, (*answer).busy)
	if !second.accepted() {
		return t.replayFailed(first, second)
	}
	c := t.count(before, first)
	switch likeness := t.compare(first, second); {
	case likeness == different && t.own.needsNoKey():
		return keyNotNeeded(first, second)
	case likeness == different:
		return ranAgain(first, second)
	case c.tooMany():
		return runsUnseen.because("Request #%d repeated #%d, with the same key.", second.Seq, first.Seq).listed(c, first, second)
	case likeness == same, leavesSameState(first, second):
		return nil
	}
	return unnamed(first, second)
}

func (t *trial) replayFailed(first, second *answer) *finding {
	if doubt := t.notTheKey(first, second); doubt != nil {
		return doubt
	}
	switch {
	case second.Status < http.StatusBadRequest && !second.failed():
		return pointsToFirst.because("Request #%d got %s. That is no replay of #%d, but it may tell a client all that it needs.", second.Seq, second, first.Seq).on(first, second)
	case second.busy() && first.is(http.StatusAccepted):
		return tooSlow.because("Request #%d got 202, and its work may still have been going on when #%d got %s.", first.Seq, second.Seq, second).on(first, second)
	case (second.failed() || second.throttled()) && !t.stillBlocked(second) && (second.throttled() || !t.takesAnother()):
		return unwell(second).on(first, second)
	}
	return replayFails.because("Request #%d succeeded. The same request with the same key, #%d, got %s. A client whose first response was lost "+
		"takes that for a failure, although the work is done.", first.Seq, second.Seq, second).on(first, second)
}

// takesAnother reports whether the server is well enough for a request like the command's, with another value.
func (t *trial) takesAnother() bool {
	changes := t.own.changes()
	return len(changes) > 0 && t.send("a new key, with "+changes[0].String(), t.own.with(changes[0], 1).withFreshKey()).accepted()
}

// notTheKey explains a refusal of a copy that says nothing of how the server treats keys, or returns nil.
func (t *trial) notTheKey(first, again *answer) *finding {
	switch {
	case again.unauthentic(), !again.failed() && t.own.signed() && t.outcomeOf("replay") != Held:
		return signature(again).on(first, again)
	case again.is(http.StatusPreconditionFailed), t.own.needsNoKey() && !again.failed() && t.outcomeOf("replay") != Held:
		return keyNotNeeded(first, again)
	}
	return nil
}

func race(t *trial) *finding {
	if problem := raceOnce(t); problem != nil {
		return problem
	}
	return t.anew(rounds-1, raceOnce)
}

func raceOnce(t *trial) *finding {
	before := t.list("the collection, before")
	answers := t.together("one of 8 copies at once", slices.Repeat([]request{t.own}, copies))
	accepted, failed := where(answers, (*answer).accepted), where(answers, (*answer).failed)
	if len(accepted) == 0 {
		if alone := t.first(); !alone.accepted() || len(failed) == 0 {
			return refused(answers[0])
		}
		accepted = []*answer{t.reply}
	}
	// A 202 beside a final response says "still running".
	if final := where(accepted, func(a *answer) bool { return !a.is(http.StatusAccepted) }); len(final) > 0 {
		accepted = final
	}
	if named := where(accepted, func(a *answer) bool { return a.ReturnedID != "" }); len(named) > 0 {
		accepted = named
	}
	first, doubt := accepted[0], (*finding)(nil)
	t.reply = first
	c := t.count(before, first)
	for _, other := range accepted[1:] {
		switch likeness := t.compare(first, other); {
		case likeness == different && t.own.needsNoKey():
			return keyNotNeeded(first, other)
		case likeness == different:
			return bothRan.because("Eight copies of one request came at once, with one key. Request #%d returned %q, and #%d returned %q.",
				first.Seq, first.ReturnedID, other.Seq, other.ReturnedID).on(first, other)
		case likeness == unknown && !leavesSameState(first, other):
			doubt = unnamed(first, other)
		}
	}
	if errors := where(failed, func(a *answer) bool { return a.Status != 0 }); len(errors) > 0 {
		return raceFails.because("Eight copies of one request came at once, with one key. Request #%d succeeded, and #%d got %s.",
			first.Seq, errors[0].Seq, errors[0]).on(first, errors[0])
	}
	switch {
	case c.tooMany():
		return bothRan.because("Eight copies of one request came at once, with one key.").listed(c, accepted...)
	case len(failed) > 0:
		return unwell(failed[0]).on(first, failed[0])
	case doubt != nil, len(accepted) > 1:
		return doubt
	}
	return t.onlyOneRan(first, answers)
}

// onlyOneRan makes sure that it was the key that kept the other copies out.
func (t *trial) onlyOneRan(winner *answer, answers []*answer) *finding {
	if turnedAway := where(answers, (*answer).unauthentic); len(turnedAway) == len(answers)-1 {
		return signature(turnedAway[0]).on(winner, turnedAway[0])
	}
	again := t.persist("the same request, after the race", t.own, (*answer).busy)
	if !again.accepted() {
		return cmp.Or(t.notTheKey(winner, again), noReplay(again).on(winner, again))
	}
	switch likeness := t.compare(winner, again); {
	case likeness == different && t.outcomeOf("replay") == Held:
		return losesKey.because("Request #%d won a race, and returned %q. The same request with the same key, #%d, came later and returned %q.",
			winner.Seq, winner.ReturnedID, again.Seq, again.ReturnedID).on(winner, again)
	case likeness == different && !t.own.needsNoKey():
		return ranAgain(winner, again)
	case likeness != same && !leavesSameState(winner, again):
		return unnamed(winner, again)
	}
	return nil
}

var aboutKey = regexp.MustCompile(`(?i)idempoten|(key|token)\W+(\w+\W+){0,3}(re-?used|used|mismatch)`)

func mismatch(t *trial) *finding {
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	doubt := nothingToChange.because("The request has no value in its body or its query that the probe can change.").on(first)
	for _, c := range t.own.changes() {
		changed := t.own.with(c, 1)
		second := t.send("the same key, with "+c.String(), changed)
		switch {
		case second.accepted():
			return t.mismatchAccepted(first, second, c)
		case second.failed(), second.throttled():
			return unwell(second).on(first, second)
		case second.is(http.StatusPreconditionFailed):
			return keyNotNeeded(first, second)
		}
		// The new value may be what was refused. It is not, if a new key gets further.
		switch control := t.send("a new key, with "+c.String(), changed.withFreshKey()); {
		case forItsKey(second, control), aboutKey.Match(second.Body) && !aboutKey.Match(control.Body):
			return nil
		case second.unauthentic():
			return signature(second).on(first, second)
		}
		doubt = changeRefused(second, c).on(first, second)
	}
	return doubt
}

func (t *trial) mismatchAccepted(first, second *answer, c change) *finding {
	switch likeness := t.compare(first, second); {
	case likeness == same, likeness == unknown && first.ReturnedID == "" && len(first.fields) > 0 && leavesSameState(first, second) && t.isReplayOf(first, second):
		return replaysOtherBody.because("Request #%d had the key of #%d, with %s. It got a success that is about what #%[2]d did, so its "+
			"sender never learns of the mistake.", second.Seq, first.Seq, c).on(first, second)
	case t.own.needsNoKey():
		return keyNotNeeded(first, second)
	case likeness == unknown:
		return unnamed(first, second)
	}
	return runsOtherBody.because("Request #%d returned %q. Request #%d had the same key, with %s, and returned %q.",
		first.Seq, first.ReturnedID, second.Seq, c, second.ReturnedID).on(first, second)
}
