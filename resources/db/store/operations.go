package store

import "time"

// An Operation is the row of asynchronous work.
type Operation struct {
	Seq int64
	ID  string
	// Listed is true of the cloud API's.
	Listed bool
	Status string
	// At is when it is due if it is Running, and otherwise when it is forgotten.
	Running  bool
	At       int64
	Document []byte
}

// Forgotten reports whether the operation no longer counts as stored.
func (o *Operation) Forgotten(now time.Time) bool { return !o.Running && o.At <= now.UnixMicro() }

// An OperationQuery picks among the operations that are Listed, or else among the others. An empty field narrows nothing.
type OperationQuery struct {
	Window
	Listed bool
	// Now leaves out those that are forgotten by then.
	Now    time.Time
	Status string
	// DocumentLike is looked for only in the first Among of the window.
	DocumentLike Pattern
	Among        int
}

// Operations is the table of operations.
type Operations interface {
	// Operation returns a row, and whether there is one.
	Operation(id string) (Operation, bool, error)
	// FirstDue returns the running operation that fell due first, if one has by now. Of equals it is the oldest.
	FirstDue(now time.Time) (Operation, bool, error)
	// AddOperation takes a row whose id is free. It ignores the Seq.
	AddOperation(o Operation) error
	// UpdateOperation stores all but Seq and Listed.
	UpdateOperation(o Operation) error
	OperationDocuments(q OperationQuery) ([]Document, error)
	// SweepOperations deletes some that are forgotten, and returns how many. It looks only at the [BatchRows] oldest
	// of each status. Operations end in about the order in which they began, so it needs no index of its own.
	SweepOperations(now time.Time, statuses ...string) (int, error)
}
