package verdict

import (
	"net/http"
	"regexp"

	"github.com/onceplane/onceplane/lab/journal"
)

// The rules in this file find an If-Match that protects nothing, or that can never match.

func stalePrecondition(h *history, a *attempt) *charge {
	if a.IfMatch == "" || !a.Operation.Writes() {
		return nil
	}
	failed := lastBefore(a, h.index.inSameAPI(a, topic{failedMatch, a.Target}))
	if failed == nil || failed.Principal != a.Principal || h.readBetween(failed, a) {
		return nil
	}
	const fix = "After a 412, read the resource again, check that your change still makes sense (it may even be there " +
		"already), and send the ETag of that read in If-Match."
	switch {
	case a.IfMatch == "*":
		return accuse(Error, failed, a).
			saying("Request %v got 412: the resource had changed since the client read it. Without reading it again, the "+
				"client forced the write as %v with If-Match: *, which overwrites that change unseen.", failed, a).
			fixedBy(fix)
	case a.IfMatch == failed.IfMatch && (a.prev != nil && a.prev.told(http.StatusPreconditionFailed) || !h.readItself(a)):
		return accuse(Error, failed, a).
			saying("Request %v got 412: the resource had changed since the client read it. Without reading it again, the "+
				"client wrote as %v with the same outdated If-Match, which can never succeed.", failed, a).
			fixedBy(fix)
	}
	return nil
}

// readItself reports whether the attempt can be the work of a separate writer, one
// that read the tag for itself and has not heard of anyone's 412.
func (h *history) readItself(a *attempt) bool {
	writers := 0
	sent := h.index.inSameAPI(a, topic{sentTag, a.IfMatch})
	reads := position(h.index.inSameAPI(a, topic{readTag, a.IfMatch}), a)
	for _, b := range sent[:position(sent, a)+1] {
		if b.prev == nil {
			writers++
		}
		if writers > reads {
			return false
		}
	}
	return true
}

func blindPrecondition(h *history, a *attempt) *charge {
	if a.IfMatch != "*" || a.Operation.Class != journal.ClassConditional || stalePrecondition(h, a) != nil {
		return nil
	}
	return accuse(Warning, a).
		saying("Request %v has If-Match: *, which matches any version. %s asks for a tag so that a change by someone else "+
			"is not overwritten unseen, and * turns that off.", a, a.Operation.ID).
		fixedBy("Read the resource, and send the ETag of that read in If-Match.")
}

var weakTag = regexp.MustCompile(`(^|,)\s*W/"`)

func weakPrecondition(_ *history, a *attempt) *charge {
	if !a.Operation.Writes() || !weakTag.MatchString(a.IfMatch) {
		return nil
	}
	return accuse(Warning, a).
		saying("Request %v has a weak tag (W/) in If-Match. If-Match compares strongly (RFC 9110 §13.1.1), "+
			"so that tag can never match.", a).
		fixedBy("Send the ETag exactly as the server gave it. If a proxy that compresses responses makes it weak, " +
			"ask for the resource uncompressed.")
}
