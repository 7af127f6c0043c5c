package openapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

// A Match is a request that has found its operation.
type Match struct {
	*Operation
	spec *Spec
	// parameters are the path's, as text. One that has a style is without the marks of that.
	parameters map[string]string
	inPath     map[*Parameter]any
}

// Steps are the words and the values of the path after the base, one for each step of the operation's.
func (m *Match) Steps() []string {
	values := make([]string, len(m.steps))
	for i, s := range m.steps {
		values[i] = cmp.Or(s.word, m.parameters[s.parameter])
	}
	return values
}

// find returns the operation whose route fits best, or nil. The request may be nil.
func (s *Spec) find(method, escapedPath string, r *http.Request) (best *Match) {
	segments := split(escapedPath)
	for i, text := range segments {
		if plain, err := url.PathUnescape(text); err == nil {
			segments[i] = plain
		}
	}
	for _, operations := range [][]*Operation{s.Operations, s.Tokens} {
		for _, op := range operations {
			if op.Method != method || best != nil && op.rank <= best.rank {
				continue
			}
			if parameters, ok := op.match(segments); ok && op.isSelectedBy(r) {
				best = &Match{Operation: op, spec: s, parameters: parameters}
			}
		}
	}
	if best == nil {
		return s.findSpanned(method, escapedPath, r)
	}
	return best
}

// Match returns nil if the spec has no operation for the request. The path is the one to look for, escaped.
func (s *Spec) Match(r *http.Request, escapedPath string) *Match {
	match := s.find(r.Method, escapedPath, r)
	if match == nil && r.Method == http.MethodHead {
		match = s.find(http.MethodGet, escapedPath, r)
	}
	if match != nil {
		match.readPath(escapedPath)
	}
	return match
}

// Nearest returns the route that a request with none may have meant, or the empty string.
func (s *Spec) Nearest(method, path string) string {
	routes := make([]string, len(s.Operations))
	for i, op := range s.Operations {
		routes[i] = op.Method + " " + op.base + op.Path
	}
	return suggest.Route(method, path, routes)
}

// NoMatch refuses a request that has no operation, and sets the response's Allow if its path has other methods.
func (s *Spec) NoMatch(r *http.Request, header http.Header) error {
	var allowed []string
	for _, method := range s.methods {
		if s.find(method, r.URL.EscapedPath(), r) != nil {
			allowed = append(allowed, method)
		}
	}
	if allowed != nil {
		header.Set("Allow", strings.Join(allowed, ", "))
		return refusal.MethodNotAllowed.Errorf("The spec has no %s for this path. It has %s.",
			refusal.Excerpt(r.Method), header.Get("Allow"))
	}
	hint := ""
	nearest := s.Nearest(r.Method, r.URL.Path)
	if nearest != "" {
		hint = " The nearest is " + nearest + "."
	}
	return refusal.NotFound.Errorf("The spec has no route for this request.%s", hint)
}
