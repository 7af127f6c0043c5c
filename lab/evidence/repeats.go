package evidence

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/evidence/field"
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
	return slices.DeleteFunc(slices.Clone(r.repeats), func(repeat Repeat) bool {
		ran := r.HowOften(repeat.Earlier, repeat.Later).Ran
		return repeat.SameKey || ran != Twice && (ran != Unknown || !repeat.UnderTwoKeys())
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

// A tally counts the requests of one kind: all that may have run, and those whose work was not deleted again.
type tally struct{ made, left int }

// requests returns the writes that an upstream may have run. Attempts under one key count once, by the first.
func (r *Run) requests() (requests []*exchange, underOneKey []Repeat) {
	type keyed struct{ operation, key string }
	last := map[keyed]*exchange{}
	for _, x := range r.exchanges {
		if !x.Operation.Proxied || !x.MayHaveRun() {
			continue
		}
		key := keyed{x.Operation.ID, x.Key}
		if earlier := last[key]; earlier != nil && x.HasKey() {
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
		if earlier := last[request]; earlier != nil {
			repeats = append(repeats, Repeat{Earlier: earlier, Later: x.Entry})
		}
		last[request] = x.Entry
	}
	return repeats
}

// learnMeant counts what the clean runs ask for. A slow or failing server makes a client retry in those too.
func (b *Baseline) learnMeant() {
	b.meant = map[kind]tally{}
	b.unsteady = map[kind]bool{}
	for _, clean := range b.clean {
		requests, _ := clean.requests()
		undone := clean.undone(requests)
		requests = clean.withoutRetried(requests)
		for _, level := range loosenesses {
			for k, group := range clean.byKind(requests, level) {
				this := count(group, undone)
				b.unsteady[k] = b.meant[k].made > 0 && b.meant[k].made != this.made
				b.meant[k] = tally{made: max(b.meant[k].made, this.made), left: max(b.meant[k].left, this.left)}
			}
		}
	}
}

// withoutRetried leaves out each request in doubt that a like one with no key in common followed, up to a success.
func (r *Run) withoutRetried(requests []*exchange) []*exchange {
	retried := map[*exchange]bool{}
	for _, group := range r.byKind(requests, sameButVarying) {
		for i, x := range group {
			retried[x] = !r.wasAnswered(x) && slices.ContainsFunc(group[i+1:], func(later *exchange) bool {
				return r.wasAnswered(later) && slices.Equal(r.given(x), r.given(later))
			})
		}
	}
	return slices.DeleteFunc(slices.Clone(requests), func(x *exchange) bool { return retried[x] })
}

// wasAnswered reports whether the client got a success for the request, in any attempt under its key.
func (r *Run) wasAnswered(x *exchange) bool {
	return !x.inDoubt() || x.HasKey() && slices.ContainsFunc(r.exchanges, func(other *exchange) bool {
		return other.Key == x.Key && other.Operation.ID == x.Operation.ID && !other.inDoubt()
	})
}

func (r *Run) byKind(requests []*exchange, level looseness) map[kind][]*exchange {
	groups := map[kind][]*exchange{}
	for _, x := range requests {
		k := r.kindOf(x, level)
		groups[k] = append(groups[k], x)
	}
	return groups
}

func count(group []*exchange, undone map[*exchange]bool) tally {
	t := tally{made: len(group)}
	for _, x := range group {
		if !undone[x] {
			t.left++
		}
	}
	return t
}

// undone finds the requests whose work a later delete names, by its id or by the name that the client gave it.
func (r *Run) undone(requests []*exchange) map[*exchange]bool {
	undone := map[*exchange]bool{}
	maker := map[apiValue]*exchange{}
	for _, x := range requests {
		if x.Operation.Deletes {
			for _, v := range x.request() {
				if made := maker[x.inAPI(v.text)]; made != nil && x.deletes(v) {
					undone[made] = true
				}
			}
			continue
		}
		for _, name := range r.handles(x) {
			maker[x.inAPI(name)] = x
		}
	}
	return undone
}

// deletes is false for a parent's id in the path of a delete.
func (x *exchange) deletes(v value) bool {
	return v.in != inPath || strings.HasSuffix(x.Target, "/"+v.text) || strings.HasSuffix(x.Path, "/"+v.text)
}

// handles returns the values by which a client can refer to what a write made.
func (r *Run) handles(x *exchange) []string {
	handles := []string{x.ReturnedID}
	for _, v := range r.learnedIDs(x) {
		handles = append(handles, v.text, v.text[strings.LastIndex(v.text, "/")+1:])
	}
	for _, v := range x.request() {
		if strings.HasSuffix(strings.ToLower(v.path), "name") || v.path == "id" && v.role() == field.ID {
			handles = append(handles, v.text)
		}
	}
	if x.Method == http.MethodPut {
		handles = append(handles, x.Path[strings.LastIndex(x.Path, "/")+1:])
	}
	return slices.DeleteFunc(handles, func(handle string) bool { return handle == "" })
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
			surplus := surplusOf(count(group, undone), r.baseline.meant[k], finished)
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
func (r *Run) doubtAbout(repeat Repeat, k kind) string {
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
		func(a, b *exchange) bool { return r.sameNewName(a, b) != "" },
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
				if !isRepeat[later] && !isRepeated[earlier] && sign(earlier, later) && slices.Equal(given(earlier), given(later)) {
					repeats = append(repeats, Repeat{Earlier: earlier.Entry, Later: later.Entry})
					isRepeated[earlier] = true
					isRepeat[later] = true
				}
			}
		}
	}
	return repeats
}
