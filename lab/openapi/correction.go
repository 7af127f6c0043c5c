package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// A correction is an operation's x-onceplane, which an overlay sets where a guess is wrong. docs/mock.md has its members.
type correction struct {
	Role       Role       `json:"role"`
	Collection string     `json:"collection"`
	ID         string     `json:"id"`
	Envelope   *string    `json:"envelope"`
	Exists     string     `json:"exists"`
	Status     *Lifecycle `json:"status"`
}

func (op *Operation) readCorrection() error {
	written := op.node.Get("x-onceplane")
	if written == nil {
		return nil
	}
	if err := json.Unmarshal(written.AppendJSON(nil), &op.fix, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("x-onceplane takes role, collection, id, envelope, exists and status: %w", err)
	}
	switch fix := op.fix; {
	case fix.Role != "" && !slices.Contains(roles, fix.Role):
		return fmt.Errorf("x-onceplane: the role %.40q is none of %v", fix.Role, roles)
	case fix.Collection != "" && !strings.HasPrefix(fix.Collection, "/"):
		return fmt.Errorf("x-onceplane: the collection %.80q must be the path of a list, such as /orders", fix.Collection)
	case fix.Exists != "" && fix.Exists != "always":
		return fmt.Errorf(`x-onceplane: exists must be "always", not %.40q`, fix.Exists)
	}
	return nil
}
