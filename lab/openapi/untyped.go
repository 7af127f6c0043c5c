package openapi

import (
	"maps"
	"net/http"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file is for responses whose shape the spec does not give. Web frameworks write them for a handler that
// declares no model.

// isFree reports whether a schema says nothing of a value, or only that it is some object.
func isFree(s *schema.Schema) bool {
	saysNothing := func(s *schema.Schema) bool {
		return s == nil || len(s.Members()) == 0 && !s.IsScalar() && !s.Is(schema.Array) && s.Enum == nil
	}
	return saysNothing(s) && saysNothing(s.Others())
}

// IsUntyped reports whether the response may have a JSON body, of which the spec gives no shape.
func (r *Response) IsUntyped() bool {
	mayHaveBody := r.Status/100 == 2 && r.Status != http.StatusNoContent && r.Status != http.StatusResetContent
	return mayHaveBody && (r.MediaType == "" || IsJSON(r.MediaType)) && isFree(r.Schema)
}

// listsUntyped reports whether an untyped GET lists what other operations make.
func (v *survey) listsUntyped(get *Operation) bool {
	at := get.steps
	if _, ok := get.Success.findUntypedList(at); !ok {
		return false
	}
	word := at.lastWord()
	switch {
	case get.Success.Schema.Is(schema.Object): // as a singleton is
		return v.hasItems[at.key()] && naming.IsPlural(word) && v.has(http.MethodPost, at)
	case v.hasItems[at.key()] && (v.has(http.MethodPost, at) || v.has(http.MethodPut, at.item())):
		return true
	case v.has(http.MethodPut, at), v.has(http.MethodPatch, at), isOneOf(word, []string{"settings", "preferences"}):
		return false
	}
	return naming.IsPlural(word) && v.endings[ending{http.MethodPost, word}]
}

// hasWiderUntypedList is true of /users/{id}/items, if /items is an untyped list.
func (v *survey) hasWiderUntypedList(at path) bool {
	for i := range len(at) - 1 {
		get := v.operation(http.MethodGet, at[:i].with(at.lastWord()))
		if get != nil && i < len(at.scope()) && v.listsUntyped(get) {
			return true
		}
	}
	return false
}

// findUntypedList says where an untyped response is to have a list: where its example has one, or else in the place
// that its schema leaves.
func (r *Response) findUntypedList(list path) (at []string, found bool) {
	example := schema.AsObject(r.ExampleAt(nil))
	switch {
	case !r.IsUntyped():
		return nil, false
	case len(example) > 0:
		lists := membersWith(example, func(value any) bool { return schema.AsList(value) != nil })
		name := xslices.First(lists,
			func(name string) bool { return namesThe(name, nounOf(list)) },
			func(name string) bool { return isOneOf(name, listNames) })
		return []string{name}, name != ""
	case r.Schema.Is(schema.Object):
		return []string{list.lastWord()}, true
	}
	return nil, true
}

// findUntypedObject sees through the envelope of an untyped response's example.
func (r *Response) findUntypedObject(noun string) []string {
	example := schema.AsObject(r.ExampleAt(nil))
	objects := membersWith(example, func(value any) bool { return schema.AsObject(value) != nil })
	name := xslices.First(objects, func(name string) bool { return isPluralOf(name, noun) || isOneOf(name, holderNames) })
	if example["id"] != nil || schema.AsObject(example[name])["id"] == nil {
		return nil
	}
	return []string{name}
}

// membersWith returns, in order, the names of the members whose values pass the test.
func membersWith(members schema.Members, passes func(any) bool) []string {
	return xslices.Where(slices.Sorted(maps.Keys(members)), func(name string) bool { return passes(members[name]) })
}

// assumeJSON gives a body to a response that declares none. A write whose objects other responses describe gets
// none, since such a spec would have said so.
func (r *Response) assumeJSON(op *Operation) {
	if r.IsUntyped() && r.MediaType == "" && op.Collection != nil && (!op.Role.Writes() || op.Collection.Primary.untyped) {
		r.MediaType = jsonType
	}
}
