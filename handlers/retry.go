package handlers

import (
	"fmt"
	"net/http"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/lab/journal"
)

// retryRule is an operation's x-idempotency.
type retryRule struct {
	Key         string                  `json:"key"`
	Format      string                  `json:"format"`
	AfterExpiry idempotency.AfterExpiry `json:"after-expiry"`
	IfMatch     string                  `json:"if-match"`
}

// classes has every x-idempotency that the spec may use, apart from its after-expiry.
var classes = map[retryRule]journal.Class{
	{Key: "required"}:                     journal.ClassRequired,
	{Key: "optional"}:                     journal.ClassOptional,
	{Key: "optional", Format: "uuid"}:     journal.ClassUUID,
	{Key: "ignored", IfMatch: "required"}: journal.ClassConditional,
	{Key: "ignored", IfMatch: "optional"}: journal.ClassReplace,
	{Key: "ignored"}:                      journal.ClassRepeats,
}

// An operation is a route with its retry rule read.
type operation struct {
	journal.Operation
	// conditional says that the spec lists If-Match or If-None-Match for it.
	conditional bool
}

func operationOf(route *spec.Route) (*operation, error) {
	has := func(in, name string) bool { return route.Parameters.GetByInAndName(in, name) != nil }
	op := &operation{
		Operation:   journal.Operation{ID: route.OperationID, AddNewFields: route.AddNewFields},
		conditional: has("header", "If-Match") || has("header", "If-None-Match"),
	}
	if route.Method == http.MethodGet {
		op.Paged = has("query", "cursor")
		return op, nil
	}
	op.Fingerprint = withoutQuery
	var rule retryRule
	if _, err := route.Extension("x-idempotency", &rule); err != nil {
		return nil, fmt.Errorf("%s: x-idempotency: %w", op.ID, err)
	}
	op.Class = classes[retryRule{Key: rule.Key, Format: rule.Format, IfMatch: rule.IfMatch}]
	if op.Class == journal.ClassRead {
		return nil, fmt.Errorf("%s is a write, and its x-idempotency is missing or is no retry class", op.ID)
	}
	op.describe(route)
	if rule.Key != "ignored" {
		dialect := idempotency.Platform()
		dialect.Required = rule.Key == "required"
		dialect.AfterExpiry = rule.AfterExpiry
		// Format 1 compared the query too, which makes a difference only for a key that was first sent with one.
		dialect.Fingerprint = journalled
		dialect.FormerFingerprint = idempotency.Fingerprint
		if rule.Format == "uuid" {
			dialect.Format = idempotency.CheckUUID
		}
		op.Dialect = &dialect
	}
	return op, nil
}

// withoutQuery compares the method, the path and the body. No write takes a query.
func withoutQuery(r *http.Request, body []byte) string {
	address := *r.URL
	address.RawQuery = ""
	return idempotency.Fingerprint(&http.Request{Method: r.Method, URL: &address, Header: r.Header}, body)
}

// journalled is [withoutQuery], which the pipeline has computed for the journal already.
func journalled(r *http.Request, _ []byte) string {
	return pipeline.CallFrom(r.Context()).Entry.Fingerprint
}
