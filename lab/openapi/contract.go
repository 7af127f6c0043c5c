package openapi

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file holds a request against the spec, for the contract report. Where the spec is silent, nobody is accused.

// NoteUse notes what a request uses that the spec lacks or has deprecated. Hide takes credentials out of a text.
func (s *Spec) NoteUse(e *journal.Entry, m *Match, r *http.Request, hide func(string) string) {
	if m.Deprecated {
		contract.Deprecated(e, "the operation")
	}
	for _, p := range m.Parameters {
		if p.Deprecated && p.In == infer.InHeader && r.Header.Get(p.Name) != "" {
			contract.Deprecated(e, "the header "+p.Name)
		}
	}
	if r.URL.RawQuery == "" || m.GivesToken {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.URL.Query())) {
		isKey := m.KeyPlace() == infer.Place{In: infer.InQuery, Name: name}
		switch p := m.queryParameter(name); {
		case p != nil && p.Deprecated:
			contract.Deprecated(e, "the parameter "+p.Name)
		case p == nil && !isKey && !m.selectors.Has(name) && !s.isCredential(name):
			contract.NoParameter(e, hide(name), m.queryNames())
		}
	}
}

// queryParameter finds the one that a name in a query belongs to, as ids[] and filter[name] do to ids and filter.
func (op *Operation) queryParameter(name string) *Parameter {
	head, _, _ := strings.Cut(name, "[")
	return first(without(op.Parameters, func(p *Parameter) bool { return p.In != infer.InQuery }),
		func(p *Parameter) bool { return p.Name == name },
		func(p *Parameter) bool { return strings.TrimSuffix(p.Name, "[]") == head },
		func(p *Parameter) bool { // an object's members may be parameters of their own
			isMap := len(p.Schema.Members()) == 0 || p.Schema.Others() != nil
			return p.Schema.Is(schema.Object) && (isMap || p.Schema.Has(head))
		})
}

func (op *Operation) queryNames() (names []string) {
	for _, p := range op.Parameters {
		if p.In == infer.InQuery {
			names = append(names, p.Name)
		}
	}
	return names
}

// isCredential reports whether a security scheme may put a parameter of that name in the query.
func (s *Spec) isCredential(name string) bool {
	return slices.ContainsFunc(s.securitySchemes(), func(scheme *source.Node) bool {
		return scheme.Get("in").Text() == infer.InQuery && scheme.Get("name").Text() == name ||
			scheme.Get("type").Text() == "oauth2" && name == "access_token"
	})
}
