package openapi

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/newfields"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file holds traffic against the spec, for the contract report. Where the spec is silent, nobody is accused.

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
		switch p := m.queryParameter(name); {
		case p != nil && p.Deprecated:
			contract.Deprecated(e, "the parameter "+p.Name)
		case p == nil && !m.demands.Has(name) && m.KeyPlace() != infer.Place{In: infer.InQuery, Name: name} && !s.isCredential(name):
			contract.NoParameter(e, hide(name), m.queryNames())
		}
	}
}

// queryParameter finds the one that a name in a query belongs to, as ids[] and filter[name] do to ids and filter.
func (op *Operation) queryParameter(name string) *Parameter {
	head, _, _ := strings.Cut(name, "[")
	for _, fits := range []func(*Parameter) bool{
		func(p *Parameter) bool { return p.Name == name },
		func(p *Parameter) bool { return strings.TrimSuffix(p.Name, "[]") == head },
		func(p *Parameter) bool { // an object's members may be parameters of their own
			return p.Schema.Is(schema.Object) && (p.Schema.Has(head) || len(p.Schema.Members()) == 0 || p.Schema.Others() != nil)
		},
	} {
		if i := slices.IndexFunc(op.Parameters, func(p *Parameter) bool { return p.In == infer.InQuery && fits(p) }); i >= 0 {
			return op.Parameters[i]
		}
	}
	return nil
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
	for _, scheme := range slices.Concat(s.document.Get("components", "securitySchemes").Members(), s.document.Get("securityDefinitions").Members()) {
		if scheme.Get("in").Text() == infer.InQuery && scheme.Get("name").Text() == name || scheme.Get("type").Text() == "oauth2" && name == "access_token" {
			return true
		}
	}
	return false
}

// HeadFlaws says how a response's status and header differ from the spec. An error that the spec does not list is
// no flaw, since OpenAPI does not ask for all of them.
func (op *Operation) HeadFlaws(status int, header http.Header) (flaws []string) {
	declared := op.Declared(status)
	if declared == nil {
		if status/100 == 2 && op.Declared(op.Success.Status) != nil {
			return []string{fmt.Sprintf("The status %d is not in the spec, which has %d.", status, op.Success.Status)}
		}
		return nil
	}
	for _, h := range declared.Headers {
		if h.Required && h.Name != "Content-Type" && header[h.Name] == nil {
			flaws = append(flaws, fmt.Sprintf("The %d lacks the header %s.", status, h.Name))
		}
	}
	if sent := mediaTypeOf(header.Get("Content-Type")); sent != "" && status != http.StatusNoContent && !declared.allows(sent) {
		flaws = append(flaws, fmt.Sprintf("The %d is %.100s, and the spec has %s.", status, sent, declared.MediaType))
	}
	return flaws
}

// allows lets one kind of JSON pass for another.
func (r *Response) allows(sent string) bool {
	return len(r.mediaTypes) == 0 || slices.ContainsFunc(r.mediaTypes, func(declared string) bool {
		prefix, isRange := strings.CutSuffix(strings.TrimPrefix(declared, "*/"), "*")
		return declared == sent || isRange && strings.HasPrefix(sent, prefix) || IsJSON(declared) && IsJSON(sent)
	})
}

var listIndex = regexp.MustCompile(`(^|\.)\d+\b`)

// BodyFlaw says how a whole body differs from the spec's schema. It is empty if it fits, or is not meant as JSON.
func (op *Operation) BodyFlaw(status int, header http.Header, body []byte) string {
	s := op.jsonSchema(status)
	if s == nil || status == http.StatusNoContent || status == http.StatusNotModified || !IsJSON(mediaTypeOf(header.Get("Content-Type"))) {
		return ""
	}
	value, err := schema.Decode(body)
	if err != nil {
		return fmt.Sprintf("The body of the %d is not valid JSON.", status)
	}
	flaw := s.Check(value, schema.Response)
	if flaw == nil || flaw.Message == schema.TooCostly {
		return ""
	}
	field := strings.TrimSuffix("body."+listIndex.ReplaceAllString(flaw.Field, "${1}*"), ".") // the same flaw in any item is one
	return fmt.Sprintf("In the %d, %s: %s.", status, field, flaw.Message)
}

// jsonSchema is nil unless the spec describes a JSON body for the status.
func (op *Operation) jsonSchema(status int) *schema.Schema {
	if declared := op.Declared(status); declared != nil && IsJSON(declared.MediaType) && (declared.Schema == nil || declared.Schema.Format != "binary") {
		return declared.Schema
	}
	return nil
}

// grow is the operation's [journal.Operation.Grow].
func (op *Operation) grow(status int, body []byte) []byte {
	if s := op.jsonSchema(status); s != nil {
		return newfields.Add(body, s.Outline())
	}
	return body
}
