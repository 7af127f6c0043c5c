package openapi

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file sees through envelopes such as {"server": {…}} and {"data": […], "meta": {…}}.

var (
	// asideNames are the members of an envelope that are about the response, folded.
	asideNames = []string{
		"errors", "error", "warnings", "meta", "metadata", "links", "pagination", "paging", "pageinfo", "resultinfo", "included",
		"messages", "success", "ok", "requestid", "responsemetadata", "extensions",
	}
	holderNames = []string{"data", "result", "item", "value", "object", "resource", "response", "payload"}
	listNames   = []string{"data", "items", "results", "result", "value", "values", "records", "entries", "list", "content", "resources", "elements", "objects"}
)

// contents are the members that are not asides.
func contents(s *schema.Schema, noun string) []*schema.Property {
	return slices.DeleteFunc(slices.Clone(s.Members()), func(p *schema.Property) bool {
		return slices.Contains(asideNames, schema.Fold(p.Name)) && !namesThe(p.Name, noun)
	})
}

// findObject sees through the envelopes around one object.
func findObject(s *schema.Schema, noun string) (at []string) {
	for range 2 {
		if idMember(s, noun, "") != "" {
			break
		}
		all := contents(s, noun)
		objects := slices.DeleteFunc(slices.Clone(all), func(p *schema.Property) bool { return len(p.Schema.Members()) == 0 })
		i := slices.IndexFunc(objects, func(p *schema.Property) bool { return schema.Fold(p.Name) == schema.Fold(noun) })
		if i < 0 && len(all) <= 4 {
			i = slices.IndexFunc(objects, func(p *schema.Property) bool { return namesThe(p.Name, noun) || isOneOf(p.Name, holderNames) })
		}
		if i < 0 && len(all) == 1 && at == nil {
			i = len(objects) - 1
		}
		if i < 0 || at != nil && !isOneOf(at[0], holderNames) {
			break
		}
		at, s = append(at, objects[i].Name), objects[i].Schema
	}
	return at
}

// findList sees through the envelopes around a list. If one is expected, any one will do.
func findList(s *schema.Schema, noun string, expected bool) (at []string, found bool) {
	if s.Is(schema.Array) {
		return nil, true
	}
	all := contents(s, noun)
	others := slices.DeleteFunc(slices.Clone(all), func(p *schema.Property) bool { return p.Schema.Is(schema.Array) || PageFact(p.Name) != "" })
	if idMember(s, noun, "") != "" && len(others) > 2 || !expected && len(others) > 3 {
		return nil, false
	}
	lists := slices.DeleteFunc(slices.Clone(all), func(p *schema.Property) bool { return !p.Schema.Is(schema.Array) })
	for _, fits := range []func(*schema.Property) bool{
		func(p *schema.Property) bool { return schema.Fold(naming.Singular(p.Name)) == schema.Fold(noun) },
		func(p *schema.Property) bool { return namesThe(p.Name, noun) || isOneOf(p.Name, listNames) },
		func(p *schema.Property) bool {
			return p.Schema.Items().Is(schema.Object) && (expected || len(lists) == 1 && len(others) == 0)
		},
	} {
		if i := slices.IndexFunc(lists, fits); i >= 0 {
			return []string{lists[i].Name}, true
		}
	}
	for _, p := range others {
		if !isOneOf(p.Name, holderNames) && p.Name != "_embedded" && (len(others) != 1 || !naming.IsPlural(p.Name) || !namesThe(p.Name, noun)) {
			continue
		}
		for _, inner := range p.Schema.Members() {
			if inner.Schema.Is(schema.Array) && (namesThe(inner.Name, noun) || isOneOf(inner.Name, listNames)) && idMember(p.Schema, noun, "") == "" {
				return []string{p.Name, inner.Name}, true
			}
		}
	}
	return nil, false
}

// findListOfOne is for an API that puts even one object in a list, as in {"Accounts": [{…}]}.
func findListOfOne(s *schema.Schema, noun string) (at []string, found bool) {
	if idMember(s.At(findObject(s, noun)...), noun, "") != "" {
		return nil, false
	}
	at, found = findList(s, noun, false)
	return at, found && idMember(s.At(at...).Items(), noun, "") != "" && (len(at) == 0 || namesThe(at[len(at)-1], noun))
}

func (op *Operation) correctedEnvelope(guessed []string) []string {
	if op.fix.Envelope == nil {
		return guessed
	}
	return strings.FieldsFunc(*op.fix.Envelope, func(r rune) bool { return r == '.' })
}
