// Package pipeline is the path of a request, shared by every API that works on a sandbox:
//
//	read the body → authenticate → resolve and authorize → validate
//	  → one transaction: settle → look up the key → savepoint → the API's handler → save the key's record
//	  → send
//
// An [API] supplies the steps that differ. The package knows none of them by name.
package pipeline

import (
	"context"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// An API is one vendor's part of the path. Its methods are called in this order, and any error goes to Fail.
type API interface {
	// Authenticate sets the call's Sandbox and Principal.
	Authenticate(c *Call) error
	// Resolve sets the call's Operation, and refuses a caller who may not use it. The header is the
	// response's.
	Resolve(c *Call, header http.Header) error
	// Validate checks what it can without the database, and may fill in the call's Rules and rewrite its
	// Body. Its error is reported only if the key has no record, since a replay comes first.
	Validate(c *Call) error
	// ServeHTTP answers within the transaction, which [core.TxFrom] gives. What it writes is sent after
	// the commit, and with a status of 400 or more its changes are undone.
	http.Handler

	// Fail renders an error in the API's own shape.
	Fail(w http.ResponseWriter, c *Call, err error)
}

// A Class is how a write may be retried.
type Class string

// The classes. Their letters are the ones that the docs use.
const (
	Read        Class = ""
	KeyRequired Class = "R"
	KeyOptional Class = "O"
	KeyUUID     Class = "U"
	Conditional Class = "M" // If-Match is required
	Replacing   Class = "T" // a repeat leaves the same state
	EveryTime   Class = "N" // a repeat runs again
)

// An Operation is one thing that an API can be asked.
type Operation struct {
	// ID is its name in the spec, in faults and in the journal.
	ID    string
	Class Class
	// Dialect is nil if the operation takes no key.
	Dialect *idempotency.Dialect
}

// A Call is one request on its way.
type Call struct {
	*gateway.Visit
	// Request is as it arrived, but that its body has been read and its Content-Encoding removed.
	Request *http.Request
	// RawBody is as it was sent, for signatures. Body is decompressed, and without a byte-order mark.
	RawBody, Body []byte

	Sandbox   *db.Sandbox
	Principal string
	Operation *Operation
	// Rules becomes the transaction's [core.Tx.Request], with Operation and Principal filled in.
	Rules core.Request
	// State is the API's own, from one of its steps to the next.
	State any

	// Outcome is what the idempotency layer did with a write. Effects are what it committed.
	Outcome idempotency.Outcome
	Effects []core.Effect

	invalid error // from Validate
}

type callKey struct{}

// CallFrom returns the call that an API's handler is serving.
func CallFrom(ctx context.Context) *Call { return ctx.Value(callKey{}).(*Call) }

// Bearer returns the request's bearer token, or the empty string.
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
