package core

import (
	"database/sql"

	"github.com/onceplane/onceplane/internal/api"
	"github.com/onceplane/onceplane/internal/refusal"
)

// takeClaim makes sure that nothing else has the entry's claim, and returns it as its column's value.
func (tx *Tx) takeClaim(e *entry) (sql.Null[[]byte], error) {
	claim := e.kind.claimOf(e.value)
	column := sql.Null[[]byte]{V: []byte(claim), Valid: claim != ""}
	if claim == "" || claim == e.claim {
		e.claim = claim
		return column, nil
	}
	resourceType, id, err := tx.Claimant(claim)
	if err != nil {
		return column, err
	}
	if id != "" {
		holder, err := tx.findByType(resourceType, id)
		if err != nil {
			return column, err
		}
		return column, refusal.AlreadyExists.Errorf("The %s already has %s.", Describe(resourceType, holder.value.Meta()), claim)
	}
	e.claim = claim
	return column, nil
}

// Claimant returns the resource that has a [Kind.Claim], or empty strings.
func (tx *Tx) Claimant(claim string) (resourceType, id string, err error) {
	_, err = tx.Row("SELECT type, id FROM resources WHERE sandbox = $1 AND claim = $2",
		tx.Sandbox.ID, []byte(claim)).Scan(&resourceType, &id)
	return resourceType, id, err
}

// LastClaimant returns the resource whose [Kind.Claim] sorts last among those from low to high, or nil.
func (k *Kind[T]) LastClaimant(tx *Tx, low, high string) (*T, error) {
	var id string
	found, err := tx.Row("SELECT id FROM resources WHERE sandbox = $1 AND claim >= $2 AND claim <= $3 ORDER BY claim DESC LIMIT 1",
		tx.Sandbox.ID, []byte(low), []byte(high)).Scan(&id)
	if !found {
		return nil, err
	}
	return k.Find(tx, id)
}

func (tx *Tx) checkNameFree(resourceType string, m *api.Resource) error {
	other := api.Resource{Name: m.Name}
	found, err := tx.Row("SELECT id FROM resources WHERE sandbox = $1 AND type = $2 AND parent = '' AND name = $3 AND id <> $4",
		tx.Sandbox.ID, resourceType, []byte(m.Name), m.ID).Scan(&other.ID)
	if !found {
		return err
	}
	return refusal.AlreadyExists.Errorf("The %s has that name already. Choose another.", Describe(resourceType, &other))
}
