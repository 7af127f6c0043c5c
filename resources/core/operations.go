package core

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// heldField is the field of a reference by which a running operation holds what it needs.
const heldField = "(operation)"

// operationLife is how long an operation is kept once it is found to have ended, on the sandbox's clock. It
// outlasts every key whose response may name it. It does not count from when the operation was due, so whoever
// ends one by a long advance of the clock can still read it.
const operationLife = 30 * 24 * time.Hour

// A job is an operation's stored document: what callers see of it, and what it takes to end it.
type job struct {
	api.Operation
	Step
	Action   string   `json:"action"`
	Holds    []string `json:"holds,omitzero"`
	FailWith string   `json:"fail_with,omitzero"`
}

func (tx *Tx) newJob(e *entry, action string, needs []Ref) *job {
	current := e.value.Meta()
	j := &job{
		Operation: api.Operation{
			ID: uuid.NewString(), Kind: tx.Request.Operation, Status: api.OperationStatusRunning,
			ResourceType: e.kind.typeName(), ResourceID: current.ID, CreatedAt: tx.Now,
		},
		Step: Step{Before: current.Status}, Action: action, FailWith: tx.nextFailure,
	}
	tx.nextFailure = ""
	for _, need := range needs {
		if !need.Weak {
			j.Holds = append(j.Holds, need.ID)
		}
	}
	return j
}

func (j *job) held() []Ref {
	refs := make([]Ref, len(j.Holds))
	for i, id := range j.Holds {
		refs[i] = Ref{Field: heldField, ID: id}
	}
	return distinct(refs)
}

// asRow takes when the operation is due if it is running, and otherwise when it is forgotten.
func (j *job) asRow(listed bool, at time.Time) (store.Operation, error) {
	document, err := json.Marshal(j)
	return store.Operation{
		ID: j.ID, Listed: listed, Status: string(j.Status),
		Running: j.Status == api.OperationStatusRunning, At: at.UnixMicro(), Document: document,
	}, err
}

func (tx *Tx) addOperation(j *job, listed bool, at time.Time) error {
	row, err := j.asRow(listed, at)
	if err != nil {
		return err
	}
	return tx.Store.AddOperation(row)
}

func (tx *Tx) updateOperation(j *job, at time.Time) error {
	row, err := j.asRow(false, at)
	if err != nil {
		return err
	}
	return tx.Store.UpdateOperation(row)
}

func (tx *Tx) schedule(j *job, listed bool) error {
	due := max(tx.Now.Add(tx.Sandbox.OperationDelay).UnixMicro(), tx.awaited)
	if err := tx.addOperation(j, listed, time.UnixMicro(due)); err != nil {
		return err
	}
	return tx.link(j.ResourceID, j.held())
}

// job returns nil for the empty id.
func (tx *Tx) job(id string) (*job, error) {
	if id == "" {
		return nil, nil
	}
	row, _, err := tx.Store.Operation(id)
	if err != nil {
		return nil, err
	}
	return decodeJob(row)
}

func decodeJob(row store.Operation) (*job, error) {
	var j job
	if err := json.Unmarshal(row.Document, &j); err != nil {
		return nil, fmt.Errorf("the stored operation %s: %w", row.ID, err)
	}
	return &j, nil
}

// conclude ends an operation on its resource and in its row. A nil failure is a success.
func (tx *Tx) conclude(j *job, failure *api.OperationError) error {
	e, err := tx.findByType(j.ResourceType, j.ResourceID)
	if err != nil {
		return err
	}
	if e == nil {
		return notFound(j.ResourceType, j.ResourceID)
	}
	// Closed first, so that a hook may start the resource's next operation.
	e.operation = ""
	j.Failure = failure
	if err := tx.close(j, failure); err != nil {
		return err
	}
	machine := tx.cloud.byName[j.ResourceType].machine
	if machine == nil {
		return fmt.Errorf("%s is registered without the machine that has its action %q", j.ResourceType, j.Action)
	}
	status := e.value.Meta().Status
	err = machine.end(tx, e, j, failure == nil)
	if failure != nil || !errors.Is(err, ErrUnfinished) {
		return err
	}
	e.operation = j.ID
	e.value.Meta().Status = status
	if err := tx.store(e); err != nil {
		return err
	}
	return tx.reopen(j)
}

// reopen takes back the close of an operation that is being settled. It keeps its place as the first one due.
func (tx *Tx) reopen(j *job) error {
	if err := tx.updateOperation(j, tx.Now); err != nil {
		return err
	}
	return tx.link(j.ResourceID, j.held())
}

// Await is for a resource that manages others: it returns an operation that it waits for, or nil if that is no
// longer kept. If it is still running, whatever this step starts from now on ends after it.
func (tx *Tx) Await(id string) (*api.Operation, error) {
	row, found, err := tx.Store.Operation(id)
	if !found {
		return nil, err
	}
	if row.Running {
		tx.awaited = max(tx.awaited, row.At)
	}
	var op api.Operation
	return &op, json.Unmarshal(row.Document, &op)
}

func (tx *Tx) close(j *job, failure *api.OperationError) error {
	ended := job{Operation: j.Operation, Action: j.Action}
	ended.Status = api.OperationStatusSucceeded
	ended.Error = failure
	ended.FinishedAt = &tx.Now
	if failure != nil {
		ended.Status = api.OperationStatusFailed
	}
	if err := tx.updateOperation(&ended, tx.Sandbox.Now().Add(operationLife)); err != nil {
		return err
	}
	return tx.unlink(j.ResourceID, j.held())
}

// Supersede fails the operation that is running on a resource, if one is, because a delete has overtaken it.
func (k *Kind[T]) Supersede(tx *Tx, r *T) error {
	e, err := tx.entryOf(asResource(r))
	if err != nil {
		return err
	}
	return tx.supersede(e)
}

func (tx *Tx) supersede(e *entry) error {
	running, err := tx.job(e.operation)
	if running == nil {
		return err
	}
	return tx.conclude(running, &api.OperationError{Code: "superseded", Message: "A delete overtook this operation."})
}

func (tx *Tx) show(j *job) *api.Operation {
	shown := j.Operation
	shown.URL = tx.Request.OperationsURL + shown.ID
	return &shown
}
