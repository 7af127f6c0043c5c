package evidence

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence/observer"
)

// This file learns from the clean runs what the observer sees.

// An Observation is what the observer printed in one run.
type Observation struct {
	// Span is from when the run was ready to start until it had ended.
	observer.Span
	// Steps are the writes of the second clean run, which pass one at a time, in the order in which they passed.
	Steps []Step
}

// A Step is what the observer printed just before and just after one write.
type Step struct {
	Seq int64
	observer.Span
}

// A sight is what the clean runs do to the state that the observer shows.
type sight struct {
	reader *observer.Reader
	// numbers has each that a clean run moves, by its name.
	numbers map[string]*number
	// values are the others at the end of a clean run.
	values map[string]string
	// uncompared has the names whose values differ between the clean runs.
	uncompared map[string]bool
	// alters has the operations that were seen to change one of values.
	alters map[string]bool
}

// A number is how a clean run moves one. It leaves out what a write that ran twice added.
type number struct {
	total float64
	// peak is how far it gets each way in the course of a run, and outside how far it moves with no write under way.
	peak, outside interval
	// by has how far one request of each operation moves it.
	by map[string]interval
}

type interval struct{ low, high float64 }

func (i interval) including(x float64) interval { return interval{min(i.low, x), max(i.high, x)} }

// furthest and least measure in a direction, which is +1 or -1.
func (i interval) furthest(direction float64) float64 { return max(i.low*direction, i.high*direction) }
func (i interval) least(direction float64) float64    { return min(i.low*direction, i.high*direction) }

// Observe learns what the observer sees, from its output in the clean runs. It returns an error if that is nothing.
func (b *Baseline) Observe(first, second Observation) error {
	s := &sight{
		reader:     observer.NewReader(first.Span, second.Span),
		numbers:    map[string]*number{},
		uncompared: map[string]bool{},
		alters:     map[string]bool{},
	}
	once, firstErr := s.reader.Change(first.Span)
	again, secondErr := s.reader.Change(second.Span)
	steps, stepsErr := s.changesOf(second)
	if err := errors.Join(firstErr, secondErr, stepsErr); err != nil {
		return err
	}
	s.learnNumbers(b.clean[1], steps)
	s.learnUncompared(once, again, slices.Concat(b.clean[0].repeats, b.clean[1].repeats))
	s.learnValues(b.clean[1], steps, again)
	if len(s.numbers) == 0 && !slices.ContainsFunc(again.Altered, s.isSteadyValue) {
		return s.whyUseless(once, again)
	}
	b.sight = s
	b.clean[0].compareState(once, true)
	b.clean[1].compareState(again, true)
	return nil
}

// A stepChange is what one write changed. Its seq is 0 for what changed between two writes.
type stepChange struct {
	seq int64
	observer.Change
}

