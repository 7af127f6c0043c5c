package probe

import (
	"cmp"
	"net/http"

	"github.com/onceplane/onceplane/lab/evidence"
)

// This file asks every source of evidence how often a write ran.

// A source is what a count rests on, as a report words it.
type source string

const (
	theObserver    source = "the observer"
	outgoingWrites source = "the service's outgoing writes"
	responses      source = "responses"
)

// A count is how often a write ran, with its evidence.
type count struct {
	evidence.Answer
	source source
	// showsInResponse is false if only the effects or the collection's list show it.
	showsInResponse bool
	// seqs are the requests that show it, the most telling last.
	seqs    []int64
	effects effects
	listed  tally
}

func (c count) isTwice() bool   { return c.Ran == evidence.Twice }
func (c count) isUnknown() bool { return c.Ran == evidence.Unknown }

// howOften says how often a write ran in a window, given the successes that its copies got. It may send a control.
func (t *trial) howOften(w *window, successes ...*answer) count {
	return t.withResponses(t.byEffects(w, successes[0]), successes...)
}

// howOftenAgain is howOften for a repeat in a window of its own, in which no work may happen. Before is the count up to then.
func (t *trial) howOftenAgain(w *window, before count, first, again *answer) count {
	if before.Ran == evidence.Harmless {
		return before
	}
	from, work := t.awaitAnyWork(w).atLeast(evidence.Less)
	switch {
	case from != "":
		work.Why = "That repeat should have done nothing. " + work.Why
		return before.with(evidence.Twice, from, work)
	case !again.accepted():
		return before
	}
	return t.withResponses(before, first, again)
}

// withResponses asks the responses too, unless the observer has counted the work. Those to an event only acknowledge it.
func (t *trial) withResponses(c count, successes ...*answer) count {
	isCounted := c.source == theObserver && t.subject.alone.own.IsCounted()
	if !c.isTwice() && !isCounted && !t.subject.isEvent() {
		c = t.byResponses(c, successes)
	}
	t.noteBasis(c)
	return c
}

// byEffects is howOften for all that the responses to the write itself do not show.
func (t *trial) byEffects(w *window, success *answer) count {
	c := count{effects: t.awaitWork(w)}
	if t.subject.Operation.Idempotent {
		c.Ran = evidence.Harmless
		return c
	}
	from, surplus := c.effects.atLeast(evidence.More)
	if from != "" {
		return c.with(evidence.Twice, from, surplus)
	}
	c.listed = t.tally(w.list, success)
	switch {
	case c.listed.tooMany():
		return c.with(evidence.Twice, responses, c.listed.comparison())
	case c.effects.observed.Extent == evidence.Same:
		return c.with(evidence.Once, theObserver, c.effects.observed)
	case c.effects.outgoing.Extent == evidence.Same:
		return c.with(evidence.Once, outgoingWrites, c.effects.outgoing)
	case c.listed.isOnce():
		return c.with(evidence.Once, responses, c.listed.comparison())
	}
	c.Why = c.effects.shortfall()
	return c
}

func (c count) with(ran evidence.Count, from source, shown evidence.Comparison) count {
	c.Answer = evidence.Answer{Ran: ran, Why: shown.Why}
	c.source = from
	c.seqs = shown.Seqs
	return c
}

// byResponses holds the first success against each other. They can convict a write whose effects seemed right.
func (t *trial) byResponses(c count, successes []*answer) count {
	first := successes[0]
	worst := c
	for i, other := range successes[1:] {
		shown := c
		shown.Answer = t.compare(first, other, c.isUnknown())
		shown.source = responses
		shown.showsInResponse = true
		shown.seqs = []int64{first.Seq, other.Seq}
		if shown.isTwice() {
			return shown
		}
		if c.isUnknown() && (i == 0 || shown.isUnknown()) {
			worst = shown
		}
	}
	return worst
}

// compare says what two successes under one key show. It sends a control before it convicts, and also to settle a
// doubt, if that is wanted.
func (t *trial) compare(a, b *answer, settleDoubt bool) evidence.Answer {
	entries := t.journal()
	if len(entries) == 0 || entries[0].Seq > a.Seq {
		return evidence.Answer{} // the journal has overflowed
	}
	shown := t.baseline.OfCopies(entries).HowOften(a.Entry, b.Entry)
	differ := a.ReturnedID != b.ReturnedID
	differInForm := a.is(http.StatusAccepted) != b.is(http.StatusAccepted) ||
		a.placeOf(a.ReturnedID) != b.placeOf(b.ReturnedID)
	switch {
	case shown.Ran == evidence.Once, shown.Ran == evidence.Harmless:
		return shown
	case differ && differInForm:
		// One may name a job and the other its result, or one has lost its Location.
		if a.refersTo(b.ReturnedID) || b.refersTo(a.ReturnedID) {
			return evidence.Answer{Ran: evidence.Once}
		}
		return evidence.Answer{}
	case shown.Ran == evidence.Twice && differ && t.subject.replays.Load():
		return shown // the id is known to stay in a replay
	case shown.Ran == evidence.Unknown && !settleDoubt:
		return shown
	}
	control := t.controlOf(a.to)
	return t.baseline.OfCopies(t.journal()).WithControl(a.Seq, b.Seq, control.Seq)
}

// noteBasis remembers what a pass would rest on.
func (t *trial) noteBasis(c count) {
	if c.isUnknown() || c.isTwice() {
		return
	}
	note := func(s source) { t.sourceUses.Store(sourceUse{t.run.Operation, s}, true) }
	note(cmp.Or(c.source, responses))
	if c.effects.outgoing.Extent == evidence.Same {
		note(outgoingWrites)
	}
}
