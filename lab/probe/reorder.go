package probe

import (
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/evidence/observer"
	"github.com/onceplane/onceplane/lab/run"
)

func anotherEvent(_ *Probe, w *write) string {
	if w.nextEvent == nil {
		return "no other event follows"
	}
	return ""
}

func anObserver(p *Probe, _ *write) string {
	if p.options.Observe == "" {
		return "only --observe shows the state in which the events end"
	}
	return ""
}

// holdBack acknowledges an event in the receiver's place.
func holdBack(t *trial) {
	t.heldBack = t.taken
	t.taken.Acknowledge(t.subject.Entry)
	t.replied = true
}

// reorder delivers the next event, and then the one that was held back. The end of the run shows what became of them.
func reorder(t *trial) *finding {
	next := t.taken
	pause := t.briefQuiet() // a receiver that works late is to begin with the early event
	early := t.sendOnce("an event, before the one that it follows", t.own, t.options.Patience)
	t.reply = early
	t.sleep(pause)

	t.taken = t.heldBack
	late := t.deliver("the event that was held back", request{Request: t.heldBack.Request})
	t.taken = next
	if !early.accepted() {
		t.sleep(pause)
		t.reply = t.deliver("the early event again, since it was refused", t.own)
	}
	delivered := []*answer{early, late, t.reply}
	t.afterCommand = func() *finding { return t.compareEndState(delivered) }
	return nil
}

func (t *trial) compareEndState(delivered []*answer) *finding {
	if !t.madeEveryWrite() {
		return neverCame.because("This time the command stopped before its last write, so the state cannot be compared.")
	}
	if !t.subject.firstOfKind.alone.own.IsObserved() {
		return onlyAcknowledged.because("The observer showed nothing of the event that was held back.").on(delivered...).
			offering(observeOffer)
	}
	differences := t.differencesFromCleanRun()
	if len(differences) > 0 {
		t.awaitQuiet(t.wholeRun, evidence.Footprint{}, t.settleTime()) // some work may only be late
		differences = t.differencesFromCleanRun()
	}
	if len(differences) == 0 {
		t.sourceUses.Store(sourceUse{t.run.Operation, theObserver}, true)
		return nil
	}
	early := delivered[0]
	late := delivered[1]
	return dependsOnOrder.because("Request #%d delivered an event before the one that it follows, which came as #%d. "+
		"The observer then showed %s.",
		early.Seq, late.Seq, evidence.Summary(differences)).on(delivered...).on(late)
}

func (t *trial) differencesFromCleanRun() []evidence.Difference {
	end := t.baseline.OfCopies(nil)
	t.fail(run.ObserverError(end.Observe(observer.Span{Start: t.wholeRun.output, End: t.observe()}, true)))
	return end.Differences()
}

func (t *trial) madeEveryWrite() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return xslices.All(t.writes, func(w *write) bool { return t.counts[w.Operation.ID] >= w.occurrence })
}
