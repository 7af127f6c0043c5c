package spec

import (
	"maps"
	"net/http"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
)

// Resolve is [Document.Match] for a request in a journal. It notes on the entry what the document does not have or
// has deprecated, whether or not the request will be refused.
func (d *Document) Resolve(r *http.Request, header http.Header, e *journal.Entry) (*Match, error) {
	match, err := d.Match(r, header)
	if err != nil {
		contract.NoRoute(e, r.Method, r.URL.Path, suggest.Route(r.Method, r.URL.Path, d.RouteNames()))
		return nil, err
	}
	if match.Deprecated {
		contract.Deprecated(e, "the operation")
	}
	if r.URL.RawQuery != "" {
		match.noteQuery(r, e)
	}
	return match, nil
}

// RouteNames gives each route as a method and a pattern.
func (d *Document) RouteNames() (names []string) {
	for _, route := range d.Routes {
		names = append(names, route.Method+" "+route.Pattern)
	}
	return names
}

func (rt *Route) noteQuery(r *http.Request, e *journal.Entry) {
	for _, name := range slices.Sorted(maps.Keys(r.URL.Query())) {
		param := rt.Parameters.GetByInAndName(openapi3.ParameterInQuery, name)
		switch {
		case param == nil:
			contract.NoParameter(e, name, rt.queryNames())
		case param.Deprecated:
			contract.Deprecated(e, "the parameter "+name)
		}
	}
}

func (rt *Route) queryNames() (names []string) {
	for _, param := range rt.Parameters {
		if param.Value.In == openapi3.ParameterInQuery {
			names = append(names, param.Value.Name)
		}
	}
	return names
}
