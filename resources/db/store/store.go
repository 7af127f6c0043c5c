// Package store says what the emulator keeps and what it may ask for: rows, queries and transactions. Package
// memory implements it, and so does sqldb, for a SQLite file and PostgreSQL. It imports only package idempotency.
//
// Times in rows are Unix microseconds. A document is JSON, and is never changed in place by either side.
package store

import "time"

// A Database holds sandboxes. It is safe for concurrent use. Its own failures wrap refusal.ErrStorage.
type Database interface {
	// Read runs fn on one consistent view of a sandbox, or fails with refusal.ErrNoSandbox. Fn must not write.
	Read(sandbox string, fn func(Tx) error) error
	// Write runs fn alone among the sandbox's writers, and returns once its changes are durable. If fn fails or
	// panics they are undone.
	Write(sandbox string, fn func(Tx) error) error

	// Sandbox reads a sandbox's committed row, or fails with refusal.ErrNoSandbox.
	Sandbox(id string) (*Sandbox, error)
	// Sandboxes lists those that match.
	Sandboxes(q SandboxQuery) ([]ListedSandbox, error)
	// SandboxesHolding lists up to limit sandboxes that have a resource or an operation with one of the ids, or a
	// resource that the query finds.
	SandboxesHolding(ids []string, q ResourceQuery, limit int) ([]string, error)
	// AddSandbox does nothing if the id is taken. It fails with [ErrNameTaken], or with [ErrTooManySandboxes] if most
	// is positive and there are that many.
	AddSandbox(s *Sandbox, most int) error

	// DueMessages lists up to limit messages, of all sandboxes, that are due for delivery, the longest due first.
	DueMessages(now time.Time, limit int) ([]MessageID, error)

	// SetSession keeps a session of the console until a real time, and forgets those whose time has passed.
	SetSession(id []byte, until time.Time) error
	// HasSession reports whether a session's time has yet to pass.
	HasSession(id []byte) (bool, error)

	// Recover finishes the resets and deletes that a crash has cut short.
	Recover() error
	// Close lets the transactions under way run to their end. Later ones fail.
	Close() error
}

// A Tx is a transaction in one sandbox. It is valid only within the function that was given it. A call that fails
// with refusal.ErrStorage fails the transaction, or the savepoint that it is in, even if its error is ignored.
type Tx interface {
	Resources
	Refs
	AddressRanges
	Operations
	Keys
	Outbox

	// Start returns a copy of the sandbox's row as the transaction found it, and when the next operation fell due
	// then. That is zero if none was running.
	Start() (s *Sandbox, nextDue time.Time)
	// SaveSandbox stores all of the sandbox's row but its names and credentials.
	SaveSandbox(s *Sandbox) error

	// Export reads the sandbox, and Import adds to it.
	Export() (Contents, error)
	Import(c Contents) error
	// Clear deletes all that the sandbox holds, at once.
	Clear() error
	// Reset is Clear in bounded transactions, which may follow this one. So write nothing after it.
	Reset() error
	// DeleteSandbox is Reset, and removes the sandbox too.
	DeleteSandbox() error

	// SpendNonce keeps a signing nonce until a real time, and reports whether it was unspent.
	SpendNonce(nonce string, until time.Time) (fresh bool, err error)
	// SweepNonces deletes up to [BatchRows] of those whose time has passed, and returns how many.
	SweepNonces() (int, error)

	// Savepoint runs fn, and if it fails or panics undoes what it wrote. The transaction goes on, unless the error
	// is a refusal.ErrStorage.
	Savepoint(fn func() error) error
	// CheckRoom returns refusal.ErrFull if the database should take no new writes.
	CheckRoom() error
	// Cost points at a count that rises with all that the transaction does.
	Cost() *Cost
}

// Contents are a sandbox's resources and its running operations, both oldest first, and what goes with them.
type Contents struct {
	Resources  []Resource
	Operations []Operation
	Refs       []Ref
	Ranges     []AddressRange
}
