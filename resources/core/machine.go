package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
)

// The actions that every machine has.
const (
	createAction = "create"
	deleteAction = "delete"
)

// A Machine is a [Kind] whose create, delete and actions are operations: accepted now, and ended when
// they fall due. One runs on a resource at a time.
type Machine[T any] struct {
	*Kind[T]
	// Ready is the status that a create ends in. The default is active.
	Ready string
	// Actions is the state machine, by action name. Names are stored with running operations. An entry
	// named create or delete replaces the usual one.
	Actions map[string]Action[T]
	// Failed is the status after any failed operation. The default is the status before it, or error
	// after a create.
	Failed string
	// Guard may refuse any action, by name, on a resource that is not busy.
	Guard func(r *T, action string) error
	// Next names the action, if any, that starts by itself when one has ended: for work of many steps.
	Next func(*T) string
	// Unlisted keeps the operations out of the cloud API, for a resource of another API.
	Unlisted bool
}

// An Action is a row of a state machine.
type Action[T any] struct {
	// From are the statuses in which it is accepted. Nil means any.
	From []string
	// Through is the status while it runs and To the one after. Empty means the status before.
	Through, To string
	// Finish completes the work and Undo frees what was reserved for it, after a success and a failure.
	// Both run with the new status set, and may set another. If Finish fails, so does the operation,
	// unless its error is [ErrUnfinished].
	Finish, Undo func(*Tx, *T, Step) error
}

// ErrUnfinished is how an [Action.Finish] with much to do stops once its [db.Budget] is spent. What it has done
// is committed, and it is called again, at the same time on the sandbox's clock and before anything else happens there.
var ErrUnfinished = errors.New("the operation has more to do")

// A Step is what an operation remembers of its start.
type Step struct {
	// Before is the resource's status then.
	Before string `json:"before,omitzero"`
	// Args is [Start.Args] as JSON.
	Args jsontext.Value `json:"args,omitzero"`
	// Failure tells Undo why the operation failed.
	Failure *api.OperationError `json:"-"`
}

// MergeArgs is an [Action.Finish] that writes the arguments into the resource's fields of the same names.
func MergeArgs[T any](_ *Tx, r *T, step Step) error { return json.Unmarshal(step.Args, r) }

// A Start is what one call of an action brings. Its zero value is an action without arguments.
type Start[T any] struct {
	// Args is kept for Finish and Undo. It is anything that has a JSON form.
	Args any
	// Needs must pass [Tx.Require]. Those that are not weak cannot be deleted until the operation ends.
	Needs []Ref
	// Accept runs last, to refuse the call or to reserve what the operation will use.
	Accept func(*T) error
}

func (m *Machine[T]) action(name string) (Action[T], error) {
	action, ok := m.Actions[name]
	switch {
	case ok:
	case name == createAction:
		action = Action[T]{Through: Creating, To: cmp.Or(m.Ready, Active)}
	case name == deleteAction:
		action = Action[T]{Through: Deleting}
	default:
		return action, fmt.Errorf("%s has no action %q", m.Type, name)
	}
	return action, nil
}

// Create stores a new resource and starts the operation that makes it ready. Until then, needs are held
// as [Start.Needs] are.
func (m *Machine[T]) Create(tx *Tx, r *T, needs ...Ref) (*api.Operation, error) {
	if err := tx.Require(slices.Concat(needs, m.refsOf(asResource(r)))...); err != nil {
		return nil, err
	}
	e, err := m.admit(tx, r, Errored) // what a failed create goes back to
	if err != nil {
		return nil, err
	}
	return m.start(tx, e, createAction, Start[T]{Needs: needs})
}

