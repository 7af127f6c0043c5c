// Package billing is what a project has promised to pay. It may import core, and knows a flavor only as a
// reference.
package billing

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// Definitions lists the service's resources, for [core.New].
func Definitions() []core.Definition { return []core.Definition{Commitments} }

// Commitments cannot be undone, so a duplicate of one stays.
var Commitments = &core.Machine[api.Commitment]{Kind: &core.Kind[api.Commitment]{
	Type:  "commitment",
	Quota: "commitments",
	Refs: func(c *api.Commitment) []core.Ref {
		return []core.Ref{{Field: "flavor_id", Type: "flavor", ID: c.FlavorID}}
	},
}}

// CreateCommitment makes a commitment whose term starts now.
func CreateCommitment(tx *core.Tx, in *api.CommitmentCreate) (*api.Operation, error) {
	return Commitments.Create(tx, &api.Commitment{
		Resource: api.Resource{Name: in.Name},
		FlavorID: in.FlavorID, Count: in.Count, TermMonths: in.TermMonths, EndsAt: tx.Now.AddDate(0, in.TermMonths, 0),
	})
}
