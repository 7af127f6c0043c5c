package probe

import (
	"cmp"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/lab/run"
)

// disconnect hangs up as the work begins. If the server takes the request more than once, it also hangs up halfway.
func disconnect(t *trial) *finding {
	found := hangUpAndRetry(t, t.earlyHangUp())
	if found.broken() || t.reply == nil || !t.reply.accepted() || !t.control().accepted() {
		return found
	}
	halfway := func(t *trial) *finding { return hangUpAndRetry(t, t.subject.took()/2) }
	return cmp.Or(t.underFreshKeys(1, halfway), found)
}

func (t *trial) earlyHangUp() time.Duration { return min(t.subject.took()/4, 5*time.Millisecond) }

// loseAndRetry returns once the first attempt should be over too.
func (t *trial) loseAndRetry(pause time.Duration) (lost, retry *answer) {
	lost = t.hangUp(pause)
	over := time.Now().Add(min(2*t.subject.took()+briefPause, t.options.Patience))
	if t.had("race", Broken) {
		t.sleep(time.Until(over) + 2*t.subject.alone.lag) // a retry during the first attempt would only find that flaw again
	}
	t.sleep(min(t.subject.took()/4, 20*time.Millisecond)) // the server has to notice
	retry = t.retry(func(a *answer) bool { return a.saysLater() || a.failed() })
	t.sleep(time.Until(over))
	return lost, retry
}

// retry sends the command's request again after a failure. The command gets its response.
func (t *trial) retry(mustWait func(*answer) bool) *answer {
	retry := t.persist("the retry", t.own, mustWait)
	if retry.Status != 0 {
		t.reply = retry
	}
	return retry
}

func hungUp(w wording, lost, retry *answer) *finding {
	return w.because("The probe hung up on request #%d, and retried as #%d.", lost.Seq, retry.Seq).on(lost, retry)
}

func hangUpAndRetry(t *trial, pause time.Duration) *finding {
	w := t.watch()
	lost, retry := t.loseAndRetry(pause)
	if !retry.accepted() {
		return t.retryRefused(w, lost, retry)
	}
	c := t.howOften(w, retry)
	switch {
	case c.isTwice():
		return hungUp(runsAfterHangUp, lost, retry).shownBy(c)
	case c.effects.areAbsent() && c.isUnknown():
		return hungUp(skipsWork, lost, retry).shownBy(c)
	case c.isUnknown() && t.own.Method != http.MethodPut && t.own.Method != http.MethodDelete:
		return t.unseenAfterHangUp(lost, retry, c)
	}
	return nil
}

// unseenAfterHangUp is for a write whose first response is lost, so that there are not two to compare.
func (t *trial) unseenAfterHangUp(lost, retry *answer, c count) *finding {
	if t.own.Method == http.MethodPatch && t.had("replay", Held) && !t.subject.replays.Load() {
		return nil // its repeat was harmless
	}
	return secondRunUnseen.because("The probe hung up on request #%d, and its retry, #%d, succeeded. "+
		"So the key is not blocked, but both may have run.", lost.Seq, retry.Seq).on(lost, retry).shownBy(c).
		offering(observeOffer)
}

func (t *trial) retryRefused(w *window, lost, retry *answer) *finding {
	patience := t.options.Patience
	switch {
	case t.isRefusedAsDone(retry):
		return nil
	case t.mayBeForSignature(retry):
		return stoppedBySignature(retry).on(lost, retry)
	case retry.busy() && 2*t.subject.took() > patience:
		return tooSlow.because("The write takes %s, so it may still have been running when #%d got %s.",
			run.Round(t.subject.took()), retry.Seq, retry).on(lost, retry)
	}
	isDone := t.tally(w.list, retry).made > 0
	switch {
	case t.stillBlocked(retry), retry.saysInProgress():
		return t.keyIsUnusable(lost, retry)
	case isDone && !retry.throttled() && retry.Status != 0:
		return runsAfterHangUp.because("The probe hung up on request #%d, and the list shows that its work was done. "+
			"Its retry, #%d, got %s, just as a request with a new key does.", lost.Seq, retry.Seq, retry).on(lost, retry)
	}
	return refused(retry).on(lost, retry)
}

func (t *trial) keyIsUnusable(lost, retry *answer) *finding {
	if t.reply == nil || t.control().accepted() {
		t.reply = t.control()
	}
	if !retry.busy() && retry.Status != 0 {
		return storesAbort.because("The probe hung up on request #%d. Its retry, #%d, got %s, "+
			"which the same request does not get with a new key.",
			lost.Seq, retry.Seq, retry).on(lost, retry)
	}
	return t.blockedAfterHangUp(lost, retry)
}

func (t *trial) blockedAfterHangUp(lost, retry *answer) *finding {
	return staysBlocked.because("The probe hung up on request #%d, and retried for %s. The last retry, #%d, still got %s.",
		lost.Seq, t.options.Patience, retry.Seq, retry).on(lost, retry)
}
