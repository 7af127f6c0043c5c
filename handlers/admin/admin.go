// Package admin is the test lab over HTTP, under /_onceplane: the server generated from this directory's
// openapi.yaml, and a thin adapter onto resources/sandbox for each operation.
package admin

//go:generate go tool -modfile ../../tools/go.mod oapi-codegen -config codegen.yaml openapi.yaml

import (
	"bytes"
	"context"
	_ "embed" // for the spec
	"io"
	"net/http"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

const maxBody = 64 << 10

//go:embed openapi.yaml
var specText string

// Spec returns the admin API's OpenAPI document, in YAML.
func Spec() string { return specText }

// server has the adapters.
type server struct{ sandboxes *sandbox.Manager }

type adminAPI struct {
	token     string
	document  func() (*spec.Document, error) // loaded on first use
	generated spec.Endpoints
}

// New returns the admin API. Unless the token is empty, every request must bear it.
func New(sandboxes *sandbox.Manager, token string) gateway.Surface {
	unbound := func(w http.ResponseWriter, r *http.Request, err error) {
		fail(w, r, refusal.BadRequest.Errorf("The request could not be read: %v.", err))
	}
	adapters := server{sandboxes}
	strict := NewStrictHandlerWithOptions(adapters, []StrictMiddlewareFunc{adapters.findSandbox},
		StrictHTTPServerOptions{RequestErrorHandlerFunc: unbound, ResponseErrorHandlerFunc: fail})
	a := &adminAPI{
		token:     token,
		document:  spec.Lazy(specText),
		generated: spec.EndpointsOf(HandlerWithOptions(strict, ChiServerOptions{ErrorHandlerFunc: unbound})),
	}
	return gateway.Surface{Claims: gateway.Under("/_onceplane/sandboxes"), Handler: SameOrigin(a)}
}

// SameOrigin keeps other sites' pages from using a visitor's browser against next: it refuses their writes
// and forbids framing. With no CORS header they cannot read a response either.
func SameOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Add("Content-Security-Policy", "frame-ancestors 'none'")
		if !gateway.IsFromOwnPage(r) && protection.Check(r) != nil {
			fail(w, r, refusal.Forbidden.Errorf(
				"A web page of another origin may not change the lab. Call it from a test or a terminal."))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (a *adminAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := a.serve(w, r); err != nil {
		fail(w, r, err)
	}
}

func (a *adminAPI) serve(w http.ResponseWriter, r *http.Request) error {
	if a.token != "" && !core.SameSecret(pipeline.Bearer(r), a.token) {
		return refusal.Unauthenticated.Errorf(
			`The admin API needs the header "Authorization: Bearer TOKEN", ` +
				`with the value of --admin-token or the one that the server printed when it started.`)
	}
	document, err := a.document()
	if err != nil {
		return err
	}
	match, err := document.Match(r, w.Header())
	if err != nil {
		return err
	}
	body, err := readBody(match, r)
	if err != nil {
		return err
	}
	r = r.WithContext(context.WithValue(r.Context(), callKey{}, &call{match: match, body: body}))
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
	match.Serve(a.generated, w, r)
	return nil
}

func readBody(match *spec.Match, r *http.Request) ([]byte, error) {
	if match.OperationID == "importState" { // the lab checks it, and says more than a schema can
		_, body, err := pipeline.ReadBody(r, sandbox.MaxState)
		return body, err
	}
	_, body, err := pipeline.ReadBody(r, maxBody)
	if err != nil {
		return nil, err
	}
	return match.Validate(r, body)
}

func fail(w http.ResponseWriter, r *http.Request, err error) {
	if problem.IsUnexpected(err) {
		gateway.VisitFrom(r.Context()).LogError(err)
	}
	problem.Write(w, err)
}

// each converts the items of a list.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
