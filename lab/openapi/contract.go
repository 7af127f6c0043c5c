package openapi

import (
	"maps"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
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
	if r.URL.RawQuery == "" || m.GivesToken || m.parametersIn(inQueryString) != nil {
		return
	}
	declared := m.parametersIn(infer.InQuery)
	for _, name := range slices.Sorted(maps.Keys(r.URL.Query())) {
		p := ownerOf(name, declared)
		switch {
		case p != nil && p.Deprecated:
			contract.Deprecated(e, "the parameter "+p.Name)
		case p == nil && !m.isForOtherLayers(name):
			contract.NoParameter(e, hide(name), xslices.Map(declared, nameOf))
		}
	}
}

// isForOtherLayers reports whether a name in the query is that of the key or a credential, or picks the route.
func (m *Match) isForOtherLayers(name string) bool {
	isKey := m.KeyPlace() == infer.Place{In: infer.InQuery, Name: name}
	return isKey || m.selectors.Has(name) || m.spec.isCredential(name)
}

func nameOf(p *Parameter) string { return p.Name }

// isCredential reports whether a security scheme may put a parameter of that name in the query.
func (s *Spec) isCredential(name string) bool {
	return slices.ContainsFunc(s.securitySchemes(), func(scheme *source.Node) bool {
		return scheme.Get("in").Text() == infer.InQuery && scheme.Get("name").Text() == name ||
			scheme.Get("type").Text() == "oauth2" && name == "access_token"
	})
}
