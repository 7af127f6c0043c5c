package openapi

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file sees through envelopes such as {"server": {…}} and {"data": […], "meta": {…}}.

var (
	// metadataNames are the members of an envelope that are about the response, folded.
	metadataNames = strings.Fields(`errors error warnings meta metadata links pagination paging pageinfo resultinfo
		included messages success ok requestid responsemetadata extensions`)
	holderNames = strings.Fields("data result item value object resource response payload")
	listNames   = strings.Fields(`data items results result value values records entries list content resources
		elements objects`)
)

// payload is the members of an envelope that are not about the response.
func payload(s *schema.Schema, noun string) []*schema.Property {
	return xslices.Without(s.Members(), func(p *schema.Property) bool {
		return slices.Contains(metadataNames, naming.Fold(p.Name)) && !namesThe(p.Name, noun)
	})
}

// findObject sees through the envelopes around one object. There may be two, if the outer has a name such as data.
func findObject(s *schema.Schema, noun string) []string {
	outer := findHolder(s, noun, true)
	if outer == nil {
		return nil
	}
	inner := findHolder(outer.Schema, noun, false)
	if inner == nil || !isOneOf(outer.Name, holderNames) {
		return []string{outer.Name}
	}
	return []string{outer.Name, inner.Name}
}

// findHolder returns the member that has the object, or nil if the schema is no envelope.
func findHolder(s *schema.Schema, noun string, isOutermost bool) *schema.Property {
	if hasID(s, noun) {
		return nil
	}
	all := payload(s, noun)
	return xslices.First(xslices.Where(all, func(p *schema.Property) bool { return len(p.Schema.Members()) > 0 }),
		func(p *schema.Property) bool { return naming.Fold(p.Name) == naming.Fold(noun) },
		func(p *schema.Property) bool {
			return len(all) <= 4 && (namesThe(p.Name, noun) || isOneOf(p.Name, holderNames))
		},
		func(*schema.Property) bool { return len(all) == 1 && isOutermost })
}

// findList sees through the envelopes around a list. If one is expected, any one will do.
func findList(s *schema.Schema, noun string, expected bool) (at []string, found bool) {
	if s.Is(schema.Array) {
		return nil, true
	}
	all := payload(s, noun)
	lists := xslices.Where(all, func(p *schema.Property) bool { return p.Schema.Is(schema.Array) })
	others := xslices.Without(all, func(p *schema.Property) bool {
		return p.Schema.Is(schema.Array) || pageFieldOf(p.Name) != ""
	})
	if hasID(s, noun) && len(others) > 2 || !expected && len(others) > 3 {
		return nil, false
	}
	isNamedList := func(p *schema.Property) bool {
		return p.Schema.Is(schema.Array) && (namesThe(p.Name, noun) || isOneOf(p.Name, listNames))
	}
	anyWillDo := expected || len(lists) == 1 && len(others) == 0
	list := xslices.First(lists,
		func(p *schema.Property) bool { return isPluralOf(p.Name, noun) },
		isNamedList,
		func(p *schema.Property) bool { return anyWillDo && p.Schema.Items().Is(schema.Object) })
	if list != nil {
		return []string{list.Name}, true
	}
	for _, p := range others {
		isHolder := isOneOf(p.Name, holderNames) || p.Name == "_embedded" ||
			len(others) == 1 && naming.IsPlural(p.Name) && namesThe(p.Name, noun)
		if !isHolder || hasID(p.Schema, noun) {
			continue
		}
		list = xslices.First(p.Schema.Members(), isNamedList)
		if list != nil {
			return []string{p.Name, list.Name}, true
		}
	}
	return nil, false
}

// isListOfMany reports whether a schema is a list's, and not that of one object that has a list among its members.
func isListOfMany(s *schema.Schema, noun string) bool {
	_, lists := findList(s, noun, false)
	return lists && !hasID(s.At(findObject(s, noun)...), noun)
}

// findListOfOne is for an API that puts even one object in a list, as in {"Accounts": [{…}]}.
func findListOfOne(s *schema.Schema, noun string) (at []string, found bool) {
	if hasID(s.At(findObject(s, noun)...), noun) {
		return nil, false
	}
	at, found = findList(s, noun, false)
	return at, found && hasID(s.At(at...).Items(), noun) && (len(at) == 0 || namesThe(xslices.Last(at), noun))
}
