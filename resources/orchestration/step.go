package orchestration

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// Every phase is the same work: make the members match a goal, then delete those that are left over. A
// step starts all that can start, and the next step is scheduled after those operations and with the same
// delay. So it finds them ended, and a stack needs no timer.

// advance is one step.
func advance(tx *core.Tx, s *Stack, _ core.Step) error {
	if w := &s.Work; !w.Deadline.IsZero() && tx.Now.After(w.Deadline) {
		w.Failure = cmp.Or(w.Failure, fmt.Sprintf("The stack timed out: TimeoutInMinutes is %d.", s.TimeoutInMinutes))
	}
	for _, m := range slices.Clone(s.Members) {
		if err := s.follow(tx, m); err != nil {
			return err
		}
	}
	if err := s.build(tx); err != nil {
		return err
	}
	if !s.busy() && s.Work.Failure == "" {
		if err := s.clear(tx); err != nil {
			return err
		}
	}
	switch {
	case s.busy():
		return nil
	case s.Work.Failure != "":
		return s.fail(tx, s.Work.Failure)
	}
	return s.finish(tx)
}

// abort follows a step that failed as a whole, as under the fault fail_operation.
func abort(tx *core.Tx, s *Stack, step core.Step) error {
	return s.fail(tx, step.Failure.Code+": "+step.Failure.Message)
}

// goal is the resources that the stack is to end with.
func (s *Stack) goal() []template.Resource {
	if s.Work.Phase == deleting || s.Work.Phase == undoingCreation {
		return nil
	}
	return s.Blueprint.Resources
}

func (s *Stack) busy() bool {
	return slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Operation != "" })
}

// wanted returns the member that stands for a resource of the goal, or nil if none has been chosen yet.
func (s *Stack) wanted(name string) *Member {
	if i := slices.IndexFunc(s.Members, func(m *Member) bool { return m.Wanted && m.Name == name }); i >= 0 {
		return s.Members[i]
	}
	return nil
}

// build starts on each resource of the goal whose needs are met. The goal is in order, so that one pass
// gets through any run of resources that need no operation.
func (s *Stack) build(tx *core.Tx) error {
	unmet := func(name string) bool {
		m := s.wanted(name)
		return m == nil || !complete.is(m.Status)
	}
	for _, r := range s.goal() {
		if s.Work.Failure != "" || s.wanted(r.Name) != nil || slices.ContainsFunc(r.Needs, unmet) {
			continue
		}
		if err := s.provide(tx, &r); err != nil {
			return err
		}
	}
	return nil
}

// clear starts to delete each member that is not wanted and that no other needs.
func (s *Stack) clear(tx *core.Tx) error {
	s.Work.Fallback = nil // what is deleted cannot be rolled back to
	free := func(m *Member) bool {
		return !m.Wanted && m.Operation == "" &&
			!slices.ContainsFunc(s.Members, func(other *Member) bool { return slices.Contains(other.Needs, m.PhysicalID) })
	}
	for s.Work.Failure == "" {
		i := slices.IndexFunc(s.Members, free)
		if i < 0 {
			break
		}
		if err := s.remove(tx, s.Members[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) fail(tx *core.Tx, reason string) error {
	work := s.Work
	s.Work = Work{Phase: work.Phase}
	if err := s.enter(tx, failed, reason); err != nil {
		return err
	}
	switch {
	case work.Phase == creating && !s.DisableRollback:
		return s.begin(tx, undoingCreation, reason)
	case work.Fallback != nil:
		err := s.begin(tx, undoingUpdate, reason)
		s.Blueprint, s.Work.Replace = work.Fallback, true
		return err
	}
	return nil
}

func (s *Stack) finish(tx *core.Tx) (err error) {
	p, reason := s.Work.Phase, fmt.Sprintf("Stack %s completed successfully.", s.Work.Phase)
	if p == undoingCreation || p == undoingUpdate {
		reason = s.StatusReason // why it was rolled back
	}
	s.Work, s.Outputs = Work{Phase: p}, nil
	if p != deleting && p != undoingCreation {
		s.Outputs = slices.Clone(s.Blueprint.Outputs)
	}
	for i, o := range s.Outputs {
		if s.Outputs[i].Value, err = s.evaluate(o.Path(), o.Value); err != nil {
			return err
		}
	}
	return s.enter(tx, complete, reason)
}
