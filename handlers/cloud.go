// Package handlers is the cloud API over HTTP: the server generated from openapi.yaml, and one thin
// adapter for each operation. Its sub-packages are the parts that all APIs share, and the other surfaces.
//
// No adapter mentions keys, preconditions or transactions: the spec's x-idempotency wires them.
package handlers

//go:generate go tool -modfile ../tools/go.mod oapi-codegen -config codegen.yaml ../openapi.yaml

import (
	"errors"
	"net/http"

	"github.com/onceplane/onceplane/etag"
	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/origins"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/iam"
	"github.com/onceplane/onceplane/resources/notifications"
)

const (
	scopes  = "/api/v1/scopes"
	maxBody = 1 << 20
)

// Config sets up the cloud API.
type Config struct {
	pipeline.Shared
	// Spec is openapi.yaml.
	Spec *spec.Document
	// CORSOrigins may call the API from a browser. None means the loopback origins.
	CORSOrigins []string
	// WebhookAllow says which webhooks are queued for delivery.
	WebhookAllow notifications.AllowList
}

// cloudAPI is a [pipeline.API].
type cloudAPI struct {
	Config
	operations map[*spec.Route]*operation
	generated  spec.Endpoints
}

// New returns the cloud API.
func New(cfg Config) (gateway.Surface, error) {
	a := &cloudAPI{Config: cfg, operations: map[*spec.Route]*operation{}}
	var all []*journal.Operation
	for _, route := range cfg.Spec.Routes {
		op, err := operationOf(route)
		if err != nil {
			return gateway.Surface{}, err
		}
		a.operations[route] = op
		all = append(all, &op.Operation)
	}

	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		pipeline.Fail(a, w, pipeline.CallFrom(r.Context()), err)
	}
	unbound := func(w http.ResponseWriter, r *http.Request, err error) {
		fail(w, r, refusal.BadRequest.Errorf("The request could not be read: %v.", err))
	}
	strict := NewStrictHandlerWithOptions(server{cfg.WebhookAllow}, []StrictMiddlewareFunc{describeResponse},
		StrictHTTPServerOptions{RequestErrorHandlerFunc: unbound, ResponseErrorHandlerFunc: fail})
	a.generated = spec.EndpointsOf(HandlerWithOptions(strict, ChiServerOptions{ErrorHandlerFunc: unbound}))

	handler, err := pipeline.New(cfg.Shared, pipeline.Config{Name: "cloud", API: a, Operations: all, MaxBody: maxBody})
	return gateway.Surface{Claims: gateway.Under(scopes), Handler: origins.Allow(cfg.CORSOrigins)(handler)}, err
}

func (a *cloudAPI) Resolve(c *pipeline.Call, header http.Header) error {
	match, err := a.Spec.Resolve(c.Request, header, &c.Entry)
	if err != nil {
		return err
	}
	held := c.State.(iam.Permissions)
	c.State = match
	c.Operation = &a.operations[match.Route].Operation
	a.operations[match.Route].locate(c, match)
	project := match.Param("project_id")
	if project != c.Sandbox.Project {
		return refusal.NotFound.Errorf("There is no project %q for this token. Its project is %q.",
			refusal.Excerpt(project), c.Sandbox.Project)
	}
	return authorize(held, match.Route)
}

func (a *cloudAPI) Validate(c *pipeline.Call) error {
	match := c.State.(*spec.Match)
	c.Rules.OperationsURL = c.BaseURL + scopes + "/" + c.Sandbox.Project + "/operations/"
	name, id := match.LastParam()
	if name != "project_id" {
		c.Rules.Target = id
	}
	var err error
	if c.Rules.Precondition, err = a.operations[match.Route].precondition(c); err != nil {
		return err
	}
	c.Body, err = match.Validate(c.Request, c.Body)
	return err
}

func (a *cloudAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := pipeline.CallFrom(r.Context())
	if c.ShortPage() {
		query := r.URL.Query()
		query.Set("limit", "1")
		r = r.Clone(r.Context())
		r.URL.RawQuery = query.Encode()
	}
	c.State.(*spec.Match).Serve(a.generated, w, r)
}

func (a *cloudAPI) Fail(w http.ResponseWriter, c *pipeline.Call, err error) {
	if unchanged, ok := errors.AsType[notModified](err); ok {
		w.Header().Set("ETag", string(etag.Tag(unchanged)))
		w.WriteHeader(http.StatusNotModified)
		return
	}
	p := problem.From(err)
	if p.Status >= http.StatusInternalServerError && c.Operation != nil && c.Operation.Class == journal.ClassRepeats {
		p.Retryable = false
	}
	problem.Send(w, p)
}