// Act starts an action. It refuses in this order: no such resource, the request's precondition,
// references, a running operation, the guard, the status, and Accept.
func (m *Machine[T]) Act(tx *Tx, id, name string, start Start[T]) (*api.Operation, error) {
	r, err := m.GetIfMatch(tx, id)
	if err != nil {
		return nil, err
	}
	if err := tx.Require(start.Needs...); err != nil {
		return nil, err
	}
	action, err := m.action(name)
	if err != nil {
		return nil, err
	}
	if err := m.allow(tx, r, name, action.From); err != nil {
		return nil, err
	}
	if start.Accept != nil {
		if err := start.Accept(r); err != nil {
			return nil, err
		}
	}
	return m.start(tx, tx.loaded[id], name, start)
}

// Source gets a resource from which another is to be made, as by clone, and refuses as Act would.
func (m *Machine[T]) Source(tx *Tx, id, verb string, from ...string) (*T, error) {
	r, err := m.GetIfMatch(tx, id)
	if err != nil {
		return nil, err
	}
	return r, m.allow(tx, r, verb, from)
}

func (m *Machine[T]) allow(tx *Tx, r *T, name string, from []string) error {
	current := meta(r)
	running := tx.loaded[current.ID].operation
	if running != "" {
		return refusal.ResourceBusy.Errorf("The %s is busy with operation %s. Wait for it to end, then retry.",
			Describe(m.Type, current), running)
	}
	if m.Guard != nil {
		if err := m.Guard(r, name); err != nil {
			return err
		}
	}
	if from != nil && !slices.Contains(from, current.Status) {
		return refusal.InvalidState.Errorf("The %s has the status %s, and %s needs %s.",
			Describe(m.Type, current), current.Status, name, strings.Join(from, " or "))
	}
	return nil
}

// Delete starts to delete a resource in any state, and supersedes an operation that is running on it. If
// that is a delete, it is returned instead.
func (m *Machine[T]) Delete(tx *Tx, id string) (*api.Operation, error) {
	r, err := m.GetIfMatch(tx, id)
	if err != nil {
		return nil, err
	}
	e := tx.loaded[id]
	running, err := tx.job(e.operation)
	if err != nil {
		return nil, err
	}
	if running != nil && running.Action == deleteAction {
		return tx.show(running), nil
	}
	if err := tx.supersede(e); err != nil {
		return nil, err
	}
	if err := m.deletable(tx, r); err != nil {
		return nil, err
	}
	return m.start(tx, e, deleteAction, Start[T]{})
}

func (m *Machine[T]) start(tx *Tx, e *entry, name string, start Start[T]) (*api.Operation, error) {
	action, err := m.action(name)
	if err != nil {
		return nil, err
	}
	current := e.value.Meta()
	j := tx.newJob(e, name, start.Needs)
	if start.Args != nil {
		if j.Args, err = json.Marshal(start.Args); err != nil {
			return nil, err
		}
	}
	if name != createAction {
		tx.Record(Acted, m.Type, current.ID)
	}
	current.Status = cmp.Or(action.Through, current.Status)
	e.operation = j.ID
	tx.Started = j.ID
	tx.Changes.Operations = append(tx.Changes.Operations, j.ID)
	if err := tx.store(e); err != nil {
		return nil, err
	}
	return tx.show(j), tx.schedule(j, !m.Unlisted)
}

func (m *Machine[T]) end(tx *Tx, e *entry, j *job, succeeded bool) error {
	action, err := m.action(j.Action)
	if err != nil {
		return err
	}
	r := valueOf[T](e)
	status := cmp.Or(m.Failed, j.Before)
	hook := action.Undo
	if succeeded {
		status = cmp.Or(action.To, j.Before)
		hook = action.Finish
	}
	if succeeded && j.Action == deleteAction && action.To == "" {
		return m.Remove(tx, r)
	}
	meta(r).Status = status
	if hook != nil {
		if err := hook(tx, r, j.Step); err != nil {
			return err
		}
	}
	next := apply(m.Next, e.value)
	if next != "" {
		_, err := m.start(tx, e, next, Start[T]{})
		return err
	}
	return tx.store(e)
}
