package probe

import (
	"slices"
	"time"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/evidence/observer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// This file watches what a server does besides answering: what the observer shows, and its outgoing writes.

// briefPause is how long the probe waits for work that is not known to come late.
const briefPause = 100 * time.Millisecond

// A window is the moment from which a trial watches the server.
type window struct {
	output observer.Output
	seq    int64   // the journal's last
	list   *answer // nil if the collection was not read
}

// watchesEffects reports whether the probe has anything but responses to go by.
func (p *Probe) watchesEffects() bool { return p.options.Observe != "" || p.hasService() }

// watch opens the window of an experiment, once the work of the command's earlier writes is done.
func (t *trial) watch() *window {
	isFirstWrite := t.subject == t.writes[0]
	if !t.wrote && !isFirstWrite {
		t.awaitQuiet(t.wholeRun, t.subject.alone.earlier, t.briefQuiet())
	}
	w := t.openWindow()
	w.list = t.list("the collection, before")
	return w
}

// openWindow waits for nothing.
func (t *trial) openWindow() *window {
	w := &window{}
	if !t.watchesEffects() {
		return w
	}
	w.output = t.observe()
	w.seq = xslices.Last(t.journal()).Seq
	return w
}

func (t *trial) journal() []journal.Entry { return t.workspace.Wire().Journal.Snapshot().Entries }

// observe runs the observer, unless there is none or it has failed.
func (t *trial) observe() (output observer.Output) {
	if t.options.Observe != "" && t.err == nil {
		output, t.err = t.workspace.Observe(t.ctx)
	}
	return output
}

// footprint returns what has happened in a window that ends now.
func (t *trial) footprint(w *window, now *window) evidence.Footprint {
	seen, err := t.baseline.Footprint(evidence.Window{
		Span:     observer.Span{Start: w.output, End: now.output},
		Outgoing: t.outgoing(),
		Since:    w.seq,
	})
	t.fail(run.ObserverError(err))
	return seen
}

// awaitQuiet waits until nothing has happened for the quiet time, or for --settle while some of the expected work is
// missing. It returns what happened in the window, and when the last of that was seen.
func (t *trial) awaitQuiet(w *window, expected evidence.Footprint, quiet time.Duration) (_ evidence.Footprint, lag time.Duration) {
	if !t.watchesEffects() {
		return evidence.Footprint{}, 0
	}
	began := time.Now()
	longest := t.options.Patience + 2*t.settleTime() // a server may never be quiet
	last := t.openWindow()
	for {
		seen := t.footprint(w, last)
		wait := quiet
		if seen.ObservedAgainst(expected).IsShort() || seen.WritesAgainst(expected).IsShort() {
			wait = t.settleTime()
		}
		left := min(lag+wait, longest) - time.Since(began)
		if left <= 0 || t.err != nil || !t.sleep(min(left, briefPause)) {
			return seen, lag
		}
		now := t.openWindow()
		if t.calledSince(last) || t.isCalling() || t.footprint(last, now).IsObserved() {
			lag = time.Since(began)
		}
		last = now
	}
}

func (t *trial) calledSince(w *window) bool {
	return slices.ContainsFunc(t.outgoing(), func(e journal.Entry) bool { return e.Seq > w.seq && e.Operation.Writes() })
}

// isCalling reports whether an outgoing write is under way.
func (t *trial) isCalling() bool {
	return slices.ContainsFunc(t.outgoing(), func(e journal.Entry) bool { return e.Working && e.Operation.Writes() })
}

// briefQuiet is enough to see the second of two pieces of work, once the first is done.
func (t *trial) briefQuiet() time.Duration {
	return min(briefPause+2*t.subject.firstOfKind.alone.lag, t.settleTime())
}

// quiet is how long copies of the write may go on working after their responses. Only the first round waits in full.
func (t *trial) quiet() time.Duration {
	if t.round == 0 && max(t.subject.alone.lag, t.subject.firstOfKind.alone.lag) > 0 {
		return t.settleTime()
	}
	return t.briefQuiet()
}

// awaitWork waits until the work of one request is done, and any more that its copies cause.
func (t *trial) awaitWork(w *window) effects { return t.await(w, t.subject.alone.own, t.quiet()) }

// awaitAnyWork is for a window in which no work need happen.
func (t *trial) awaitAnyWork(w *window) effects { return t.await(w, evidence.Footprint{}, t.quiet()) }

func (t *trial) await(w *window, expected evidence.Footprint, quiet time.Duration) effects {
	one := t.subject.alone.own
	if one.IsEmpty() {
		return effects{}
	}
	seen, _ := t.awaitQuiet(w, expected, quiet)
	t.isSettled = true
	return effects{observed: seen.ObservedAgainst(one), outgoing: seen.WritesAgainst(one)}
}

// awaitFirstWork lets work that comes late be done, so that a repeat does not race with it.
func (t *trial) awaitFirstWork(w *window) {
	if t.subject.alone.lag > 0 {
		t.awaitQuiet(w, t.subject.alone.own, briefPause)
	}
}

// awaitRestOfRun waits for the work of the command's later writes, which would otherwise fall into another window.
func (t *trial) awaitRestOfRun() {
	alone := t.subject.alone
	endsWithRun := t.hasService() && t.afterCommand == nil
	switch {
	case endsWithRun, t.experiment.name == "": // a measure does its own waiting
	case t.isSettled && alone.isWhole && t.restOfRun != nil:
		t.awaitQuiet(t.restOfRun, alone.later, t.briefQuiet())
	case t.worksLate:
		t.awaitQuiet(t.wholeRun, evidence.Footprint{}, t.settleTime())
	}
}
