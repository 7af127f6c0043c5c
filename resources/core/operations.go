package core

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/db"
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
		Step: Step{Before: current.Status}, Action: action, FailWith: tx.Request.FailWith,
	}
	tx.Request.FailWith = ""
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
	return present(refs)
}

func (tx *Tx) schedule(j *job, listed bool) error {
	document, err := json.Marshal(j)
	if err != nil {
		return err
	}
	due := max(tx.Now.Add(tx.Sandbox.OperationDelay).UnixMicro(), tx.awaited)
	err = tx.Exec("INSERT INTO operations (sandbox, id, listed, status, due_at, document) VALUES ($1, $2, $3, $4, $5, $6)",
		tx.Sandbox.ID, j.ID, listed, string(j.Status), due, string(document))
	if err != nil {
		return err
	}
	return tx.link(j.ResourceID, j.held())
}

// job returns nil for the empty id.
func (tx *Tx) job(id string) (*job, error) {
	if id == "" {
		return nil, nil
	}
	var document []byte
	if _, err := tx.Row("SELECT document FROM operations WHERE sandbox = $1 AND id = $2", tx.Sandbox.ID, id).Scan(&document); err != nil {
		return nil, err
	}
	var j job
	if err := json.Unmarshal(document, &j); err != nil {
		return nil, fmt.Errorf("the stored operation %s: %w", id, err)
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
	e.operation, j.Failure = "", failure
	if err := tx.close(j, failure); err != nil {
		return err
	}
	status := e.value.Meta().Status
	err = tx.cloud.definitions[j.ResourceType].end(tx, e, j, failure == nil)
	if failure != nil || !errors.Is(err, ErrUnfinished) {
		return err
	}
	e.operation, e.value.Meta().Status = j.ID, status
	if err := tx.store(e); err != nil {
		return err
	}
	return tx.reopen(j)
}

// reopen takes back the close of an operation that is being settled. It keeps its place as the first one due.
func (tx *Tx) reopen(j *job) error {
	document, err := json.Marshal(j)
	if err != nil {
		return err
	}
	err = tx.Exec("UPDATE operations SET status = $1, due_at = $2, forget_at = NULL, document = $3 WHERE sandbox = $4 AND id = $5",
		string(j.Status), tx.Now.UnixMicro(), string(document), tx.Sandbox.ID, j.ID)
	if err != nil {
		return err
	}
	return tx.link(j.ResourceID, j.held())
}

// Await is for a resource that manages others: it returns an operation that it waits for, or nil if that is no
// longer kept. If it is still running, whatever this step starts from now on ends after it.
func (tx *Tx) Await(id string) (*api.Operation, error) {
	var (
		due      sql.NullInt64
		document []byte
		op       api.Operation
	)
	found, err := tx.Row("SELECT due_at, document FROM operations WHERE sandbox = $1 AND id = $2", tx.Sandbox.ID, id).Scan(&due, &document)
	if !found {
		return nil, err
	}
	tx.awaited = max(tx.awaited, due.Int64)
	return &op, json.Unmarshal(document, &op)
}

func (tx *Tx) close(j *job, failure *api.OperationError) error {
	ended := job{Operation: j.Operation, Action: j.Action}
	ended.Status, ended.Error, ended.FinishedAt = api.OperationStatusSucceeded, failure, &tx.Now
	if failure != nil {
		ended.Status = api.OperationStatusFailed
	}
	document, err := json.Marshal(&ended)
	if err != nil {
		return err
	}
	err = tx.Exec("UPDATE operations SET status = $1, due_at = NULL, forget_at = $2, document = $3 WHERE sandbox = $4 AND id = $5",
		string(ended.Status), tx.Sandbox.Now().Add(operationLife).UnixMicro(), string(document), tx.Sandbox.ID, j.ID)
	if err != nil {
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

// Operation returns an operation of the cloud API, or a [refusal.NotFound].
func (tx *Tx) Operation(id string) (*api.Operation, error) {
	if !db.IsText(id) {
		return nil, notFound("operation", id)
	}
	var (
		listed   bool
		forgetAt sql.NullInt64
		document []byte
		op       api.Operation
	)
	_, err := tx.Row("SELECT listed, forget_at, document FROM operations WHERE sandbox = $1 AND id = $2",
		tx.Sandbox.ID, id).Scan(&listed, &forgetAt, &document)
	if !listed || forgetAt.Valid && forgetAt.Int64 <= tx.Now.UnixMicro() {
		return nil, cmp.Or(err, notFound("operation", id))
	}
	if err := json.Unmarshal(document, &op); err != nil {
		return nil, fmt.Errorf("the stored operation %s: %w", id, err)
	}
	op.URL = tx.Request.OperationsURL + op.ID
	return &op, nil
}

// keptOperations selects the sandbox's operations that are not forgotten: the cloud API's, or else the others.
func (tx *Tx) keptOperations(listed bool) *gorm.DB {
	return tx.Gorm().Table("operations").
		Where("sandbox = ? AND listed = ? AND (forget_at IS NULL OR forget_at > ?)", tx.Sandbox.ID, listed, tx.Now.UnixMicro())
}

// Operations returns a page of the cloud API's operations.
func (tx *Tx) Operations(q Query) (*Page[api.Operation], error) {
	page, err := NewPage[api.Operation](q)
	if err != nil {
		return nil, err
	}
	err = page.Fill(withStatus(tx.keptOperations(true), q.Status))
	for i := range page.Items {
		page.Items[i].URL = tx.Request.OperationsURL + page.Items[i].ID
	}
	return page, err
}
