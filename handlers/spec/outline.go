package spec

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/onceplane/onceplane/lab/newfields"
)

// An outline is every schema that may describe one value: a schema with its allOf, anyOf and oneOf.
type outline struct {
	schemas []*openapi3.Schema
	// closedToo gives a new member to an object whose schema allows none.
	closedToo bool
}

func (o *outline) add(ref *openapi3.SchemaRef) {
	if ref == nil || ref.Value == nil || slices.Contains(o.schemas, ref.Value) {
		return
	}
	o.schemas = append(o.schemas, ref.Value)
	for _, part := range slices.Concat(ref.Value.AllOf, ref.Value.AnyOf, ref.Value.OneOf) {
		o.add(part)
	}
}

func (o *outline) Member(name string) newfields.Outline {
	member := &outline{closedToo: o.closedToo}
	for _, s := range o.schemas {
		member.add(cmp.Or(s.Properties[name], s.AdditionalProperties.Schema))
	}
	return member
}

func (o *outline) Item() newfields.Outline {
	item := &outline{closedToo: o.closedToo}
	for _, s := range o.schemas {
		item.add(s.Items)
	}
	return item
}

// TakesNewMember is false of a value that may be either an object with named members or a map.
func (o *outline) TakesNewMember() bool {
	return slices.ContainsFunc(o.schemas, func(s *openapi3.Schema) bool { return len(s.Properties) > 0 }) &&
		!slices.ContainsFunc(o.schemas, mayBeMap) &&
		(o.closedToo || !slices.ContainsFunc(o.schemas, isClosed))
}

func mayBeMap(s *openapi3.Schema) bool {
	values := s.AdditionalProperties.Schema
	return values != nil && values.Value != nil && !values.Value.IsEmpty() ||
		slices.ContainsFunc(slices.Concat(s.AnyOf, s.OneOf), isFreeForm)
}

func isFreeForm(ref *openapi3.SchemaRef) bool {
	s := ref.Value
	return s != nil && s.Type.Includes(openapi3.TypeObject) && len(s.Properties)+len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) == 0
}

// isClosed reports whether the schema promises that an object has no further members.
func isClosed(s *openapi3.Schema) bool {
	open := s.AdditionalProperties.Has
	return open != nil && !*open || s.MaxProps != nil || len(s.Enum) > 0
}
