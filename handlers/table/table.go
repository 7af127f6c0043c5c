// Package table is most of a [pipeline.API] for a small JSON API whose operations are rows of Go. Its
// OpenAPI document routes and validates, and is loaded on first use; the rows are known from the start, so
// that a fault can name them. It may import handlers/pipeline and below.
package table

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
)

// A Row is one operation of the document, by its ID.
type Row struct {
	journal.Operation
	// Inspect, if set, runs once the operation is known. It may add to the call's Entry, or refuse the call.
	Inspect func(*pipeline.Call) error
	// Opaque says that the body is not JSON, and is not validated.
	Opaque bool
	Serve  func(*Request) (Reply, error)
}

// A Request is a call that has passed validation, within its transaction.
type Request struct {
	*pipeline.Call
	*spec.Match
	// Context carries the attempt, for package idempotency.
	Context context.Context
	Tx      *core.Tx
	// Header is the response's.
	Header http.Header
}

// Decode reads the body into a value. What the schema let through and the value cannot hold, such as a
// malformed time, is refused by its field's name.
func (r *Request) Decode(value any) error {
	err := json.Unmarshal(r.Body, value)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.ReplaceAll(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "/", ".")
		return refusal.Invalidf(refusal.Excerpt(field), "is malformed: %s", refusal.Excerpt(cmp.Or(wrong.Err, err).Error()))
	}
	return err
}

// A Reply is a success. Its body is anything that has a JSON form, or nil for none.
type Reply struct {
	Status int
	Body   any
}

// A Table gives the API that embeds it Resolve, Validate and ServeHTTP.
type Table struct {
	api      pipeline.API
	document func() (*spec.Document, error)
	rows     map[string]*Row
	// Operations are the rows' own, for [pipeline.Config].
	Operations []*journal.Operation
}

// New returns the table of an API, which renders its errors. There must be a row for each operation.
func New(api pipeline.API, document string, rows []Row) *Table {
	t := &Table{api: api, rows: map[string]*Row{}}
	t.document = spec.Lazy(document)
	for i := range rows {
		rows[i].AddNewFields = spec.NewFieldsAdder(t.document, rows[i].ID)
		t.rows[rows[i].ID] = &rows[i]
		t.Operations = append(t.Operations, &rows[i].Operation)
	}
	return t
}

// Resolve finds the call's row, and tells the journal which resource or list the call is about.
func (t *Table) Resolve(c *pipeline.Call, header http.Header) error {
	document, err := t.document()
	if err != nil {
		return err
	}
	match, err := document.Resolve(c.Request, header, &c.Entry)
	if err != nil {
		return err
	}
	row := t.rows[match.OperationID]
	c.State = match
	c.Operation = &row.Operation

	where := strings.TrimSuffix(c.Request.URL.Path, "/")
	c.Entry.Collection = where
	if strings.HasSuffix(match.Pattern, "/{id}") {
		c.Entry.Target = where
		c.Entry.Collection = path.Dir(where)
	}
	if row.Inspect == nil {
		return nil
	}
	return row.Inspect(c)
}

// Validate holds the query and the body against the document.
func (t *Table) Validate(c *pipeline.Call) (err error) {
	if !t.rows[c.Operation.ID].Opaque {
		c.Body, err = c.State.(*spec.Match).Validate(c.Request, c.Body)
	}
	return err
}

func (t *Table) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	c := pipeline.CallFrom(ctx)
	reply, err := t.rows[c.Operation.ID].Serve(&Request{
		Call: c, Match: c.State.(*spec.Match), Context: ctx, Tx: core.TxFrom(ctx), Header: w.Header(),
	})
	var body []byte
	if err == nil && reply.Body != nil {
		body, err = json.Marshal(reply.Body, json.Deterministic(true))
		w.Header().Set("Content-Type", "application/json")
	}
	if err != nil {
		pipeline.Fail(t.api, w, c, err)
		return
	}
	w.WriteHeader(reply.Status)
	_, _ = w.Write(body) // into a buffer
}
