package db

import (
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

// A Tx is a transaction. It is valid only within the function that was given it.
type Tx struct {
	// Store has the sandbox's rows.
	Store   store.Tx
	Sandbox *Sandbox
	// Now is the sandbox's time when the transaction began: the one timestamp of all that it writes.
	Now time.Time
	// NextDue is when the sandbox's next operation fell due then, or zero if none was running.
	NextDue time.Time
}

// Savepoint runs fn, and if it fails undoes what it wrote and returns its error. The transaction goes on,
// unless the error is an [refusal.ErrStorage].
func (tx *Tx) Savepoint(fn func() error) error { return tx.Store.Savepoint(fn) }

// CheckRoom returns [refusal.ErrFull] if the database should take no new writes.
func (tx *Tx) CheckRoom() error { return tx.Store.CheckRoom() }
