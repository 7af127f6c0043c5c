package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// A correction is an operation's x-onceplane, which an overlay sets where a guess is wrong.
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
	if err := json.Unmarshal(written.AppendJSON(nil), &op.correction, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("x-onceplane takes role, collection, id, envelope, exists and status: %w", err)
	}
	fix := op.correction
	switch {
	case fix.Role != "" && !slices.Contains(roles, fix.Role):
		return fmt.Errorf("x-onceplane: the role %.40q is none of %v", fix.Role, roles)
	case fix.Collection != "" && !strings.HasPrefix(fix.Collection, "/"):
		return fmt.Errorf("x-onceplane: the collection %.80q must be the path of a list, such as /orders", fix.Collection)
	case fix.Exists != "" && fix.Exists != "always":
		return fmt.Errorf(`x-onceplane: exists must be "always", not %.40q`, fix.Exists)
	}
	return nil
}

// correctGuess gives a guess the role and the collection that the operation's correction has.
func (v *survey) correctGuess(op *Operation, g guess) (guess, error) {
	if op.correction.Role != "" {
		g.role = op.correction.Role
		g.why = "x-onceplane says so"
		suitsSingleton := g.role == Get || g.role == Update
		switch {
		case g.at != nil:
			g.singleton = g.singleton && suitsSingleton
		case g.role == Create || g.role == List || len(op.steps.scope()) == 0:
			g.at = op.steps
			g.singleton = suitsSingleton
		default:
			g.at = v.listOf(op.steps.scope())
		}
	}
	if op.correction.Collection != "" {
		g.at = newRoute("", op.correction.Collection).steps
		g.singleton = false
		if !op.steps.startsWith(g.at.scope()) {
			return g, fmt.Errorf("x-onceplane: the path does not start with %s, which the collection is under",
				g.at.scope())
		}
	}
	return g, nil
}

func (c *Collection) applyCorrections() {
	for _, op := range c.Operations {
		if op.correction.ID != "" && len(c.IDs) > 0 {
			c.IDs[len(c.IDs)-1].Member = op.correction.ID
		}
		status := op.correction.Status
		switch {
		case status == nil:
		case status.Member == "":
			c.Lifecycle = nil
		default:
			c.Lifecycle = status
		}
		c.AlwaysExists = c.AlwaysExists || op.correction.Exists != ""
	}
}

func (op *Operation) correctedEnvelope(guessed []string) []string {
	if op.correction.Envelope == nil {
		return guessed
	}
	return strings.FieldsFunc(*op.correction.Envelope, func(r rune) bool { return r == '.' })
}
