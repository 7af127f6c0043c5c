// Package pipeline is what an emulated API does with a request. Every API that works on a sandbox shares it:
//
//	read the body → authenticate → resolve and authorize → the wire → rate limit → validate
//	  → one transaction: settle → look up the key → savepoint → the API's handler → save the key's record
//
// pipeline.go has these steps in order. An [API] supplies those that differ, and the package knows none by name.
package pipeline

import (
	"context"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/wire"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// An API is one vendor's part of the path. Its methods are called in this order, and any error goes to Fail.
type API interface {
	// Authenticate sets the call's Sandbox and Principal. Once it has set the Sandbox the request is in
	// that sandbox's journal, even if it is refused.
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

	// Fail renders an error in the API's own shape. It keeps the status that [problem.From] gives to an
	// injected fault, which may be any 5xx.
	Fail(w http.ResponseWriter, c *Call, err error)
}

// An apiWithSecrets is an [API] whose credentials are not ours, so the journal does not know them by itself.
type apiWithSecrets interface{ Secrets(*Call) *secret.Masker }

// A Call is one request on its way.
type Call struct {
	*gateway.Visit
	// Request is as it arrived, but that its body has been read and its Content-Encoding removed.
	Request *http.Request
	// RawBody is as it was sent, for signatures. Body is decompressed, and without a byte-order mark.
	RawBody, Body []byte

	Sandbox   *db.Sandbox
	Principal string
	Operation *journal.Operation
	// Rules becomes the transaction's [core.Tx.Request], with Operation and Principal filled in.
	Rules core.Request
	// State is the API's own, from one of its steps to the next.
	State any

	// Outcome is what the idempotency layer did with a write. Effects are what it committed.
	Outcome idempotency.Outcome
	Effects []core.Effect
	changes core.Changes

	// Entry is the request in the journal. The wire and the pipeline fill in all but what only the API knows. In
	// Resolve that is Target and Collection; Key and KeyName, for a key that the dialect does not see;
	// KeyInvalid, for one that it drops; NonceReused and StaleTimestamp. Later it is Retryable, unless the
	// body says so as the cloud API's does, and Outcome, where the handler itself replays or finds a mismatch.
	Entry journal.Entry

	pipeline *pipeline
	sandbox  *sandbox.Sandbox // nil until the sandbox is known
	exchange wire.Exchange
	invalid  error // from Validate
	keyError error // the cause of the key layer's refusal
	handled  bool  // the API's handler has run

	fault         insideFault // the zero value, unless the wire has chosen one of these
	faultTookHold bool        // its aroundHandler said so
}

func (p *pipeline) newCall(r *http.Request) *Call {
	visit := gateway.VisitFrom(r.Context())
	c := &Call{Visit: visit, Request: r, pipeline: p}
	visit.Call = c
	return c
}

// CallFrom returns the call that an API's handler is serving.
func CallFrom(ctx context.Context) *Call { return gateway.VisitFrom(ctx).Call.(*Call) }

// Bearer returns the request's bearer token, or the empty string.
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
