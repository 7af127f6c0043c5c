package probe

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
)

func noOtherUser(p *Probe, _ *write) *finding {
	if len(p.otherUser) > 0 {
		return nil
	}
	return oneUser.because("The probe has no second user's credential.")
}

func otherUser(t *trial) *finding {
	replaces := false
	adds := false
	for name, values := range t.otherUser {
		own := t.own.Header[name]
		replaces = replaces || own != nil && !slices.Equal(own, values)
		adds = adds || own == nil
	}
	if !replaces && !adds {
		return sameUser.because("The request has the value of --other-user already.")
	}
	first := t.first()
	if !first.accepted() {
		return refused(first)
	}
	borrow := func(r request) request { return r.withHeader(t.otherUser) }
	theirs := borrow(t.own)
	borrowed := t.send("the same request, from the other user", theirs)
	shared := t.sharedOutgoingKey(first, borrowed)
	switch {
	case shared != nil:
		return shared
	case borrowed.failed(), borrowed.throttled():
		return unwell(borrowed).on(first, borrowed)
	case leadsToLogin(borrowed, first), borrowed.unauthentic() && !t.isAUser(borrowed):
		return strangeUser.because("Request #%d, from the other user, got %s. It may never have come as far as the key.",
			borrowed.Seq, borrowed).on(first, borrowed)
	case !t.isReplayOf(first, borrowed):
		t.knowsOtherUser.CompareAndSwap(false, borrowed.accepted())
		return nil
	}

	own := t.send("the other user's request, with a key of its own", theirs.withFreshKey())
	found := replaysOtherUser.because("Request #%d came from another user, with the key of #%d. "+
		"It got the response to #%[2]d. Whoever guesses or shares a key reads someone else's data.", borrowed.Seq, first.Seq)
	found = t.ruleOutChance(found, borrowing{first: first, borrowed: borrowed, own: own, borrow: borrow})
	if found != nil && !replaces {
		return sameUser.because("The request has no such header as --other-user gives, "+
			"so the server may have taken #%d for the first user's.",
			borrowed.Seq).on(first, borrowed)
	}
	return found
}

// sharedOutgoingKey finds an outgoing write for the other user that its API took for a repeat of the first user's.
func (t *trial) sharedOutgoingKey(first, borrowed *answer) *finding {
	for _, e := range t.outgoing() {
		isRepeat := e.Outcome == journal.Replayed || e.Outcome == journal.Mismatch
		if e.Seq > borrowed.Seq && isRepeat && strings.Contains(e.Key, strings.Trim(t.own.key, `"`)) {
			found := sharesOutgoingKey.because("Request #%d came from another user, with the key of #%d. "+
				"Its %s, #%d, had the first user's key too, and so was not done.",
				borrowed.Seq, first.Seq, e.Operation.ID, e.Seq).on(first, borrowed)
			found.add(e.Seq)
			return found
		}
	}
	return nil
}

func leadsToLogin(got, first *answer) bool {
	return got.is(http.StatusFound, http.StatusSeeOther) && got.ReturnedID == "" &&
		got.values["Location"] != first.values["Location"]
}

// isAUser tells a user who may not make this request, or use this key, from a credential that is wrong.
func (t *trial) isAUser(got *answer) bool {
	if !got.is(http.StatusForbidden) || t.own.signed() {
		return false
	}
	wrong := http.Header{}
	for name, values := range t.otherUser {
		wrong.Set(name, values[0]+"x")
	}
	return t.knowsOtherUser.Load() || t.controlOf(got.to).accepted() ||
		t.send("the same request, with a credential that is wrong", t.own.withHeader(wrong)).is(http.StatusUnauthorized)
}

var headerLine = regexp.MustCompile(`^\s*([\w!#$%&'*+.^|~-]+)\s*:\s*(\S[^\x00-\x1f]*?)\s*$`)

// parseOtherUser never quotes a line, which holds a credential.
func parseOtherUser(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		parts := headerLine.FindStringSubmatch(line)
		if parts == nil {
			return nil, errors.New("--other-user must be HEADER: VALUE, such as 'Authorization: Bearer TOKEN'")
		}
		header.Add(parts[1], parts[2])
	}
	return header, nil
}

// hideOtherUser masks the headers of --other-user, whose values may be too short to look for in other places.
func (p *Probe) hideOtherUser(entries []journal.Entry) {
	for i := range entries {
		for j, header := range entries[i].Request.Headers {
			if p.otherUser.Get(header.Name) != "" {
				entries[i].Request.Headers[j].Value = secret.Mask
			}
		}
	}
}
