package orchestration

import (
	"errors"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// Every phase is the same work: make the members match a goal, then delete those that are left over. A
// step starts all that can start, and the next step is scheduled after those operations and with the same
// delay. So it finds them ended, and a stack needs no timer.

// advance is one step. A long one stops with [core.ErrUnfinished] between two members, and is run again. It
// then finds its place from the members alone, so the result is that of a step that never stopped.
func advance(tx *core.Tx, s *Stack, _ core.Step) error {
	if !s.Progress.Deadline.IsZero() && tx.Now.After(s.Progress.Deadline) {
		s.Progress.failf("The stack timed out: TimeoutInMinutes is %d.", s.TimeoutInMinutes)
	}
	if s.endsWithResources() {
		if err := tx.CheckRoom(); errors.Is(err, refusal.ErrFull) {
			s.Progress.failf("The stack has no room: %v.", err)
		}
	}
	budget := tx.Budget()
	for _, part := range []func(*core.Tx, db.Budget) error{s.collect, s.build, s.clear} {
		if err := part(tx, budget); err != nil {
			return err
		}
	}
	switch {
	case s.busy():
		return nil
	case s.Progress.Failure != "":
		return s.fail(tx, s.Progress.Failure)
	}
	return s.finish(tx)
}

// abort follows a step that failed as a whole, as under the fault fail_operation.
func abort(tx *core.Tx, s *Stack, step core.Step) error {
	return s.fail(tx, step.Failure.Code+": "+step.Failure.Message)
}

// pauseIfSpent passes on the result of one member's work, or stops the step there if the budget is spent.
func pauseIfSpent(budget db.Budget, err error) error {
	if err == nil && budget.Spent() {
		return core.ErrUnfinished
	}
	return err
}

// endsWithResources reports whether the stack is to end with its blueprint's resources. Otherwise it is to end with none.
func (s *Stack) endsWithResources() bool {
	return s.Progress.Phase != deleting && s.Progress.Phase != undoingCreation
}

func (s *Stack) busy() bool {
	return slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Operation != "" })
}

// wanted returns the member that stands for a resource of the goal, or nil if none has been chosen yet.
func (s *Stack) wanted(name string) *Member {
	i := slices.IndexFunc(s.Members, func(m *Member) bool { return m.Wanted && m.Name == name })
	if i >= 0 {
		return s.Members[i]
	}
	return nil
}

// collect goes on with each member whose operation has ended.
func (s *Stack) collect(tx *core.Tx, budget db.Budget) error {
	for _, m := range slices.Clone(s.Members) {
		if m.Operation == "" {
			continue
		}
		op, err := tx.Await(m.Operation)
		if err != nil {
			return err
		}
		if op != nil && op.Status == api.OperationStatusRunning {
			continue
		}
		if err := pauseIfSpent(budget, s.follow(tx, m, op)); err != nil {
			return err
		}
	}
	return nil
}

// build starts on each resource of the goal whose needs are met. The goal is in order, so that one pass
// gets through any run of resources that need no operation.
func (s *Stack) build(tx *core.Tx, budget db.Budget) error {
	if !s.endsWithResources() {
		return nil
	}
	chosen := map[string]*Member{}
	for _, m := range s.Members {
		if m.Wanted {
			chosen[m.Name] = m
		}
	}
	unmet := func(name string) bool { return chosen[name] == nil || !complete.is(chosen[name].Status) }
	for _, r := range s.Blueprint.Resources {
		if s.Progress.Failure != "" || chosen[r.Name] != nil || slices.ContainsFunc(r.Needs, unmet) {
			continue
		}
		if err := pauseIfSpent(budget, s.provide(tx, &r)); err != nil {
			return err
		}
		chosen[r.Name] = s.wanted(r.Name)
	}
	return nil
}

// clear starts to delete each member that is not wanted and that no other needs, once the goal is met.
func (s *Stack) clear(tx *core.Tx, budget db.Budget) error {
	building := func(m *Member) bool { return m.Operation != "" && m.Phase != deleting }
	if s.Progress.Failure != "" || slices.ContainsFunc(s.Members, building) {
		return nil
	}
	s.Progress.Fallback = nil // what is deleted cannot be rolled back to
	neededBy := map[string]int{}
	count := func(m *Member, change int) {
		for _, id := range m.Needs {
			neededBy[id] += change
		}
	}
	for _, m := range s.Members {
		count(m, +1)
	}
	free := func(m *Member) bool { return !m.Wanted && m.Operation == "" && neededBy[m.PhysicalID] == 0 }
	for s.Progress.Failure == "" {
		i := slices.IndexFunc(s.Members, free)
		if i < 0 {
			break
		}
		m := s.Members[i]
		if err := pauseIfSpent(budget, s.remove(tx, m)); err != nil {
			return err
		}
		if complete.is(m.Status) { // it was gone already
			count(m, -1)
		}
	}
	return nil
}

func (s *Stack) fail(tx *core.Tx, reason string) error {
	ended := s.Progress
	s.Progress = Progress{Phase: ended.Phase}
	if err := s.enter(tx, failed, reason); err != nil {
		return err
	}
	switch {
	case ended.Phase == creating && !s.DisableRollback:
		return s.begin(tx, undoingCreation, reason)
	case ended.Fallback != nil:
		err := s.begin(tx, undoingUpdate, reason)
		s.Blueprint = ended.Fallback
		s.Progress.Replace = true
		return err
	}
	return nil
}

func (s *Stack) finish(tx *core.Tx) (err error) {
	p := s.Progress.Phase
	reason := fmt.Sprintf("Stack %s completed successfully.", s.Progress.Phase)
	if p == undoingCreation || p == undoingUpdate {
		reason = s.StatusReason // why it was rolled back
	}
	var outputs []template.Output
	if s.endsWithResources() {
		outputs = slices.Clone(s.Blueprint.Outputs)
	}
	for i, o := range outputs {
		if outputs[i].Value, err = s.evaluate(tx, o.Path(), o.Value); err != nil {
			return s.fail(tx, err.Error())
		}
	}
	s.Progress = Progress{Phase: p}
	s.Outputs = outputs
	return s.enter(tx, complete, reason)
}
