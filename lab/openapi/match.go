package openapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/internal/xslices"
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
	return xslices.Map(m.steps, func(s step) string { return cmp.Or(s.word, m.parameters[s.parameter]) })
}

// find returns the operation whose route fits best, or nil. The request may be nil.
func (s *Spec) find(method, escapedPath string, r *http.Request) (best *Match) {
	segments := xslices.Map(split(escapedPath), orAsItIs(url.PathUnescape))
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
	routes := xslices.Map(s.Operations, func(op *Operation) string { return op.Method + " " + op.base + op.Path })
	return suggest.Route(method, path, routes)
}

// NoMatch refuses a request that has no operation, and sets the response's Allow if its path has other methods.
func (s *Spec) NoMatch(r *http.Request, header http.Header) error {
	allowed := xslices.Where(s.methods, func(method string) bool { return s.find(method, r.URL.EscapedPath(), r) != nil })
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
