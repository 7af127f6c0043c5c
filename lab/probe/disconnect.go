package probe

import (
	"net/http"
	"regexp"
	"time"

	"github.com/onceplane/onceplane/lab/run"
)

// disconnect hangs up as the work begins. If the server takes the request more than once, it also hangs up halfway.
func disconnect(t *trial) *finding {
	if problem := hangUpAndRetry(t, min(t.subject.took()/4, 5*time.Millisecond)); problem != nil || !t.control().accepted() {
		return problem
	}
	return t.anew(1, func(t *trial) *finding { return hangUpAndRetry(t, t.subject.took()/2) })
}

func hangUpAndRetry(t *trial, pause time.Duration) *finding {
	before := t.list("the collection, before")
	lost, began := t.hangUp(pause), time.Now()
	done := min(2*t.subject.took()+100*time.Millisecond, t.options.Patience) // by when the first attempt is over
	if t.outcomeOf("race") == Broken {
		t.sleep(done) // a retry during the first attempt would only find that flaw again
	}
	t.sleep(min(t.subject.took()/4, 20*time.Millisecond)) // the server has to notice
	retry := t.persist("the retry", t.own, func(a *answer) bool {
		return a.busy() || a.failed() || a.is(http.StatusBadRequest) && aboutKey.Match(a.Body)
	})
	if retry.Status != 0 {
		t.reply = retry
	}
	if !retry.accepted() {
		return t.retryRefused(before, lost, retry)
	}
	if before != nil {
		t.sleep(done - time.Since(began))
	}
	switch c := t.count(before, retry); {
	case c.tooMany():
		return runsAfterHangUp.because("The probe hung up on request #%d, and retried as #%d.", lost.Seq, retry.Seq).listed(c, lost, retry)
	case c.made > 1 && c.usual == 0:
		return listUnclear.because("The list has %d new items, but the probe could not see how many one request makes.", c.made).on(lost, retry, c.after)
	case c.made > 0, t.own.needsNoKey():
		return nil
	}
	// With no list, a held key is all that can be seen. It is worth something only if the server knows keys at all.
	if t.own.Method == http.MethodPost {
		t.unlisted.Store(t.run.Operation, true)
	}
	if t.outcomeOf("replay") == Held {
		return nil
	}
	return t.onlyOneRan(retry, nil)
}

func (t *trial) retryRefused(before, lost, retry *answer) *finding {
	patience := t.options.Patience
	if doubt := t.notTheKey(lost, retry); doubt != nil {
		return doubt
	}
	switch c := t.count(before, retry); {
	case retry.busy() && 2*t.subject.took() > patience:
		return tooSlow.because("The write takes %s, so it may still have been running when #%d got %s.", run.Round(t.subject.took()), retry.Seq, retry).on(lost, retry)
	case t.stillBlocked(retry), retry.busy() && !retry.throttled() && aboutProgress.Match(retry.Body):
	case c.made > 0 && !retry.throttled() && retry.Status != 0:
		return runsAfterHangUp.because("The probe hung up on request #%d, and the list shows that its work was done. Its retry, #%d, got %s, "+
			"just as a request with a new key does.", lost.Seq, retry.Seq, retry).on(lost, retry)
	default:
		return refused(retry).on(lost, retry)
	}
	if t.reply == nil || t.control().accepted() {
		t.reply = t.control()
	}
	if !retry.busy() && retry.Status != 0 {
		return storesAbort.because("The probe hung up on request #%d. Its retry, #%d, got %s, which the same request does not get with a new key.",
			lost.Seq, retry.Seq, retry).on(lost, retry)
	}
	return staysBlocked.because("The probe hung up on request #%d, and retried for %s. The last retry, #%d, still got %s.",
		lost.Seq, patience, retry.Seq, retry).on(lost, retry)
}

var aboutProgress = regexp.MustCompile(`(?i)in.(progress|flight)|still|outstanding|being processed`)
