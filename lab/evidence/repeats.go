package evidence

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file finds the writes that a run asked an upstream for more often than the clean runs did.

// A Repeat is a request for work that an earlier one had asked for. The upstream may have run both.
type Repeat struct {
	Earlier, Later *journal.Entry
	// SameKey says that the client kept a key which the API takes. If the work ran twice, that is the server's doing.
	SameKey bool
	// doubt, if set, is a sentence that says why the client may mean the later request as new work.
	doubt string
}

// UnderTwoKeys reports whether the upstream accepted both, under different keys. A server that honours keys then ran both.
func (r Repeat) UnderTwoKeys() bool {
	return !r.SameKey && r.doubt == "" && r.Later.HasKey() && r.Earlier.Committed && r.Later.Committed
}

// Repeats returns them in the order of their later requests. It needs clean runs.
func (r *Run) Repeats() []Repeat { return r.repeats }

// Duplicates returns the repeats by which the client made a write run twice.
func (r *Run) Duplicates() []Repeat {
	return xslices.Where(r.repeats, func(repeat Repeat) bool {
		ran := r.HowOften(repeat.Earlier, repeat.Later).Ran
		return !repeat.SameKey && (ran == Twice || ran == Unknown && repeat.UnderTwoKeys())
	})
}

// Culprit returns the duplicate that best explains what the observer shows, or nil.
func (r *Run) Culprit() *Repeat {
	duplicates := r.Duplicates()
	if len(duplicates) == 0 {
		return nil
	}
	shownByResponses := func(repeat Repeat) bool { return !r.HowOften(repeat.Earlier, repeat.Later).ByObserver }
	return &duplicates[max(0, slices.IndexFunc(duplicates, shownByResponses))]
}

// requests returns the writes that an upstream may have run. Attempts under one key count once, by the first.
func (r *Run) requests() (requests []*exchange, underOneKey []Repeat) {
	type keyed struct{ operation, key string }
	last := map[keyed]*exchange{}
	for _, x := range r.exchanges {
		if !x.Operation.Proxied || !x.MayHaveRun() {
			continue
		}
		key := keyed{x.Operation.ID, x.Key}
		earlier := last[key]
		if earlier != nil && x.HasKey() {
			underOneKey = append(underOneKey, Repeat{Earlier: earlier.Entry, Later: x.Entry, SameKey: true})
		} else {
			requests = append(requests, x)
		}
		last[key] = x
	}
	return requests, underOneKey
}

// underUndeclaredKey returns the repeats on a mock that the real API might have recognised.
func (r *Run) underUndeclaredKey() []Repeat {
	var repeats []Repeat
	last := map[[3]string]*journal.Entry{}
	for _, x := range r.exchanges {
		if x.Operation.Proxied || x.UndeclaredKey == "" || !x.Committed {
			continue
		}
		request := [3]string{x.Operation.Namespace(), x.Fingerprint, x.Key}
		earlier := last[request]
		if earlier != nil {
			repeats = append(repeats, Repeat{Earlier: earlier, Later: x.Entry})
		}
		last[request] = x.Entry
	}
	return repeats
}

func (r *Run) findRepeats(finished bool) {
	requests, underOneKey := r.requests()
	r.repeats = slices.Concat(underOneKey, r.underUndeclaredKey())
	undone := r.undone(requests)
	requests, isSurplusLeft := r.pairSurplus(requests, undone, finished, r.given)
	if isSurplusLeft {
		r.pairSurplus(requests, undone, finished, r.givenByWrites)
	}
	slices.SortFunc(r.repeats, func(a, b Repeat) int { return cmp.Compare(a.Later.Seq, b.Later.Seq) })
}

// pairSurplus adds to the run's repeats, and returns the requests that no other repeats.
func (r *Run) pairSurplus(
	requests []*exchange, undone map[*exchange]bool, finished bool, given func(*exchange) []string,
) (rest []*exchange, isSurplusLeft bool) {
	for _, level := range loosenesses {
		paired := map[*exchange]bool{}
		for k, group := range r.byKind(requests, level) {
			surplus := surplusOf(tallyOf(group, undone), r.baseline.meant[k], finished)
			repeats := r.pairUp(group, surplus, level, given)
			isSurplusLeft = isSurplusLeft || len(repeats) < surplus
			for _, repeat := range repeats {
				repeat.doubt = r.doubtAbout(repeat, k)
				r.repeats = append(r.repeats, repeat)
				paired[r.bySeq[repeat.Earlier.Seq]] = true
			}
		}
		requests = slices.DeleteFunc(requests, func(x *exchange) bool { return paired[x] })
	}
	return requests, isSurplusLeft
}

// doubtAbout returns "" if the later request is surely one too many.
func (r *Run) doubtAbout(repeat Repeat, k requestKind) string {
	earlier := r.bySeq[repeat.Earlier.Seq]
	switch {
	case !slices.Equal(r.given(earlier), r.given(r.bySeq[repeat.Later.Seq])):
		return "They differ in a value that a read gave, which may be a fresh token, or may name another thing."
	case r.baseline.unsteady[k] && r.wasAnswered(earlier):
		return "The two clean runs do not send it equally often, so both may be meant."
	}
	return ""
}

// doubtBetween returns the doubt of the repeat that two requests are, or "".
func (r *Run) doubtBetween(earlier, later *journal.Entry) string {
	i, found := slices.BinarySearchFunc(r.repeats, later.Seq, func(repeat Repeat, seq int64) int {
		return cmp.Compare(repeat.Later.Seq, seq)
	})
	if !found || r.repeats[i].Earlier.Seq != earlier.Seq {
		return ""
	}
	return r.repeats[i].doubt
}

// surplusOf does not count what has been deleted again, nor what a command that stopped early had yet to delete.
func surplusOf(run, clean tally, finished bool) int {
	switch {
	case clean.made == 0:
		return 0
	case !finished:
		return run.left - clean.made
	}
	return min(run.made-clean.made, run.left-clean.left)
}

// pairUp says which requests of one kind repeat which, for up to so many. It takes the likeliest pairs first.
// The two of a pair agree in the values that given returns.
func (r *Run) pairUp(group []*exchange, surplus int, level looseness, given func(*exchange) []string) []Repeat {
	unanswered := func(a, _ *exchange) bool { return !r.wasAnswered(a) }
	sameBytes := func(a, b *exchange) bool { return a.Fingerprint == b.Fingerprint }
	signs := []func(earlier, later *exchange) bool{
		func(a, b *exchange) bool { return sameBytes(a, b) && unanswered(a, b) },
		func(a, b *exchange) bool { return r.sameNewID(a, b) != "" },
		unanswered,
		sameBytes,
		func(_, _ *exchange) bool { return true },
	}
	if level == sameOperation { // a request that is like no other may be a report of the failure
		signs = []func(earlier, later *exchange) bool{unanswered}
	}
	var repeats []Repeat
	isRepeated := map[*exchange]bool{}
	isRepeat := map[*exchange]bool{}
	for _, sign := range signs {
		for i, later := range group {
			if len(repeats) >= surplus {
				return repeats
			}
			for _, earlier := range slices.Backward(group[:i]) {
				isFree := !isRepeat[later] && !isRepeated[earlier]
				if isFree && sign(earlier, later) && slices.Equal(given(earlier), given(later)) {
					repeats = append(repeats, Repeat{Earlier: earlier.Entry, Later: later.Entry})
					isRepeated[earlier] = true
					isRepeat[later] = true
				}
			}
		}
	}
	return repeats
}
