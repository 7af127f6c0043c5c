package openapi

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds the members by which one object, such as an operation, says which other it is about.

// A Reference is the ways to name an object.
type Reference struct {
	Noun      string
	ID        any
	Name, URL string
}

var (
	// subjectWords name whatever an object is about.
	subjectWords = strings.Fields("resource target entity reference ref subject object result created affected")
	// actorWords name who or what is behind a piece of work.
	actorWords = strings.Fields(`by user owner creator author initiator requester actor principal account organization
		org tenant team project workspace parent region zone location error request`)
	// detailWords name a member that has more about a piece of work.
	detailWords = strings.Fields("metadata meta details data result output response properties")
)

// In returns the members of a schema that refer to the object, with their values: order_id, targetLink, or
// reference: {id, type}.
func (r Reference) In(s *schema.Schema) schema.Members {
	members := r.inMembersOf(s)
	for _, p := range s.Members() {
		if members[p.Name] == nil && isOneOf(p.Name, detailWords) && len(r.inMembersOf(p.Schema)) > 0 {
			members[p.Name] = r.inMembersOf(p.Schema)
		}
	}
	if len(members) > 0 || !hasProgress(s) {
		return members
	}
	objects := xslices.Without(s.Members(), func(p *schema.Property) bool {
		return p.Schema.Member("id") == nil || isOneOf(xslices.Last(naming.Words(p.Name)), actorWords)
	})
	if len(objects) == 1 {
		members[objects[0].Name] = r.as(objects[0].Schema)
	}
	return members
}

func hasProgress(s *schema.Schema) bool {
	return s.Member("status") != nil || s.Member("state") != nil || s.Member("done") != nil
}

func (r Reference) inMembersOf(s *schema.Schema) schema.Members {
	members := schema.Members{}
	for _, p := range s.Members() {
		words := naming.Words(p.Name)
		one := p.Schema
		if one.Is(schema.Array) {
			one = one.Items()
		}
		var value any
		switch {
		case r.isMeantBy(words) && len(one.Members()) > 0:
			value = r.as(one)
		case strings.Join(words, " ") == r.Noun+" type": // which kind of it
		case len(words) > 1 && r.isMeantBy(words[:len(words)-1]):
			value = r.part(naming.Singular(xslices.Last(words)))
		}
		if value != nil && p.Schema.Is(schema.Array) {
			value = []any{value}
		}
		if value != nil {
			members[p.Name] = value
		}
	}
	return members
}

// isMeantBy reports whether the words of a name are the object's noun, or stand for any object.
func (r Reference) isMeantBy(words []string) bool {
	noun := naming.Noun(words)
	isOther := func(word string) bool { return !slices.Contains(subjectWords, word) }
	return len(words) > 0 && (noun == r.Noun || !slices.ContainsFunc(strings.Fields(noun), isOther))
}

// as is the reference in the shape of an object. It is nil if that has no room for the id, the name or the URL.
func (r Reference) as(s *schema.Schema) any {
	members := schema.Members{}
	isNamed := false
	for _, p := range s.Members() {
		words := naming.Words(p.Name)
		value := r.part(xslices.Last(words))
		if value != nil && (len(words) == 1 || r.isMeantBy(words[:len(words)-1])) {
			members[p.Name] = value
			isNamed = isNamed || xslices.Last(words) != "type"
		}
	}
	if !isNamed {
		return nil
	}
	return members
}

// part is the value of a member whose name ends in the word, or nil.
func (r Reference) part(word string) any {
	switch {
	case slices.Contains(naming.IDWords(), word):
		return r.ID
	case word == "type":
		return strings.ReplaceAll(r.Noun, " ", "_")
	case (word == "name" || word == "label") && r.Name != "":
		return r.Name
	case slices.Contains([]string{"url", "uri", "link", "href", "location"}, word):
		return r.URL
	}
	return nil
}
