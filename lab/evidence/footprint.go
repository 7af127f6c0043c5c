package evidence

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence/observer"
	"github.com/onceplane/onceplane/lab/journal"
)

// This file holds what copies of a request did to a server against what one request does.

// A Window is what could be seen of a server between two moments.
type Window struct {
	// Span is the zero value if there is no observer.
	Span observer.Span
	// Outgoing are the server's own requests to other APIs, from the start of the run. Those of the window come after
	// the seq Since.
	Outgoing []journal.Entry
	Since    int64
}

// A Footprint is what happened in a [Window]. The zero value is that nothing did.
type Footprint struct {
	// moves and altered leave out what differs between the clean runs.
	moves   map[string]float64
	altered []string
	// Writes are the outgoing ones that a repeat would do again, oldest first. Attempts under one key count once.
	Writes []*journal.Entry
	// deletes are outgoing too. They are harmless to repeat, but may take back one of Writes.
	deletes []*journal.Entry
}

// Footprint returns an error if the observer's output is not of the clean runs' form.
func (b *Baseline) Footprint(w Window) (Footprint, error) {
	f := b.outgoingIn(w)
	if b.sight == nil || w.Span.Start == w.Span.End {
		return f, nil
	}
	change, err := b.sight.reader.Change(w.Span)
	if err != nil {
		return f, err
	}
	f.moves = maps.Clone(change.Moves)
	maps.DeleteFunc(f.moves, func(name string, _ float64) bool { return b.sight.uncompared[name] })
	// A write that moves a number which cannot be compared might run twice, and leave the same values.
	if len(f.moves) == len(change.Moves) {
		f.altered = slices.DeleteFunc(change.Altered, func(name string) bool { return b.sight.uncompared[name] })
	}
	return f, nil
}

func (b *Baseline) outgoingIn(w Window) (f Footprint) {
	r := newRun(b, w.Outgoing)
	seen := map[[2]string]bool{} // by operation and key
	for _, x := range r.exchanges {
		if !x.Operation.Writes() || !x.MayHaveRun() && x.Outcome != journal.Replayed {
			continue
		}
		key := [2]string{x.Operation.ID, x.Key}
		isAttempt := seen[key] && (x.HasKey() || x.UndeclaredKey != "")
		seen[key] = true
		switch {
		case x.Seq <= w.Since, isAttempt:
		case !x.isHarmless():
			f.Writes = append(f.Writes, x.Entry)
		case x.Operation.Deletes:
			f.deletes = append(f.deletes, x.Entry)
		}
	}
	return f
}

// isHarmless reports whether a repeat of a write leaves the same state.
func (x *exchange) isHarmless() bool {
	return x.Operation.Idempotent || journal.IdempotentMethod(x.Method) && x.Status != http.StatusCreated && !x.appends()
}

// IsObserved reports whether the observer showed anything.
func (f Footprint) IsObserved() bool { return len(f.moves) > 0 || len(f.altered) > 0 }

// IsCounted reports whether the observer showed a number, and not only values that a repeat would leave as they are.
func (f Footprint) IsCounted() bool { return len(f.moves) > 0 }

// IsEmpty reports whether nothing could be seen.
func (f Footprint) IsEmpty() bool { return !f.IsObserved() && len(f.Writes) == 0 }

// An Extent says how much of one request's work was seen.
type Extent int

// The extents.
const (
	Unseen Extent = iota // one request shows nothing either
	Nothing
	Less
	Same
	More
)

// A Comparison is an extent with its evidence.
type Comparison struct {
	Extent
	// Why is a sentence. It is empty for Unseen.
	Why string
	// Seqs are the outgoing writes that show it.
	Seqs []int64
}

// IsShort reports whether some of one request's work is missing, and none was done twice.
func (c Comparison) IsShort() bool { return c.Extent == Nothing || c.Extent == Less }

