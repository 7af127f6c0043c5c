package core

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/resources/api"
)

// A State is [Contents] as a saved state has them. Its JSON names are part of the stored format.
type State struct {
	// Resources are by type, oldest first.
	Resources map[string][]jsontext.Value `json:"resources"`
	// Operations are those that are running, and those whose end a stack has yet to see.
	Operations []savedOperation `json:"operations"`
}

// A savedOperation is a [job] and its row. One that is running has a DueAt, and one that has ended a FinishedAt.
type savedOperation struct {
	ID           string              `json:"id"`
	Kind         string              `json:"kind"`
	ResourceType string              `json:"resource_type"`
	ResourceID   string              `json:"resource_id"`
	Action       string              `json:"action"`
	CreatedAt    time.Time           `json:"created_at"`
	DueAt        *time.Time          `json:"due_at,omitzero"`
	Before       string              `json:"before,omitzero"`
	Args         jsontext.Value      `json:"args,omitzero"`
	Holds        []string            `json:"holds,omitzero"`
	FailWith     string              `json:"fail_with,omitzero"`
	FinishedAt   *time.Time          `json:"finished_at,omitzero"`
	Error        *api.OperationError `json:"error,omitzero"`
}

// State returns the contents with no secret, and each resource as this version would store it.
func (c *Cloud) State(contents *Contents) (state State, err error) {
	state.Resources = map[string][]jsontext.Value{}
	for i := range contents.rows.Resources {
		row := &contents.rows.Resources[i]
		document, err := c.withSecret(row, "")
		if err != nil {
			return state, err
		}
		state.Resources[row.Type] = append(state.Resources[row.Type], document)
	}
	for _, row := range contents.rows.Operations {
		j, err := decodeJob(row)
		if err != nil {
			return state, err
		}
		saved := savedOperation{
			ID: j.ID, Kind: j.Kind, ResourceType: j.ResourceType,
			ResourceID: j.ResourceID, Action: j.Action, CreatedAt: j.CreatedAt,
			Before: j.Before, Args: j.Args, Holds: j.Holds, FailWith: j.FailWith, FinishedAt: j.FinishedAt, Error: j.Error,
		}
		if row.Running {
			saved.DueAt = new(time.UnixMicro(row.At).UTC())
		}
		state.Operations = append(state.Operations, saved)
	}
	return state, nil
}

func (o *savedOperation) job() *job {
	status := api.OperationStatusRunning
	switch {
	case o.Error != nil:
		status = api.OperationStatusFailed
	case o.FinishedAt != nil:
		status = api.OperationStatusSucceeded
	}
	return &job{
		Operation: api.Operation{
			ID: o.ID, Kind: o.Kind, Status: status, ResourceType: o.ResourceType, ResourceID: o.ResourceID,
			CreatedAt: o.CreatedAt, FinishedAt: o.FinishedAt, Error: o.Error,
		},
		Step: Step{Before: o.Before, Args: o.Args}, Action: o.Action, Holds: o.Holds, FailWith: o.FailWith,
	}
}
