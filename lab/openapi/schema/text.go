package schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
)

// This file gives a type to a value that was sent as text.

// convert returns a scalar as another type of scalar that fits.
func (c *checker) convert(s *Schema, value any) (any, bool) {
	text := Text(value)
	if text == "" {
		return nil, false
	}
	candidates := []any{text}
	parsed, _ := Decode([]byte(text)) // nil if it is not JSON
	if Text(parsed) == text {
		candidates = append(candidates, parsed)
	}
	folded := naming.Fold(text)
	for _, word := range s.Words() {
		if naming.Fold(word) == folded {
			candidates = append(candidates, word)
		}
	}
	return c.firstFitting(s, candidates)
}

// Holds reports whether a request's value has the schema's shape. It is quick, and leaves the rules to [Schema.Check].
func (s *Schema) Holds(value any) bool {
	return (&checker{side: Request, purpose: keeping}).fits(s, value)
}

func (c *checker) firstFitting(s *Schema, candidates []any) (any, bool) {
	i := slices.IndexFunc(candidates, func(value any) bool { return c.fits(s, value) })
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}

// FromText gives their types to the strings of a form, a query or a header. What has no such type stays as it is.
func (s *Schema) FromText(value any) any {
	switch value := value.(type) {
	case string:
		return s.fromString(value, nil)
	case []any:
		if s.IsScalar() && !s.Is(Array) && len(value) > 0 {
			return s.FromText(value[len(value)-1])
		}
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = s.itemAt(i).FromText(item)
		}
		return items
	case Members:
		if items, ok := numbered(value); ok && s.Is(Array) {
			return s.FromText(items)
		}
		s = s.Picked(value)
		members := make(Members, len(value))
		for name, member := range value {
			members[name] = s.MemberSchema(name).FromText(member)
		}
		return members
	}
	return value
}

// fromString makes a list of one item where a list is wanted. The lists are those that it has made around the text.
func (s *Schema) fromString(text string, lists []*Schema) any {
	if s == nil || s.Is(String) && s.Holds(text) {
		return text
	}
	if truth, err := strconv.ParseBool(text); err == nil && s.Is(Boolean) && (len(text) > 1 || !s.IsNumeric()) {
		return truth
	}
	parsed, err := Decode([]byte(text))
	_, isNumber := parsed.(json.Number)
	lists = append(lists, s)
	switch {
	case isNumber && s.IsNumeric(), AsObject(parsed) != nil && s.Is(Object), AsList(parsed) != nil && s.Is(Array):
		return parsed
	case s.Is(Array) && !slices.Contains(lists, s.itemAt(0)):
		return s.listOf(text, lists)
	case err == nil && Text(parsed) == text && !s.Holds(text) && s.Holds(parsed): // as in an enum with no type
		return parsed
	}
	return text
}

// listOf makes a list of one item. If that cannot be right, commas are between items, as in filter[ids]=1,2.
func (s *Schema) listOf(text string, lists []*Schema) []any {
	one := []any{s.itemAt(0).fromString(text, lists)}
	if !strings.Contains(text, ",") || s.Holds(one) {
		return one
	}
	var items []any
	for i, part := range strings.Split(text, ",") {
		items = append(items, s.itemAt(i).fromString(part, lists))
	}
	return items
}

// numbered reads a form's a[0]=x&a[1]=y as a list.
func numbered(members Members) (items []any, isList bool) {
	for i := range len(members) {
		item, found := members[strconv.Itoa(i)]
		if !found {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}