// ObservedAgainst compares what the observer showed with what it shows of one request. It leaves out the numbers that
// one request does not move, such as a count of refused duplicates.
func (f Footprint) ObservedAgainst(one Footprint) Comparison {
	var parts []Comparison
	for _, name := range slices.Sorted(maps.Keys(one.moves)) {
		direction := math.Copysign(1, one.moves[name])
		why := fmt.Sprintf("The observer shows %s: %s, where one request makes %s.",
			name, signed(f.moves[name]), signed(one.moves[name]))
		parts = append(parts, Comparison{Extent: extentOf(f.moves[name]*direction, one.moves[name]*direction), Why: why})
	}
	for _, name := range one.altered {
		if slices.Contains(f.altered, name) {
			parts = append(parts, Comparison{Extent: Same, Why: "The observer shows that " + name + " changed."})
		} else if len(one.moves) == 0 {
			parts = append(parts, Comparison{Extent: Nothing, Why: "The observer shows that " + name + " did not change."})
		}
	}
	return combine(parts)
}

// WritesAgainst compares the outgoing writes with those of one request, by operation. It leaves out a write that the
// server took back, as with a refund after a failure.
func (f Footprint) WritesAgainst(one Footprint) Comparison {
	usual := one.byOperation()
	made := f.byOperation()
	unusual := slices.DeleteFunc(slices.Concat(f.Writes, f.deletes), func(e *journal.Entry) bool {
		isUsualDelete := slices.ContainsFunc(one.deletes, func(d *journal.Entry) bool {
			return d.Operation.ID == e.Operation.ID
		})
		return isUsualDelete || usual[e.Operation.ID] != nil
	})
	var parts []Comparison
	for _, operation := range slices.Sorted(maps.Keys(usual)) {
		var seqs []int64
		for _, e := range made[operation] {
			if !slices.ContainsFunc(unusual, func(later *journal.Entry) bool { return takesBack(later, e) }) {
				seqs = append(seqs, e.Seq)
			}
		}
		parts = append(parts, Comparison{
			Extent: extentOf(float64(len(seqs)), float64(len(usual[operation]))),
			Why: fmt.Sprintf("The service made %d of %s, where one request makes %d.",
				len(seqs), operation, len(usual[operation])),
			Seqs: seqs,
		})
	}
	return combine(parts)
}

func (f Footprint) byOperation() map[string][]*journal.Entry {
	_, groups := xslices.Group(f.Writes, func(e *journal.Entry) string { return e.Operation.ID })
	return groups
}

// takesBack reports whether a later write names what an earlier one made.
func takesBack(later, earlier *journal.Entry) bool {
	names := []string{earlier.ReturnedID, earlier.Key}
	for _, effect := range earlier.Effects {
		names = append(names, effect.ID)
	}
	return later.Seq > earlier.Seq && slices.ContainsFunc((&exchange{Entry: later}).request(), func(v value) bool {
		return v.text != "" && slices.Contains(names, v.text)
	})
}

// extentOf takes a usual amount that is above 0.
func extentOf(amount, usual float64) Extent {
	switch {
	case amount <= 0:
		return Nothing
	case amount < usual:
		return Less
	case amount == usual:
		return Same
	}
	return More
}

// combine lets any part that has more decide. Otherwise parts that disagree make Less.
func combine(parts []Comparison) Comparison {
	if len(parts) == 0 {
		return Comparison{}
	}
	byExtent := func(a, b Comparison) int { return int(a.Extent - b.Extent) }
	most := slices.MaxFunc(parts, byExtent)
	least := slices.MinFunc(parts, byExtent)
	switch most.Extent {
	case More:
		return join(xslices.Where(parts, func(part Comparison) bool { return part.Extent == More }))
	case least.Extent:
		return most
	}
	least.Extent = Less
	return least
}

// join gives the evidence of the first few parts, which have one extent.
func join(parts []Comparison) Comparison {
	const most = 3
	all := parts[0]
	for _, part := range xslices.AtMost(parts, most)[1:] {
		all.Why += " " + part.Why
		all.Seqs = append(all.Seqs, part.Seqs...)
	}
	return all
}
