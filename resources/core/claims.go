package core

import (
	"database/sql"

	"github.com/onceplane/onceplane/internal/db"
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
		return column, AlreadyExists.Errorf("The %s %s already has %s.", noun(resourceType), id, claim)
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

// Claims lists the claims that start with prefix.
func (tx *Tx) Claims(prefix string) (claims []string, err error) {
	err = db.Check(tx.Gorm().Raw("SELECT claim FROM resources WHERE sandbox = ? AND claim >= ? AND claim < ?",
		tx.Sandbox.ID, []byte(prefix), []byte(prefix+"\xff")).Scan(&claims))
	return claims, err
}
