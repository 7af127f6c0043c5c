package probe

import (
	"cmp"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
)

// This file has replay, race and disconnect for a webhook's receiver. Its responses only acknowledge, so only its
// effects count. A sender delivers an event again until it is acknowledged, so a refusal for now is no flaw.

func eventIsUnseen(p *Probe, w *write) *finding {
	if !w.isEvent() || !w.alone.own.IsEmpty() || w.Operation.Idempotent {
		return nil
	}
	why := "The probe has no observer, and sees no outgoing write."
	if p.options.Observe != "" {
		why = "The observer showed nothing of this event."
	}
	return onlyAcknowledged.because("A receiver's response does not show how often an event was handled. %s", why).
		offering(observeOffer, idempotentOffer(w))
}

// deliver sends an event again for as long as the receiver asks for that.
func (t *trial) deliver(note string, r request) *answer {
	return t.persist(note, r, func(a *answer) bool { return a.busy() || a.failed() })
}

func replayEvent(t *trial) *finding {
	w := t.watch()
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	t.awaitFirstWork(w)
	second := t.deliver("the same event again", t.own)
	c := t.howOften(w, first)
	switch {
	case c.isTwice():
		return handlesAgain.because("Request #%d delivered the event of #%d again.", second.Seq, first.Seq).
			on(first, second).shownBy(c)
	case second.unauthentic():
		return stoppedBySignature(second).on(first, second)
	case c.isUnknown():
		return t.fellShort(c, first, second)
	}
	t.afterCommand = func() *finding { return t.replayAfterLast(first) }
	if !second.accepted() {
		return refusesDuplicate.because("Request #%d delivered the event of #%d again, and got %s.",
			second.Seq, first.Seq, second).on(first, second)
	}
	return nil
}

// replayAfterLast delivers each event of the subject's type once more, now that later ones have come.
func (t *trial) replayAfterLast(first *answer) *finding {
	if len(t.eventsSoFar()) < 2 || t.subject.Operation.Idempotent {
		return nil
	}
	for _, e := range t.eventsLikeSubject() {
		t.nextRound()
		w := t.openWindow()
		t.taken = e.delivery
		again := t.sendOnce("an earlier event again, after the last", e.request(), t.limit())
		from, work := t.awaitAnyWork(w).atLeast(evidence.Less)
		if from != "" {
			return forgetsEvent.because("After the last event, request #%d delivered an earlier one again. "+
				"It should have done nothing.",
				again.Seq).on(first, again).shownBy(count{}.with(evidence.Twice, from, work))
		}
	}
	return nil
}

// eventsLikeSubject leaves out those that the receiver did not accept, since it may rightly handle them now.
func (t *trial) eventsLikeSubject() (events []*event) {
	accepted := map[string]bool{}
	for _, e := range t.journal() {
		accepted[e.Key] = accepted[e.Key] || e.Committed && !t.isOutgoing(&e)
	}
	for _, e := range t.eventsSoFar() {
		isLike := e.kind == t.subject.event.kind && e.delivery.Operation.ID == t.run.Operation
		if isLike && accepted[e.id] && len(events) < mostOfOneKind {
			events = append(events, e)
		}
	}
	return events
}

func raceEvent(t *trial) *finding {
	w := t.watch()
	answers := t.sendCopies()
	successes := xslices.Where(answers, (*answer).accepted)
	turnedAway := xslices.Where(answers, (*answer).unauthentic)
	if len(successes) < copies {
		successes = append(successes, t.deliver("the event again, since a copy was refused", t.own))
	}
	winner := successes[0]
	t.reply = winner
	if !winner.accepted() {
		return refused(winner)
	}
	c := t.howOften(w, winner)
	switch {
	case c.isTwice():
		return bothHandled.because("Eight copies of one event came at once.").on(xslices.AtMost(successes, 2)...).shownBy(c)
	case len(turnedAway) == copies-1:
		return stoppedBySignature(turnedAway[0]).on(winner, turnedAway[0])
	case c.isUnknown():
		return t.fellShort(c, winner)
	}
	return nil
}

func disconnectEvent(t *trial) *finding {
	w := t.watch()
	lost, retry := t.loseAndRetry(t.subject.took() / 2)
	t.reply = cmp.Or(t.reply, retry)
	c := t.howOften(w, retry)
	switch {
	case c.isTwice():
		return hungUp(runsAfterHangUp, lost, retry).shownBy(c)
	case retry.unauthentic():
		return stoppedBySignature(retry).on(lost, retry)
	case !c.isUnknown():
		return nil
	case !c.effects.areAbsent():
		return t.fellShort(c, lost, retry)
	case retry.accepted():
		return hungUp(skipsWork, lost, retry).shownBy(c)
	}
	return t.blockedAfterHangUp(lost, retry)
}

// fellShort is for an event whose copies did less than one delivery does.
func (t *trial) fellShort(c count, answers ...*answer) *finding {
	return lessWork.because("The probe waited for %s.", t.settleTime()).on(answers...).shownBy(c)
}
