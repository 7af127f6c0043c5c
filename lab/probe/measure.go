package probe

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/run"
)

// This file learns what one request does, which is what its copies are held against.

// A measure is what the observer and the outgoing writes show of a write that comes alone.
type measure struct {
	// own is its work. earlier and later are that of the command's other writes, which a trial has to wait for.
	own, earlier, later evidence.Footprint
	// lag is how long its work goes on after its response.
	lag time.Duration
	// isWhole is false if the command did not come to its last write.
	isWhole bool
}

// measure runs the command once more, and watches the server before, during and after one of its writes.
func (p *Probe) measure(ctx context.Context, w *write) error {
	if w.isMeasured || !p.watchesEffects() {
		return nil
	}
	w.isMeasured = true
	c := &cell{experiment: &experiment{run: measureWrite}, subject: w, run: &run.Run{Operation: w.Operation.ID}}
	_, err := p.makeTrial(ctx, c, 0)
	return err
}

func measureWrite(t *trial) *finding {
	alone := &t.subject.alone
	at := slices.Index(t.writes, t.subject)
	alone.earlier, _ = t.measureWorkOf(t.writes[:at], t.wholeRun)

	w := t.openWindow()
	if !t.first().accepted() {
		return nil
	}
	alone.own, alone.lag = t.measureWorkOf(t.writes[at:at+1], w)
	t.afterCommand = func() *finding {
		alone.later, _ = t.measureWorkOf(t.writes[at+1:], t.restOfRun)
		alone.isWhole = t.madeEveryWrite()
		return nil
	}
	return nil
}

// measureWorkOf waits in full if any of the writes may work late.
func (t *trial) measureWorkOf(writes []*write, w *window) (_ evidence.Footprint, lag time.Duration) {
	quiet := briefPause
	if slices.ContainsFunc(writes, t.mayWorkLate) {
		quiet = t.settleTime()
	}
	seen, lag := t.awaitQuiet(w, evidence.Footprint{}, quiet)
	t.worksLate = t.worksLate || lag > 0
	return seen, lag
}

// learned says which of the measured writes the observer sees.
func (p *Probe) learned() string {
	if p.options.Observe == "" {
		return ""
	}
	seen := operationsOf(p.writes, func(w *write) bool { return w.alone.own.IsObserved() })
	unseen := operationsOf(p.writes, func(w *write) bool { return w.isMeasured && !slices.Contains(seen, w.Operation.ID) })
	return strings.Join(p.baseline.DescribeSight(seen, unseen), " ")
}
