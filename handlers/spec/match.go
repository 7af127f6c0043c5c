package spec

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

// A Match is the route that a request is for.
type Match struct {
	*Route
	escaped bool
	params  *chi.Context
}

// Match finds a request's route. A trailing slash is ignored, and HEAD is taken for GET. For a method that
// the path does not have, it sets Allow in the response's header.
func (d *Document) Match(r *http.Request, header http.Header) (*Match, error) {
	// The generated binders expect parameters to be escaped exactly when there is a RawPath.
	path := strings.TrimSuffix(cmp.Or(r.URL.RawPath, r.URL.Path), "/")
	m := &Match{escaped: r.URL.RawPath != "", params: chi.NewRouteContext()}
	methods := d.routes[d.router.Find(m.params, http.MethodGet, cmp.Or(path, "/"))]
	if methods == nil {
		return nil, d.noRoute(r)
	}
	method := r.Method
	if method == http.MethodHead {
		method = http.MethodGet
	}
	m.Route = methods[method]
	if m.Route != nil {
		return m, nil
	}
	allowed := slices.Collect(maps.Keys(methods))
	if methods[http.MethodGet] != nil {
		allowed = append(allowed, http.MethodHead)
	}
	slices.Sort(allowed)
	header.Set("Allow", strings.Join(allowed, ", "))
	return nil, refusal.MethodNotAllowed.Errorf("This path takes %s, not %s.",
		header.Get("Allow"), refusal.Excerpt(r.Method))
}

func (d *Document) noRoute(r *http.Request) error {
	hint := ""
	nearest := suggest.Route(r.Method, r.URL.Path, d.RouteNames())
	if nearest != "" {
		hint = " The nearest is " + nearest + "."
	}
	return refusal.NotFound.Errorf("There is no route %q.%s The routes are at /docs.",
		refusal.Excerpt(cmp.Or(r.URL.RawPath, r.URL.Path)), hint)
}

// Param returns a path parameter, or the empty string.
func (m *Match) Param(name string) string {
	value := m.params.URLParam(name)
	if unescaped, err := url.PathUnescape(value); err == nil && m.escaped {
		return unescaped
	}
	return value
}

// LastParam returns the path's last parameter: the id of the resource that it addresses.
func (m *Match) LastParam() (name, value string) {
	keys := m.params.URLParams.Keys
	if len(keys) > 0 {
		name = keys[len(keys)-1]
	}
	return name, m.Param(name)
}

// Endpoints are the handlers of a server that was generated from a document.
type Endpoints map[endpoint]http.Handler

type endpoint struct{ method, pattern string }

// EndpointsOf takes the handlers out of a generated chi router, so that a request is routed only once.
func EndpointsOf(router http.Handler) Endpoints {
	all := Endpoints{}
	add := func(method, pattern string, handler http.Handler, _ ...func(http.Handler) http.Handler) error {
		all[endpoint{method, pattern}] = handler
		return nil
	}
	_ = chi.Walk(router.(chi.Routes), add) // it fails only if add does
	return all
}

// Serve hands the request to the endpoint of the route that was matched.
func (m *Match) Serve(generated Endpoints, w http.ResponseWriter, r *http.Request) {
	ctx := context.WithValue(r.Context(), chi.RouteCtxKey, m.params)
	generated[endpoint{m.Method, m.Pattern}].ServeHTTP(w, r.WithContext(ctx))
}
