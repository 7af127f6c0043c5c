package orchestration

import (
	"cmp"
	"maps"
	"time"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// This file has what a caller can ask of stacks.

// A Change is what a create and an update have in common. A nil Tags and a zero timeout change nothing.
type Change struct {
	Region string
	// Template comes from [ParseTemplate].
	Template         *template.Template
	Parameters       map[string]string
	Tags             []Tag
	TimeoutInMinutes int
}

// A Creation asks for a new stack.
type Creation struct {
	Change
	Name            string
	DisableRollback bool
}

// An Update asks for a stack to match another template, or other parameters.
type Update struct {
	Change
	ID                    string
	UsePreviousParameters bool
	Replace               bool
}

// CreateStack accepts a new stack and returns its id. Names may repeat.
func CreateStack(tx *core.Tx, in *Creation) (string, error) {
	s := &Stack{
		Resource: api.Resource{ID: uuid.NewString(), Name: in.Name},
		Region:   in.Region, DisableRollback: in.DisableRollback, TimeoutInMinutes: defaultTimeout,
	}
	if err := s.accept(tx, creating, &in.Change, nil); err != nil {
		return "", err
	}
	_, err := stacks.Create(tx, s)
	return s.ID, err
}

// UpdateStack accepts an update of a stack that is at rest and has not been rolled back to nothing. Unless
// the stack has failed, the update must change its template, a parameter or its tags.
func UpdateStack(tx *core.Tx, in *Update) error {
	s, err := idleStack(tx, in.Region, in.ID)
	if err != nil {
		return err
	}
	if s.Progress.Phase == deleting || s.Progress.Phase == undoingCreation {
		return template.NotSupported.Errorf("The stack %s is %s, and updating it is not supported. Create a new one.",
			s.ID, s.Status)
	}
	var fallback *Blueprint
	if complete.is(s.Status) {
		fallback = s.Blueprint
	}
	var previous []template.Argument
	if in.UsePreviousParameters {
		previous = s.Blueprint.Arguments
	}
	tags := cloudTags(s.Tags)
	if err := s.accept(tx, updating, &in.Change, previous); err != nil {
		return err
	}
	if fallback != nil && fallback.same(s.Blueprint) && maps.Equal(tags, cloudTags(s.Tags)) {
		// Clients, Alibaba's own too, know this case by these words.
		return template.NotSupported.Errorf("Update the completely same stack %s is not supported.", s.ID)
	}
	s.ChangedAt = tx.Now
	s.Progress.Fallback = fallback
	s.Progress.Replace = in.Replace
	_, err = stacks.Act(tx, s.ID, stepAction, core.Start[Stack]{})
	return err
}

// DeleteStack accepts the deletion of a stack that is at rest. Asked again, it does nothing more.
func DeleteStack(tx *core.Tx, region, id string) error {
	s, err := GetStack(tx, region, id)
	if err != nil || s.Progress.Phase == deleting && !failed.is(s.Status) {
		return err
	}
	if _, err := idleStack(tx, region, id); err != nil {
		return err
	}
	if err := s.begin(tx, deleting, "The stack is being deleted."); err != nil {
		return err
	}
	_, err = stacks.Act(tx, id, stepAction, core.Start[Stack]{})
	return err
}

// GetStack returns a stack of the region, or a [StackNotFound].
func GetStack(tx *core.Tx, region, id string) (*Stack, error) {
	s, err := stacks.Find(tx, id)
	switch {
	case err != nil:
		return nil, err
	case s == nil:
		return nil, StackNotFound.Errorf("There is no stack with the id %q.", refusal.Excerpt(id))
	case s.Region != region:
		return nil, StackNotFound.Errorf("The stack %s is in the region %s, not in %s.", id, s.Region, region)
	}
	return s, nil
}

// ListStacks searches the region that is the search's Parent. It finds deleted stacks only by their status.
func ListStacks(tx *core.Tx, search core.Search) ([]Stack, int, error) {
	if search.Statuses == nil {
		search.Statuses = liveStatuses()
	}
	return stacks.Search(tx, search)
}

func idleStack(tx *core.Tx, region, id string) (*Stack, error) {
	s, err := GetStack(tx, region, id)
	if err == nil && inProgress.is(s.Status) {
		return nil, ActionInProgress.Errorf("The stack %s is %s. Wait until that has ended, then retry.", id, s.Status)
	}
	return s, err
}

func (s *Stack) accept(tx *core.Tx, p phase, in *Change, previous []template.Argument) error {
	arguments, err := in.Template.Bind(in.Parameters, previous)
	if err != nil {
		return err
	}
	s.Blueprint = &Blueprint{Template: *in.Template, Arguments: arguments}
	s.TimeoutInMinutes = cmp.Or(in.TimeoutInMinutes, s.TimeoutInMinutes)
	if in.Tags != nil {
		s.Tags = in.Tags
	}
	if err := s.rehearse(tx); err != nil {
		return err
	}
	err = s.begin(tx, p, "The request was accepted.")
	s.Progress.Deadline = tx.Now.Add(time.Duration(s.TimeoutInMinutes) * time.Minute)
	return err
}
