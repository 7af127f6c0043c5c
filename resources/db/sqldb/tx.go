package sqldb

import (
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Tx is a [store.Tx]. Its methods for each table are in that table's file.
type Tx struct {
	conn    *engine.Conn
	sandbox string
	start   *store.Sandbox
	nextDue time.Time
	// leftRows says that a reset or a delete has more to remove once this has committed.
	leftRows bool
}

// Start implements [store.Tx].
func (tx *Tx) Start() (_ *store.Sandbox, nextDue time.Time) { return new(*tx.start), tx.nextDue }

// Savepoint implements [store.Tx].
func (tx *Tx) Savepoint(fn func() error) error { return tx.conn.Savepoint(fn) }

// CheckRoom finds room always: a full disk shows itself when a write fails.
func (tx *Tx) CheckRoom() error { return nil }

// Cost implements [store.Tx].
func (tx *Tx) Cost() *store.Cost { return tx.conn.Cost() }

// Gorm returns GORM on this transaction.
func (tx *Tx) Gorm() *gorm.DB { return tx.conn.Gorm() }

// own starts a query on the sandbox's rows of a model's table.
func (tx *Tx) own(model any) *gorm.DB { return tx.Gorm().Model(model).Where("sandbox = ?", tx.sandbox) }

// document counts the cost of a document that has been read, and returns it as the store has it.
func (tx *Tx) document(text string) []byte {
	tx.Cost().AddBytes(len(text))
	return []byte(text)
}
