package check

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A census counts what a run did, and what is left of it.
type census struct {
	tallies []*tally
	// commits is how often each operation took effect.
	commits map[string]int
	// unknown is how often an upstream failed on each, perhaps after it had done the work.
	unknown map[string]int
	// unnamed has the operations of which an upstream may have run a request and named nothing. Their ids are incomplete.
	unnamed map[string]bool
	// inError are the requests that made a resource which ended in error.
	inError []*journal.Entry
}

// A product is what an operation makes or does: createVolume's volume, or rebootInstance's action.
type product struct {
	operation, noun string
	kind            journal.EffectKind
}

// A tally counts one product.
type tally struct {
	product
	by   []*journal.Entry // the request behind each
	left []*journal.Entry // of resources, those that still exist
	// Of actions: how often one resource got the same, and how often with no other action between.
	mostOnOne, mostInARow int
}

func censusOf(seen *run.Observed) *census {
	c := &census{commits: map[string]int{}, unknown: map[string]int{}, unnamed: map[string]bool{}}
	actions := newActionCounter()
	excused := lostRotations(seen.Entries)
	maps.Copy(excused, unshownActions(seen.Entries))
	// Whether a repeat did harm is for the evidence to say. Here its attempts count once, by the last.
	repeated := map[*journal.Entry]bool{}
	for _, repeat := range seen.Evidence.Repeats() {
		repeated[repeat.Earlier] = true
		excused[repeat.Earlier] = len(repeat.Later.Effects) > 0
	}
	for i := range seen.Entries {
		e := &seen.Entries[i]
		if madeInError(e, seen.Remains) {
			c.inError = append(c.inError, e)
		}
		if !e.MayHaveRun() || workFailed(e) {
			continue
		}
		c.countRequest(e, repeated[e])
		if !excused[e] && !e.Operation.Idempotent && (!leavesSameState(e) || madeUnderOwnName(e)) {
			c.countEffects(e, seen.Remains, actions)
		}
	}
	return c
}

func (c *census) countRequest(e *journal.Entry, wasRepeated bool) {
	operation := e.Operation.ID
	c.unnamed[operation] = c.unnamed[operation] || namedNothing(e)
	switch {
	case wasRepeated:
	case e.Outcome == journal.Unknown:
		c.unknown[operation]++
	default:
		c.commits[operation]++
	}
}

func (c *census) countEffects(e *journal.Entry, remains run.Remains, actions *actionCounter) {
	for _, effect := range e.Effects {
		t := c.add(product{e.Operation.ID, cmp.Or(effect.Noun, string(effect.Kind)), effect.Kind}, e)
		if effect.Kind == journal.Resource && remains[effect.Ref()] != run.Gone {
			t.left = append(t.left, e)
		}
		if effect.Kind == journal.Action {
			onOne, inARow := actions.add(e, effect.ID)
			t.mostOnOne = max(t.mostOnOne, onOne)
			t.mostInARow = max(t.mostInARow, inARow)
		}
	}
}

// namedNothing reports whether an upstream may have run a write that could be a duplicate, and gave no id for it.
func namedNothing(e *journal.Entry) bool {
	return e.Operation.Proxied && e.MayHaveRun() && e.ReturnedID == "" && !leavesSameState(e)
}

// An action is one request to one resource. To attach a volume to another instance is another action.
type action struct{ operation, fingerprint, resource string }

type actionCounter struct {
	total, inARow map[action]int
	last          map[string]action // by resource
}

func newActionCounter() *actionCounter {
	return &actionCounter{total: map[action]int{}, inARow: map[action]int{}, last: map[string]action{}}
}

// add counts an action. It returns how often the resource has had it, and how often with no other action between.
func (c *actionCounter) add(e *journal.Entry, resource string) (total, inARow int) {
	a := action{e.Operation.ID, e.Fingerprint, resource}
	if c.last[resource] != a {
		c.last[resource] = a
		c.inARow[a] = 0
	}
	c.total[a]++
	c.inARow[a]++
	return c.total[a], c.inARow[a]
}

// lostRotations returns the rotations whose new secret the client never saw, and after which it read the resource.
// It may rotate again. Had it not read, its next rotation would be another attempt at the same request.
func lostRotations(entries []journal.Entry) map[*journal.Entry]bool {
	lost := map[*journal.Entry]bool{}
	for _, attempts := range verdict.Group(entries) {
		e := attempts[0]
		if len(attempts) == 1 && !e.Succeeded() && slices.ContainsFunc(e.Effects, func(f journal.Effect) bool { return f.Kind == journal.Rotation }) {
			lost[e] = true
		}
	}
	return lost
}

// unshownActions returns the mock's actions that went unanswered, and after which the client read before it wrote again.
// The mock does not know what an action changes. So the read may have told a careful client that it had not happened.
func unshownActions(entries []journal.Entry) map[*journal.Entry]bool {
	unshown := map[*journal.Entry]bool{}
	for _, attempts := range verdict.Group(entries) {
		e := attempts[0]
		if len(attempts) > 1 || e.Succeeded() || !e.Operation.UserAPI || e.Operation.Proxied || e.Operation.Creates {
			continue
		}
		next := first(entries, func(later *journal.Entry) bool {
			isRead := !later.Operation.Writes() && later.Succeeded() && later.Operation.Namespace() == e.Operation.Namespace()
			return later.Seq > e.Seq && (later.Operation == e.Operation || isRead)
		})
		if next != nil && !next.Operation.Writes() {
			unshown[e] = true
		}
	}
	return unshown
}

func (c *census) add(what product, by *journal.Entry) *tally {
	t := c.tally(what)
	if len(t.by) == 0 {
		c.tallies = append(c.tallies, t)
	}
	t.by = append(t.by, by)
	return t
}

// tally returns an empty one for a thing that the run did not make.
func (c *census) tally(what product) *tally {
	if i := slices.IndexFunc(c.tallies, func(t *tally) bool { return t.product == what }); i >= 0 {
		return c.tallies[i]
	}
	return &tally{product: what}
}

// differences names the operations on which two censuses disagree.
func (c *census) differences(other *census) (operations []string) {
	for _, pair := range [][2]*census{{c, other}, {other, c}} {
		for operation, commits := range pair[0].commits {
			if commits != pair[1].commits[operation] {
				operations = append(operations, operation)
			}
		}
		for _, t := range pair[0].tallies {
			if same := pair[1].tally(t.product); len(t.by) != len(same.by) || len(t.left) != len(same.left) {
				operations = append(operations, t.operation)
			}
		}
	}
	slices.Sort(operations)
	return slices.Compact(operations)
}

func madeInError(e *journal.Entry, remains run.Remains) bool {
	return slices.ContainsFunc(resourcesMade(e), func(id string) bool { return remains[id] == run.InError })
}

func workFailed(e *journal.Entry) bool { return e.Fault == string(fault.FailOperation) }

// madeUnderOwnName is true of a request that made an object in the mock, under an id of the client's choosing. The same
// request makes no second one, but a retry that picks a new id does.
func madeUnderOwnName(e *journal.Entry) bool {
	op := e.Operation
	return op.UserAPI && !op.Proxied && (op.Creates || e.Method == http.MethodPut) && len(resourcesMade(e)) > 0
}

// leavesSameState is true of the idempotent methods (RFC 9110 §9.2.2), of a merge patch, and of what an RPC
// API has in their place.
func leavesSameState(e *journal.Entry) bool {
	return journal.IdempotentMethod(e.Method) || e.Operation.Class == journal.ClassReplace
}
