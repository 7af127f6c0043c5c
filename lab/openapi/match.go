package openapi

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

// A Match is a request that has found its operation.
type Match struct {
	*Operation
	parameters map[string]string
}

// Steps are the words and the values of the path after the base, one for each step of the operation's.
func (m *Match) Steps() []string {
	values := make([]string, len(m.steps))
	for i, s := range m.steps {
		if values[i] = s.word; s.word == "" {
			values[i] = m.parameters[s.parameter]
		}
	}
	return values
}

func (s *Spec) find(method, escapedPath string, r *http.Request) (best *Operation, parameters map[string]string) {
	segments, bestRank := split(escapedPath), ""
	for i, text := range segments {
		if plain, err := url.PathUnescape(text); err == nil {
			segments[i] = plain
		}
	}
	for _, operations := range [][]*Operation{s.Operations, s.Tokens} {
		for _, op := range operations {
			if op.Method != method {
				continue
			}
			if found, rank, ok := op.match(segments); ok && (best == nil || rank > bestRank) && op.isDemandedBy(r) {
				best, parameters, bestRank = op, found, rank
			}
		}
	}
	return best, parameters
}

// Match returns nil if the spec has no operation for the request. The path is the one to look for, escaped.
func (s *Spec) Match(r *http.Request, escapedPath string) *Match {
	op, parameters := s.find(r.Method, escapedPath, r)
	if op == nil && r.Method == http.MethodHead {
		op, parameters = s.find(http.MethodGet, escapedPath, r)
	}
	if op == nil {
		return nil
	}
	return &Match{op, parameters}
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
	for _, method := range methods {
		if op, _ := s.find(strings.ToUpper(method), r.URL.EscapedPath(), r); op != nil {
			allowed = append(allowed, op.Method)
		}
	}
	if allowed != nil {
		header.Set("Allow", strings.Join(allowed, ", "))
		return refusal.MethodNotAllowed.Errorf("The spec has no %s for this path. It has %s.", refusal.Excerpt(r.Method), header.Get("Allow"))
	}
	hint := ""
	if nearest := s.Nearest(r.Method, r.URL.Path); nearest != "" {
		hint = " The nearest is " + nearest + "."
	}
	return refusal.NotFound.Errorf("The spec has no route for this request.%s", hint)
}
