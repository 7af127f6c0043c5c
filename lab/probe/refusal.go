package probe

import (
	"net/http"
	"regexp"
)

// This file tells why a server refused a copy.

var (
	aboutKey      = regexp.MustCompile(`(?i)idempoten|(key|token)\W+(\w+\W+){0,3}(re-?used|used|mismatch)`)
	aboutProgress = regexp.MustCompile(`(?i)in.(progress|flight)|still|outstanding|being processed`)
)

// saysLater reports whether the refusal may end once another request has let go of the key.
func (a *answer) saysLater() bool {
	return a.busy() || a.is(http.StatusBadRequest) && aboutKey.Match(a.Body)
}

func (a *answer) saysInProgress() bool {
	return a.busy() && !a.throttled() && aboutProgress.Match(a.Body)
}

// isRefusedAsDone reports whether a repeat was refused because the write, which needs no key, is done: its
// precondition no longer holds, or what it deletes is gone.
func (t *trial) isRefusedAsDone(again *answer) bool {
	if again.is(http.StatusPreconditionFailed) {
		return true
	}
	return t.own.needsNoKey() && again.is(http.StatusNotFound, http.StatusGone, http.StatusConflict) &&
		!again.saysInProgress()
}

// mayBeForSignature reports whether a copy may have been refused before its key was read.
func (t *trial) mayBeForSignature(again *answer) bool {
	return again.unauthentic() || !again.failed() && t.own.signed() && !t.had("replay", Held)
}

var (
	explanationName = regexp.MustCompile(`(?i)(^|[._])(error|message|detail|title|code|type|reason)$|^$`)
	anyDigit        = regexp.MustCompile(`\d`) // as in a request's id, or a time
)

// isForKey reports whether a refusal was for the request's key: under a new key it works, or is refused for another reason.
func isForKey(refusal, control *answer) bool {
	if control.failed() || control.throttled() {
		return false
	}
	for path, text := range control.values {
		other, ok := refusal.values[path]
		if ok && other != text && explanationName.MatchString(path) && !anyDigit.MatchString(text) {
			return true
		}
	}
	return control.Status != refusal.Status
}

// stillBlocked reports whether the key is why the command's request keeps getting this response.
func (t *trial) stillBlocked(last *answer) bool {
	if !isForKey(last, t.control()) {
		return false
	}
	if !last.throttled() {
		return true
	}
	// A rate limit may have run out just in time for the new key.
	return t.send("the retry again", t.own).throttled() && isForKey(last, t.send(underFreshKey, t.own.withFreshKey()))
}
