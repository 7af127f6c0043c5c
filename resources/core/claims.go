package core

import (
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// takeClaim makes sure that nothing else has the entry's claim, and notes it in the entry.
func (tx *Tx) takeClaim(e *entry) error {
	claim := e.kind.claimOf(e.value)
	if claim == "" || claim == e.claim {
		e.claim = claim
		return nil
	}
	resourceType, id, err := tx.Claimant(claim)
	if err != nil {
		return err
	}
	if id != "" {
		holder, err := tx.findByType(resourceType, id)
		if err != nil {
			return err
		}
		return refusal.AlreadyExists.Errorf("The %s already has %s.", Describe(resourceType, holder.value.Meta()), claim)
	}
	e.claim = claim
	return nil
}

// Claimant returns the resource that has a [Kind.Claim], or empty strings.
func (tx *Tx) Claimant(claim string) (resourceType, id string, err error) {
	holder, err := tx.Store.LastClaimant(claim, claim)
	return holder.Type, holder.ID, err
}

// LastClaimant returns the resource whose [Kind.Claim] sorts last among those from low to high, or nil.
func (k *Kind[T]) LastClaimant(tx *Tx, low, high string) (*T, error) {
	last, err := tx.Store.LastClaimant(low, high)
	if last.ID == "" {
		return nil, err
	}
	return k.Find(tx, last.ID)
}

func (tx *Tx) checkNameFree(resourceType string, m *api.Resource) error {
	named := store.ListOf(resourceType, "")
	named.Names = []store.Pattern{{m.Name}}
	named.Limit = 2
	holders, err := tx.Store.Briefs(named)
	for _, other := range holders {
		if other.ID != m.ID {
			return refusal.AlreadyExists.Errorf("The %s has that name already. Choose another.",
				Describe(resourceType, &api.Resource{ID: other.ID, Name: other.Name}))
		}
	}
	return err
}
