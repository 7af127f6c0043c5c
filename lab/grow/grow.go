// Package grow does the work of the fault new_fields, for our specs and for foreign ones.
package grow

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/lab/wire"
)

// JSON adds [wire.NewMember] to each object of a body that could gain a member in a later version of the API. The
// body still fits its schemas, unless closedToo is set. Anything but JSON is returned as it is.
func JSON(body []byte, closedToo bool, schemas ...*openapi3.SchemaRef) []byte {
	var root shape
	for _, schema := range schemas {
		root = root.with(schema)
	}
	var grown bytes.Buffer
	g := grower{jsontext.NewDecoder(bytes.NewReader(body)), jsontext.NewEncoder(&grown), closedToo}
	if !jsontext.Value(body).IsValid() || g.value(root) != nil {
		return body
	}
	return grown.Bytes()
}

// A shape is every schema that may describe one value: a schema with its allOf, anyOf and oneOf.
type shape []*openapi3.Schema

func (s shape) with(ref *openapi3.SchemaRef) shape {
	if ref == nil || ref.Value == nil || slices.Contains(s, ref.Value) {
		return s
	}
	s = append(s, ref.Value)
	for _, part := range slices.Concat(ref.Value.AllOf, ref.Value.AnyOf, ref.Value.OneOf) {
		s = s.with(part)
	}
	return s
}

func (s shape) member(name string) (of shape) {
	for _, schema := range s {
		of = of.with(cmp.Or(schema.Properties[name], schema.AdditionalProperties.Schema))
	}
	return of
}

func (s shape) item() (of shape) {
	for _, schema := range s {
		of = of.with(schema.Items)
	}
	return of
}

// canGrow is true of an object with named members. It is false of a map, in which a new member would be data. If
// the value may be either, it is left alone.
func (s shape) canGrow() bool {
	return slices.ContainsFunc(s, func(schema *openapi3.Schema) bool { return len(schema.Properties) > 0 }) &&
		!slices.ContainsFunc(s, mayBeMap)
}

func mayBeMap(s *openapi3.Schema) bool {
	values := s.AdditionalProperties.Schema
	return values != nil && values.Value != nil && !values.Value.IsEmpty() || slices.ContainsFunc(slices.Concat(s.AnyOf, s.OneOf), isFreeForm)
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

// A grower copies JSON, and adds the new member on the way.
type grower struct {
	in        *jsontext.Decoder
	out       *jsontext.Encoder
	closedToo bool
}

func (g grower) value(s shape) error {
	kind := g.in.PeekKind()
	if len(s) == 0 || kind != '{' && kind != '[' {
		value, err := g.in.ReadValue()
		return cmp.Or(err, g.out.WriteValue(value))
	}
	_, err := g.token()
	for items := s.item(); err == nil && kind == '[' && g.in.PeekKind() != ']'; {
		err = g.value(items)
	}
	for err == nil && kind == '{' && g.in.PeekKind() != '}' {
		var name string
		if name, err = g.token(); err == nil {
			err = g.value(s.member(name))
		}
	}
	if err == nil && kind == '{' && s.canGrow() && (g.closedToo || !slices.ContainsFunc(s, isClosed)) {
		err = cmp.Or(g.out.WriteToken(jsontext.String(wire.NewMember)), g.out.WriteValue(jsontext.Value(wire.NewValue)))
	}
	if err == nil {
		_, err = g.token()
	}
	return err
}

func (g grower) token() (text string, err error) {
	token, err := g.in.ReadToken()
	if err != nil {
		return "", err
	}
	return token.String(), g.out.WriteToken(token)
}