func (s *sight) changesOf(o Observation) ([]stepChange, error) {
	var spans []Step
	last := o.Start
	for _, step := range o.Steps {
		spans = append(spans, Step{Span: observer.Span{Start: last, End: step.Start}}, step)
		last = step.End
	}
	spans = append(spans, Step{Span: observer.Span{Start: last, End: o.End}})

	var changes []stepChange
	for _, step := range spans {
		change := stepChange{seq: step.Seq}
		if step.Start != step.End {
			var err error
			if change.Change, err = s.reader.Change(step.Span); err != nil {
				return nil, err
			}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (s *sight) learnNumbers(clean *Run, steps []stepChange) {
	for _, step := range steps {
		for name := range step.Moves {
			s.numbers[name] = &number{by: map[string]interval{}}
		}
	}
	firstAttempts := clean.firstAttempts()
	for name, n := range s.numbers {
		byRequest := map[int64]float64{} // by the seq of its first attempt
		for _, step := range steps {
			move := step.Moves[name]
			x := clean.bySeq[step.seq]
			switch {
			case x == nil:
				n.outside = interval{n.outside.low + min(move, 0), n.outside.high + max(move, 0)}
			case byRequest[firstAttempts[x.Seq]] != 0:
				continue // the write ran again, which was not meant
			case x.succeeded() || move != 0:
				byRequest[firstAttempts[x.Seq]] = move
			}
			n.total = observer.Round(n.total + move)
			n.peak = n.peak.including(n.total)
		}
		for seq, move := range byRequest {
			n.note(clean.bySeq[seq].Operation.ID, move)
		}
	}
}

func (n *number) note(operation string, move float64) {
	known, seen := n.by[operation]
	if !seen {
		known = interval{move, move}
	}
	n.by[operation] = known.including(move)
}

func (n *number) isMovedBy(operation string) bool { return n.by[operation] != interval{} }

// firstAttempts returns, for the seq of each request, that of the first one which asked for the same work.
func (r *Run) firstAttempts() map[int64]int64 {
	first := map[int64]int64{}
	for _, x := range r.exchanges {
		first[x.Seq] = x.Seq
	}
	for _, repeat := range r.repeats {
		first[repeat.Later.Seq] = first[repeat.Earlier.Seq]
	}
	return first
}

// learnUncompared notes what differs between the clean runs. A write that was repeated in one of them explains a difference.
func (s *sight) learnUncompared(once, again observer.Change, repeats []Repeat) {
	for _, name := range namesIn(once.Moves, again.Moves) {
		n := s.numbers[name]
		isExplained := n != nil && slices.ContainsFunc(repeats, func(r Repeat) bool {
			return n.isMovedBy(r.Later.Operation.ID)
		})
		if once.Moves[name] != again.Moves[name] && !isExplained {
			s.uncompared[name] = true
			delete(s.numbers, name)
		}
	}
	for _, name := range namesIn(once.Values, again.Values) {
		if once.Values[name] != again.Values[name] || len(repeats) > 0 && observer.ListOf(name) != "" {
			s.uncompared[name] = true
		}
	}
}

func namesIn[A, B any](a map[string]A, b map[string]B) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *sight) learnValues(clean *Run, steps []stepChange, whole observer.Change) {
	s.values = whole.Values
	for _, step := range steps {
		// A write that also moves a number which cannot be compared might run twice, and leave the same values.
		movesUncompared := slices.ContainsFunc(slices.Collect(maps.Keys(step.Moves)), func(name string) bool {
			return s.uncompared[name]
		})
		x := clean.bySeq[step.seq]
		if x != nil && !movesUncompared && slices.ContainsFunc(step.Altered, s.isSteadyValue) {
			s.alters[x.Operation.ID] = true
		}
	}
}

func (s *sight) isSteadyValue(name string) bool { return !s.uncompared[name] }

// whyUseless says why the observer shows nothing that runs could be compared by.
func (s *sight) whyUseless(once, again observer.Change) error {
	switch {
	case len(once.Moves) > 0 && len(again.Moves) == 0:
		return errors.New("the first clean run moved it, and the second did not; " +
			"empty the server before each run with --setup")
	case len(s.uncompared) > 0:
		return fmt.Errorf("all that the clean runs changed in its output differs between the two (%s); "+
			"make it print a count or a list, and give --settle if the server works late",
			strings.Join(slices.Sorted(maps.Keys(s.uncompared)), ", "))
	}
	return errors.New("the clean run did not move it; make it print something that the command's writes change, " +
		"such as a count, and give --settle if the server works late")
}

// Sees reports whether an operation was seen to move the observer.
func (b *Baseline) Sees(operation string) bool {
	return b.sight != nil && (b.sight.alters[operation] || len(b.sight.movedBy(operation)) > 0)
}

// IsMovedOver reports whether a number that the clean runs move has moved over the span.
func (b *Baseline) IsMovedOver(span observer.Span) bool {
	if b.sight == nil {
		return false
	}
	change, err := b.sight.reader.Change(span)
	isKnown := func(name string) bool { return b.sight.numbers[name] != nil }
	return err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(change.Moves)), isKnown)
}

func (s *sight) movedBy(operation string) []string {
	names := slices.Sorted(maps.Keys(s.numbers))
	return xslices.Where(names, func(name string) bool { return s.numbers[name].isMovedBy(operation) })
}

// DescribeSight words which operations the observer sees, and which of its values are not compared.
func (b *Baseline) DescribeSight(seen, unseen []string) (sentences []string) {
	if len(seen) > 0 {
		sentences = append(sentences, "The observer sees "+strings.Join(seen, ", ")+".")
	}
	if len(unseen) > 0 {
		sentences = append(sentences, "The observer does not see "+strings.Join(unseen, ", ")+".")
	}
	if b.sight != nil && len(b.sight.uncompared) > 0 {
		names := prose.Series(slices.Sorted(maps.Keys(b.sight.uncompared)))
		sentences = append(sentences, "Of its output, these differ between the clean runs and are not compared: "+names+".")
	}
	return sentences
}
