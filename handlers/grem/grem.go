// Package grem serves a metered API at GREM's paths and with its rules for keys. The bodies are this
// project's own, and the tools give placeholders: what is real is the ledger. It may import handlers/table
// and below.
package grem

import (
	_ "embed" // for the spec
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

//go:embed openapi.yaml
var document string

// Spec returns the API's OpenAPI document, in YAML.
func Spec() string { return document }

const (
	prefix       = "/api/v1"
	maxBody      = 10 << 20
	defaultLimit = 100
)

// gremAPI is a [pipeline.API].
type gremAPI struct {
	*table.Table
	cloud *core.Cloud
}

// New returns the API. It claims only its own roots, so that a mistyped path of the cloud API, which has
// the same prefix, is not answered in this one's terms.
func New(shared pipeline.Shared) (gateway.Surface, error) {
	a := &gremAPI{cloud: shared.Cloud}
	a.Table = table.New(a, document, slices.Concat(toolRows(), recordRows()))
	const firstSteps = "valuation content flyer planning photos sites drafts works jobs charges " +
		"objects leads match uploads chat"
	var roots []string
	for root := range strings.FieldsSeq(firstSteps) {
		roots = append(roots, prefix+"/"+root)
	}
	handler, err := pipeline.New(shared, pipeline.Config{Name: "grem", API: a, Operations: a.Operations, MaxBody: maxBody})
	return gateway.Surface{Claims: gateway.Under(roots...), Handler: handler}, err
}

func (a *gremAPI) Authenticate(c *pipeline.Call) error {
	key := pipeline.Bearer(c.Request)
	sandbox, err := a.cloud.SandboxOf(key)
	if err != nil && !errors.Is(err, refusal.ErrNoSandbox) {
		return err
	}
	if err != nil || !core.SameSecret(key, core.CredentialsOf(sandbox).GREMKey) {
		return refusal.Unauthenticated.Errorf(
			`The API key is missing or not known. Send "Authorization: Bearer gsk_…" with a sandbox's GREM_API_KEY.`)
	}
	c.Sandbox = sandbox
	c.Principal = core.Owner
	return nil
}

func (a *gremAPI) Fail(w http.ResponseWriter, _ *pipeline.Call, err error) {
	p := problem.From(err)
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.MarshalWrite(w, struct { // into a buffer
		Title  string               `json:"title"`
		Status int                  `json:"status"`
		Detail string               `json:"detail"`
		Errors []refusal.FieldError `json:"errors,omitempty"`
	}{strings.ToLower(p.Code), p.Status, p.Detail, p.Errors}, jsontext.AllowInvalidUTF8(true))
}

// list answers with a page of the resources that have this parent and, unless it is empty, this status.
func list[T, V any](r *table.Request, kind *core.Kind[T], parent, status string, show func(*T) V) (table.Reply, error) {
	query := r.Request.URL.Query()
	limit, err := strconv.Atoi(query.Get("limit"))
	if err != nil {
		limit = defaultLimit // it was left out, or it would not have passed validation
	}
	if r.ShortPage() {
		limit = 1
	}
	page, err := kind.ListIn(r.Tx, parent, core.Query{Limit: limit, Cursor: query.Get("cursor"), Status: status})
	if err != nil {
		return table.Reply{}, err
	}
	shown := struct {
		Items      []V    `json:"items"`
		NextCursor string `json:"nextCursor,omitempty"`
	}{NextCursor: page.NextCursor}
	for i := range page.Items {
		shown.Items = append(shown.Items, show(&page.Items[i]))
	}
	return table.Reply{Status: http.StatusOK, Body: shown}, nil
}
