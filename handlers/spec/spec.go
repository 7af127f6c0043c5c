// Package spec routes and validates requests by an OpenAPI 3.0 document, for any API that has one. It
// imports no database.
//
// The specs stay on OpenAPI 3.0.3, since for 3.1 kin-openapi compiles the schema again for each validation. Their
// request schemas forbid unknown fields, since encoding/json would bind a name in any case, which was not validated.
package spec

import (
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
)

// A Document is a loaded spec. It is safe for concurrent use.
type Document struct {
	// Routes are in the order of their paths.
	Routes []*Route

	router  *chi.Mux
	routes  map[string]map[string]*Route // by pattern, then method
	schemas openapi3.Schemas
}

// A Route is one operation of a document.
type Route struct {
	*openapi3.Operation
	Method string
	// Pattern is its path, as the spec writes it.
	Pattern string

	document *Document
}

// Load parses a document in YAML or JSON.
func Load(text []byte) (*Document, error) {
	parsed, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	d := &Document{router: chi.NewMux(), routes: map[string]map[string]*Route{}}
	if parsed.Components != nil {
		d.schemas = parsed.Components.Schemas
	}
	paths := parsed.Paths.Map()
	for _, pattern := range slices.Sorted(maps.Keys(paths)) {
		d.router.Get(pattern, http.NotFound) // only ever searched; the method is looked up in routes
		d.routes[pattern] = map[string]*Route{}
		operations := paths[pattern].Operations()
		for _, method := range slices.Sorted(maps.Keys(operations)) {
			route := &Route{Operation: operations[method], Method: method, Pattern: pattern, document: d}
			d.routes[pattern][method] = route
			d.Routes = append(d.Routes, route)
		}
	}
	return d, nil
}

// Lazy returns a function that loads the document when it is first called.
func Lazy(text string) func() (*Document, error) {
	return sync.OnceValues(func() (*Document, error) { return Load([]byte(text)) })
}

// Extension decodes one of the operation's x- fields into value, and reports whether it is there.
func (rt *Route) Extension(name string, value any) (bool, error) {
	return decodeExtension(rt.Extensions, name, value)
}

func decodeExtension(extensions map[string]any, name string, value any) (bool, error) {
	raw, ok := extensions[name]
	if !ok {
		return false, nil
	}
	text, err := json.Marshal(raw)
	if err != nil {
		return true, err
	}
	return true, json.Unmarshal(text, value, json.RejectUnknownMembers(true))
}
