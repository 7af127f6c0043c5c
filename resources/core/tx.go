package core

import (
	"cmp"
	"time"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db"
)

// A Tx is one step in a sandbox: a request, or the end of an operation. Within it a resource is loaded
// once, so every rule sees and changes the same value, and its version rises by at most one.
type Tx struct {
	*db.Tx
	Request Request
	// Effects lists what the step has done. It is true only once the transaction has committed.
	Effects []Effect
	// Changes are true only then too. Unlike Effects, they have what its substeps did.
	Changes Changes
	// Started is the id of the last operation that the step has started, if any.
	Started string

	cloud  *Cloud
	loaded map[string]*entry
	// settling marks the end of an operation, whose Effects nobody reads.
	settling bool
	// awaited is when the last of the operations that [Tx.Await] found running is due.
	awaited int64
	// gathered counts the bytes that [Kind.AllIn] has read.
	gathered int
	// nextFailure is the code with which the next operation that the step starts will fail.
	nextFailure string
}

// A Request is what the rules may know of the call that they serve.
type Request struct {
	// Operation is the call's name in its API, such as createVolume.
	Operation string
	// Principal is who is calling.
	Principal string
	// CredentialExpires is when the caller's credential stops working, or nil for never.
	CredentialExpires *time.Time
	// OperationsURL, followed by an operation's id, is where that operation can be read.
	OperationsURL string

	// Target is the id of the resource that the call addresses, or empty if its path names none.
	// Precondition is the call's If-Match and If-None-Match; see [Tx.CheckPrecondition].
	Target       string
	Precondition func(*api.Resource) error
}

// An Effect is one thing that a step did.
type Effect struct {
	Verb Verb
	// Type and ID name what it was done to.
	Type string
	ID   string
}

// A Verb is a kind of [Effect].
type Verb string

// The core records the first five. A rule records the others with [Tx.Record].
const (
	Created   Verb = "created"
	Updated   Verb = "updated"
	Unchanged Verb = "unchanged" // a write that left the same state
	Deleted   Verb = "deleted"
	Acted     Verb = "acted" // an operation other than a create was started
	Rotated   Verb = "rotated"
	Sent      Verb = "sent"
	Charged   Verb = "charged"
)

func (c *Cloud) begin(tx *db.Tx) *Tx {
	return &Tx{Tx: tx, cloud: c, loaded: map[string]*entry{}}
}

// Substep runs fn as a step of its own within this one, for a resource that manages others. If fn fails,
// only what it wrote is undone. Its effects are not this step's, and it must not change a resource that this
// step has in hand.
func (tx *Tx) Substep(fn func(*Tx) error) error {
	step := tx.cloud.begin(tx.Tx)
	err := tx.Savepoint(func() error { return fn(step) })
	if err == nil {
		tx.Changes.add(step.Changes)
	}
	return err
}

// CheckPrecondition holds the request's If-Match and If-None-Match against a resource, if that is the
// request's target. It does so once, since they speak of the resource as it was before the request.
func (tx *Tx) CheckPrecondition(r *api.Resource) error {
	check := tx.Request.Precondition
	if check == nil || cmp.Or(tx.Request.Target, r.ID) != r.ID {
		return nil
	}
	tx.Request.Precondition = nil
	return check(r)
}

// FailNextOperation makes the next operation that this step starts fail with the code, when it is due.
func (tx *Tx) FailNextOperation(code string) { tx.nextFailure = code }

// NextOperationFails reports whether [Tx.FailNextOperation] is still waiting for an operation to start.
func (tx *Tx) NextOperationFails() bool { return tx.nextFailure != "" }

// Record adds to the step's effects.
func (tx *Tx) Record(verb Verb, resourceType, id string) {
	tx.Effects = append(tx.Effects, Effect{Verb: verb, Type: resourceType, ID: id})
}

// Keys is [Cloud.Keys], for a rule that frees a key. Call it with a context from [WithTx].
func (tx *Tx) Keys() idempotency.Store { return tx.cloud.Keys }
