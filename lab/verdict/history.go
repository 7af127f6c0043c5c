package verdict

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/journal"
)

// request is the attempts that the client made at one piece of work.
type request struct{ attempts []*attempt }

// history is a journal with each attempt linked to the one that it retries.
type history struct {
	attempts   []*attempt
	requests   []*request
	byKey      map[keyID][]*attempt
	byIdentity map[identity][]*attempt
	// incomplete are the attempts whose body never arrived whole, by key. They are in no other list: a client
	// may time out while it uploads, and nobody knows what such an attempt asked for.
	incomplete map[keyID][]*attempt
	index      index
	evidence   *evidence.Run
}

// Group gathers entries, given oldest first, into the requests that they are attempts
// at: those that share a key, and those that retry a failed attempt under another key
// or none. Every entry is in one group, and groups are in the order of their first entry.
func Group(entries []journal.Entry) [][]*journal.Entry {
	return xslices.Map(newHistory(entries, evidence.Of(entries)).requests, func(r *request) []*journal.Entry {
		return xslices.Map(r.attempts, func(a *attempt) *journal.Entry { return a.Entry })
	})
}

func newHistory(entries []journal.Entry, proof *evidence.Run) *history {
	h := &history{
		byKey:      map[keyID][]*attempt{},
		byIdentity: map[identity][]*attempt{},
		incomplete: map[keyID][]*attempt{},
		index:      index{},
		evidence:   proof,
	}
	uses := map[keyedRequest]*keyUse{}
	var incomplete []*attempt
	for i := range entries {
		a := &attempt{Entry: &entries[i]}
		if a.Incomplete {
			incomplete = append(incomplete, a)
			continue
		}
		h.attempts = append(h.attempts, a)
		h.byIdentity[a.identity()] = append(h.byIdentity[a.identity()], a)
		h.index.add(a)
		if a.HasKey() {
			h.fileUnderKey(a, uses)
		}
	}
	h.linkRetries() // only now is it known which keys the client came back to
	h.fileIncomplete(incomplete)
	return h
}

// A keyedRequest is an identity under one key.
type keyedRequest struct {
	keyID
	identity
}

func (h *history) fileUnderKey(a *attempt, uses map[keyedRequest]*keyUse) {
	var use *keyUse
	for _, key := range a.keyIDs() {
		use = cmp.Or(use, uses[keyedRequest{key, a.identity()}])
	}
	if use == nil {
		a.changedFrom = h.changedFrom(a)
	}
	if a.changedFrom != nil {
		use = a.changedFrom.use
	}
	cmp.Or(use, &keyUse{}).add(a)
	for _, key := range a.keyIDs() {
		h.byKey[key] = append(h.byKey[key], a)
		uses[keyedRequest{key, a.identity()}] = a.use
	}
}

// changedFrom returns the failed attempt that a retries with its key, and with a new value such as an attempt's id.
// If the upstream refuses that, it is no retry there.
func (h *history) changedFrom(a *attempt) *attempt {
	keyed := h.byKey[a.keyID()]
	if !a.Operation.Proxied || len(keyed) == 0 {
		return nil
	}
	earlier := keyed[len(keyed)-1]
	isRefused := a.refused() && !a.told(http.StatusTooManyRequests) && !a.told(http.StatusConflict)
	// After a success the key may be a constant. But then the clean runs show that, and under a fault the job may be run again.
	isOver := earlier.use.success != nil && !h.evidence.IsUnderFault()
	if isOver || isRefused || !h.evidence.Alike(earlier.Entry, a.Entry) {
		return nil
	}
	return earlier
}

func (h *history) linkRetries() {
	abandoned := map[identity][]*attempt{}
	for _, a := range h.attempts {
		id := a.identity()
		if a.use != nil && a.use.attempts[0] != a {
			h.link(a, lastBefore(a, a.use.attempts))
		} else {
			prev := cmp.Or(lastBefore(a, abandoned[id]), h.overtaken(a, abandoned[id]))
			h.link(a, prev)
			if prev != nil {
				abandoned[id] = slices.DeleteFunc(abandoned[id], func(b *attempt) bool { return b == prev })
			}
		}
		a.doubt = doubtAfter(a)
		h.join(a)
		if a.abandoned() {
			abandoned[id] = append(abandoned[id], a)
		}
	}
}

// overtaken returns the attempt on an upstream that a overlaps, unless a later request is the plainer retry of it.
func (h *history) overtaken(a *attempt, abandoned []*attempt) *attempt {
	if !a.Operation.Proxied || len(abandoned) == 0 {
		return nil
	}
	earlier := abandoned[len(abandoned)-1]
	same := h.byIdentity[a.identity()]
	if !a.overlaps(earlier) || same[len(same)-1].after(earlier) {
		return nil
	}
	return earlier
}

// fileIncomplete puts each attempt with the request that has its key, or else in one of its own.
func (h *history) fileIncomplete(attempts []*attempt) {
	for _, a := range attempts {
		keyed := h.byKey[a.keyID()]
		if len(keyed) > 0 {
			a.request = keyed[0].request
			h.incomplete[a.keyID()] = append(h.incomplete[a.keyID()], a)
		} else {
			a.request = &request{}
			h.requests = append(h.requests, a.request)
		}
		a.request.attempts = slices.Insert(a.request.attempts, position(a.request.attempts, a), a)
	}
	if len(attempts) > 0 {
		slices.SortFunc(h.requests, func(a, b *request) int { return cmp.Compare(a.attempts[0].Seq, b.attempts[0].Seq) })
	}
}

func (u *keyUse) add(a *attempt) {
	a.use = u
	u.attempts = append(u.attempts, a)
	if u.success == nil && a.Succeeded() {
		u.success = a
	}
	if u.ran == nil && a.Committed {
		u.ran = a
	}
}

// lastBefore returns the latest of the attempts that had ended when a started.
func lastBefore(a *attempt, attempts []*attempt) *attempt {
	for _, b := range slices.Backward(attempts[:position(attempts, a)]) {
		if a.after(b) {
			return b
		}
	}
	return nil
}

func (h *history) link(a, prev *attempt) {
	if prev == nil {
		return
	}
	a.prev = prev
	prev.retried = true
	if prev.doubt != nil && !h.readBetween(prev.doubt, a) {
		a.priorDoubt = prev.doubt
	}
}

func doubtAfter(a *attempt) *attempt {
	switch {
	case a.unknown() && a.Operation.Writes():
		return a
	case a.told(http.StatusTooManyRequests):
		return a.priorDoubt
	}
	return nil
}

// join files the attempt under its request.
func (h *history) join(a *attempt) {
	switch {
	case a.use != nil && h.byKey[a.keyID()][0] != a:
		a.request = h.byKey[a.keyID()][0].request
	case a.use != nil && a.use.attempts[0] != a:
		a.request = a.use.attempts[0].request
	case a.priorDoubt != nil, a.prev != nil && a.prev.doubt == nil && a.prev.invitesRetry():
		a.request = a.prev.request
	default:
		a.request = &request{}
		h.requests = append(h.requests, a.request)
	}
	a.request.attempts = append(a.request.attempts, a)
}
