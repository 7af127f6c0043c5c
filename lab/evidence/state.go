package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence/observer"
)

// This file holds what the observer shows of a run against what it shows of the clean runs.

// A Difference is one way in which a run changed the state otherwise than the clean run did.
type Difference struct {
	// Text is such as "orders: +2, where the clean run had +1".
	Text string
	// Surplus is true if the run went further, and false if it fell short or ended on another value.
	Surplus bool
}

// Summary gives the first few differences in one line.
func Summary(differences []Difference) string {
	const most = 3
	texts := xslices.Map(xslices.AtMost(differences, most), func(d Difference) string { return d.Text })
	return strings.Join(texts, "; ")
}

type comparison struct {
	differences []Difference
	// counts has how often the repeated writes of an operation ran, where the observer can tell.
	counts map[string]Count
}

// Observe adds what the observer printed in the run. It returns an error if that is not of the clean runs' form.
func (r *Run) Observe(span observer.Span, finished bool) error {
	change, err := r.baseline.sight.reader.Change(span)
	if err == nil {
		r.compareState(change, finished)
	}
	return err
}

// Differences returns those that are the client's doing, the surpluses first.
func (r *Run) Differences() []Difference { return r.state.differences }

func (r *Run) compareState(change observer.Change, finished bool) {
	s := r.baseline.sight
	r.state.counts = map[string]Count{}
	var surpluses, others []Difference
	movesAgree := true
	for _, name := range namesIn(change.Moves, s.numbers) {
		if s.uncompared[name] {
			continue
		}
		n := cmp.Or(s.numbers[name], &number{})
		move := change.Moves[name]
		movesAgree = movesAgree && move == n.total
		text := fmt.Sprintf("%s: %s, where the clean run had %s", name, signed(move), signed(n.total))
		switch r.judgeMove(n, move, finished) {
		case further:
			surpluses = append(surpluses, Difference{Text: text, Surplus: true})
		case otherwise:
			others = append(others, Difference{Text: text})
		case explained:
		}
	}
	if finished && movesAgree {
		others = s.otherValues(change)
	}
	r.state.differences = slices.Concat(surpluses, others)
	r.acquit(change, finished && movesAgree && len(others) == 0)
}

func signed(move float64) string {
	if move > 0 {
		return "+" + strconv.FormatFloat(move, 'f', -1, 64)
	}
	return strconv.FormatFloat(move, 'f', -1, 64)
}

func (s *sight) otherValues(change observer.Change) []Difference {
	var found []Difference
	for _, name := range namesIn(change.Values, s.values) {
		if !s.uncompared[name] && change.Values[name] != s.values[name] {
			text := fmt.Sprintf("%s: %.80q, where the clean run had %.80q", name, change.Values[name], s.values[name])
			found = append(found, Difference{Text: text})
		}
	}
	return found
}

type deviation int

const (
	explained deviation = iota // or there is none
	further
	otherwise
)

// judgeMove also notes which repeated writes the move shows to have run twice.
func (r *Run) judgeMove(n *number, move float64, finished bool) deviation {
	direction := math.Copysign(1, move)
	if finished {
		direction = math.Copysign(1, move-n.total)
	}
	excused, suspects := r.repeatsThatMove(n, direction)
	excess := observer.Round(move*direction - r.limit(n, direction, finished, len(excused)+len(suspects) > 0))
	if excess <= 0 {
		return explained
	}
	allowance := 0.0
	for _, repeat := range excused {
		allowance += n.by[repeat.Later.Operation.ID].furthest(direction)
	}
	if excess <= observer.Round(allowance) {
		if len(suspects) == 0 {
			r.convict(excused)
		}
		return explained
	}
	r.convict(suspects)
	isBeyondPeak := n.peak.furthest(direction) > 0 && move*direction > n.peak.furthest(direction)
	switch {
	case len(suspects) > 0, isBeyondPeak, finished && n.total*direction > 0:
		return further
	case finished:
		return otherwise
	}
	return explained
}

// repeatsThatMove returns the repeats of writes that move a number in a direction. Those under one key are excused,
// unless their responses show a replay. So are those that the user has called harmless.
func (r *Run) repeatsThatMove(n *number, direction float64) (excused, suspects []Repeat) {
	for _, repeat := range r.repeats {
		operation := repeat.Later.Operation
		switch {
		case n.by[operation.ID].furthest(direction) <= 0:
		case !repeat.SameKey && !operation.Idempotent:
			suspects = append(suspects, repeat)
		case r.compare(r.bySeq[repeat.Earlier.Seq], r.bySeq[repeat.Later.Seq]).Ran != Once:
			excused = append(excused, repeat)
		}
	}
	return excused, suspects
}

func (r *Run) convict(repeats []Repeat) {
	for _, repeat := range repeats {
		r.state.counts[repeat.Later.Operation.ID] = Twice
	}
}

// limit is how far a number moves in a direction if no write runs twice. A command that failed may have stopped
// before its clean-up, so it may have got as far as the clean run ever does. If a repeat is in question, the requests
// that the command did make give a closer limit.
func (r *Run) limit(n *number, direction float64, finished, hasRepeat bool) float64 {
	if finished {
		return n.total * direction
	}
	if !hasRepeat {
		return n.peak.furthest(direction)
	}
	asked := n.outside.furthest(direction)
	for _, request := range r.distinctRequests() {
		asked += max(0, n.by[request.operation].furthest(direction))
	}
	return min(asked, n.peak.furthest(direction))
}

// A distinctRequest is all the attempts at one write that may have run.
type distinctRequest struct {
	operation string
	succeeded bool // the upstream said so of one of them
	repeated  bool
}

func (r *Run) distinctRequests() []distinctRequest {
	first := r.firstAttempts()
	bySeq := map[int64]distinctRequest{}
	for _, x := range r.exchanges {
		if x.MayHaveRun() {
			earlier, repeated := bySeq[first[x.Seq]]
			bySeq[first[x.Seq]] = distinctRequest{x.Operation.ID, earlier.succeeded || x.succeeded(), repeated}
		}
	}
	return slices.Collect(maps.Values(bySeq))
}

// acquit notes the operations that the observer sees, and of which it shows that no write ran twice. Agrees says that
// the run ended well, and changed the state just as the clean run did.
func (r *Run) acquit(change observer.Change, agrees bool) {
	s := r.baseline.sight
	requests := r.distinctRequests()
	// A write that failed could make up for one that ran twice.
	agrees = agrees && xslices.All(requests, func(r distinctRequest) bool { return r.succeeded || r.repeated })
	for _, request := range requests {
		operation := request.operation
		moved := s.movedBy(operation)
		leavesNoRoom := func(name string) bool {
			return s.numbers[name].leavesNoRoom(change.Moves[name], operation, requests)
		}
		switch {
		case r.state.counts[operation] != Unknown:
		case len(moved) > 0 && agrees, slices.ContainsFunc(moved, leavesNoRoom):
			r.state.counts[operation] = Once
		case s.alters[operation] && agrees:
			r.state.counts[operation] = Harmless
		}
	}
}

// leavesNoRoom reports whether a number moved too little for every request to have run, and one of the operation's twice.
func (n *number) leavesNoRoom(move float64, operation string, requests []distinctRequest) bool {
	direction := math.Copysign(1, n.by[operation].high)
	once := n.by[operation].least(direction)
	least := once + n.outside.least(direction)
	for _, request := range requests {
		step := n.by[request.operation].least(direction)
		if request.succeeded || request.repeated && request.operation == operation || step < 0 {
			least += step
		}
	}
	return once > 0 && move*direction < observer.Round(least)
}
