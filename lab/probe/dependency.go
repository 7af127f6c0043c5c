package probe

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/fault"
)

// This file has the experiments in which an outgoing write goes wrong, and the request is then retried with its key.

// A failedAttempt is the first one, in which an outgoing write went wrong.
type failedAttempt struct {
	window *window
	first  *answer
	// story is a sentence on what went wrong.
	story string
	// isCertain says that the service knows that the outgoing write was not done.
	isCertain bool
}

func dependencyDown(t *trial) *finding {
	m := t.duringOutage(fault.Outage)
	if m == nil {
		return t.callNeverCame()
	}
	m.story = fmt.Sprintf("%s got 503, and request #%d got %s.", t.call.Operation.ID, m.first.Seq, m.first)
	m.isCertain = true
	return t.retryAfter(m)
}

func dependencyLost(t *trial) *finding {
	m := t.duringOutage(fault.DropThenOutage)
	if m == nil {
		return t.callNeverCame()
	}
	m.story = fmt.Sprintf("%s was done and its response was lost, and request #%d got %s.",
		t.call.Operation.ID, m.first.Seq, m.first)
	return t.retryAfter(m)
}

// duringOutage sends the command's request, and ends the outage once the service has answered. It returns nil if the
// outgoing write did not come.
func (t *trial) duringOutage(kind fault.Kind) *failedAttempt {
	m := &failedAttempt{window: t.watch()}
	id := t.arm(kind)
	defer t.disarm(id)
	m.first = t.sendOnce("the command's request, while an outgoing write fails", t.own, 0)
	t.reply = m.first

	ctx, cancel := context.WithTimeout(t.ctx, t.settleTime()) // the service may answer first, and work later
	defer cancel()
	if !t.awaitHit(ctx, id) {
		return nil
	}
	t.sleep(briefPause) // the service has to notice
	return m
}

func crash(t *trial) *finding {
	m := &failedAttempt{window: t.watch()}
	id := t.arm(fault.Crash)
	defer t.disarm(id)

	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	answered := make(chan *answer, 1)
	go func() {
		answered <- t.sendOnce("the command's request; the service was killed as it worked", t.own, 0)
		time.AfterFunc(t.settleTime(), cancel) // the service may answer first, and work later
	}()
	wasHit := t.awaitHit(ctx, id)
	if wasHit {
		t.workspace.Service.Kill()
	}
	m.first = <-answered
	if !wasHit {
		t.reply = m.first
		return t.callNeverCame()
	}
	t.restartService()
	m.story = fmt.Sprintf("The service was killed just after %s was done for request #%d, and started again.",
		t.call.Operation.ID, m.first.Seq)
	return t.retryAfter(m)
}

// arm aims a fault at the cell's outgoing write, and returns the fault's id.
func (t *trial) arm(kind fault.Kind) string {
	usual := t.subject.alone.own.Writes
	spec := fault.Spec{Operation: t.call.Operation.ID, Kind: kind}
	for _, earlier := range usual[:slices.Index(usual, t.call)] {
		if earlier.Operation.ID == spec.Operation {
			spec.Skip++
		}
	}
	armed, err := t.workspace.Arm(spec)
	t.fail(err)
	return armed.ID
}

func (t *trial) disarm(id string) {
	_ = t.workspace.Wire().Faults.Remove(t.ctx, id) // it fails only if the probe has ended
}

func (t *trial) awaitHit(ctx context.Context, id string) bool {
	_, err := t.workspace.Wire().Faults.Await(ctx, id, 1)
	return err == nil
}

func (t *trial) callNeverCame() *finding {
	return neverCame.because("This time the service did not call %s.", t.call.Operation.ID)
}

// retryAfter retries the request, as its sender would, and judges all that was done for both attempts.
func (t *trial) retryAfter(m *failedAttempt) *finding {
	retry := t.retry(func(a *answer) bool { return a.saysLater() || a.failed() })
	seen := t.await(m.window, evidence.Footprint{}, t.settleTime()) // after a failure, a queue may take the work up again
	report := func(w wording, what string, args ...any) *finding {
		return w.because("%s "+what, append([]any{m.story}, args...)...).on(m.first, retry)
	}

	from, surplus := seen.atLeast(evidence.More)
	switch {
	case from != "":
		return report(t.causeOfSurplus(from), "Its retry was #%d.", retry.Seq).
			shownBy(count{}.with(evidence.Twice, from, surplus))
	case retry.accepted() && !m.first.accepted() && m.isCertain && seen.outgoing.Extent == evidence.Nothing:
		return report(skipsWork, "Its retry, #%d, succeeded. %s", retry.Seq, seen.outgoing.Why)
	case retry.accepted(), t.subject.isEvent() && seen.outgoing.Extent == evidence.Same:
		t.noteBasis(count{effects: seen}.with(evidence.Once, outgoingWrites, seen.outgoing))
		return nil
	case t.mayBeForSignature(retry):
		return stoppedBySignature(retry).on(m.first, retry)
	}
	verdict := t.causeOfRefusal(m, retry)
	if verdict == hiddenByFlaw {
		return hiddenByFlaw.because("The experiment dependency-down shows that the key stays blocked, so no retry can run.")
	}
	return report(verdict, "The probe retried it for up to %s. The last retry, #%d, got %s.",
		t.options.Patience, retry.Seq, retry)
}

// causeOfSurplus takes work that is done again after a crash for the flaw that restart has found, if only a crash causes it.
func (t *trial) causeOfSurplus(from source) wording {
	switch {
	case t.experiment.name == "crash" && t.had("restart", Broken) && !t.had("dependency-lost", Broken):
		return forgetsOnRestart
	case from == outgoingWrites:
		return callsAgain
	}
	return worksAgain
}

func (t *trial) causeOfRefusal(m *failedAttempt, retry *answer) wording {
	isStored := !t.subject.isEvent() && retry.Status != 0 && retry.Status == m.first.Status
	switch {
	case !t.subject.isEvent() && !retry.saysInProgress() && !t.stillBlocked(retry):
		return serverUnwell
	case isStored:
		return storesFailure
	case m.isCertain:
		return blockedByFailure
	case t.hasFound(blockedByFailure):
		return hiddenByFlaw
	}
	return blockedForNow
}
