package spec

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/lab/wire"
)

// Grow is the route's [journal.Operation.Grow].
func (rt *Route) Grow(status int, body []byte) []byte { return Grow(rt.Responses, status, body) }

// GrowerOf is [Route.Grow] for an operation of a document that is loaded on first use.
func GrowerOf(load func() (*Document, error), operationID string) func(int, []byte) []byte {
	return func(status int, body []byte) []byte {
		document, err := load()
		if err != nil {
			return body
		}
		i := slices.IndexFunc(document.Routes, func(rt *Route) bool { return rt.OperationID == operationID })
		return document.Routes[i].Grow(status, body)
	}
}

// Grow adds [wire.NewMember] to each object of a JSON response that could gain a member in a later version of the
// API. The response still fits its schema. Anything but JSON is returned as it is.
func Grow(responses *openapi3.Responses, status int, body []byte) []byte {
	response := cmp.Or(responses.Status(status), responses.Default())
	if response == nil || response.Value == nil {
		return body
	}
	var root shape
	for mediaType, content := range response.Value.Content {
		if strings.Contains(mediaType, "json") {
			root = root.with(content.Schema)
		}
	}
	var grown bytes.Buffer
	in := jsontext.NewDecoder(bytes.NewReader(body))
	if !jsontext.Value(body).IsValid() || root.grow(in, jsontext.NewEncoder(&grown)) != nil {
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

// canGrow is true of an object with named members. It is false of a map, in which a new member would be data, and
// where the spec promises that there are no other members. If the value may be either, it is left alone.
func (s shape) canGrow() bool {
	return slices.ContainsFunc(s, func(schema *openapi3.Schema) bool { return len(schema.Properties) > 0 }) &&
		!slices.ContainsFunc(s, isMapOrClosed)
}

func isMapOrClosed(s *openapi3.Schema) bool {
	others := s.AdditionalProperties
	closed := others.Has != nil && !*others.Has || s.MaxProps != nil || len(s.Enum) > 0
	typedMap := others.Schema != nil && others.Schema.Value != nil && !others.Schema.Value.IsEmpty()
	return closed || typedMap || slices.ContainsFunc(slices.Concat(s.AnyOf, s.OneOf), isFreeForm)
}

func isFreeForm(ref *openapi3.SchemaRef) bool {
	s := ref.Value
	return s != nil && s.Type.Includes(openapi3.TypeObject) && len(s.Properties)+len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) == 0
}

// grow copies one value.
func (s shape) grow(in *jsontext.Decoder, out *jsontext.Encoder) error {
	kind := in.PeekKind()
	if len(s) == 0 || kind != '{' && kind != '[' {
		value, err := in.ReadValue()
		return cmp.Or(err, out.WriteValue(value))
	}
	err := copyToken(in, out)
	for items := s.item(); err == nil && kind == '[' && in.PeekKind() != ']'; {
		err = items.grow(in, out)
	}
	for err == nil && kind == '{' && in.PeekKind() != '}' {
		err = s.growMember(in, out)
	}
	if err == nil && kind == '{' && s.canGrow() {
		err = cmp.Or(out.WriteToken(jsontext.String(wire.NewMember)), out.WriteValue(jsontext.Value(wire.NewValue)))
	}
	return cmp.Or(err, copyToken(in, out))
}

func (s shape) growMember(in *jsontext.Decoder, out *jsontext.Encoder) error {
	token, err := in.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	return cmp.Or(out.WriteToken(token), s.member(name).grow(in, out))
}

func copyToken(in *jsontext.Decoder, out *jsontext.Encoder) error {
	token, err := in.ReadToken()
	if err != nil {
		return err
	}
	return out.WriteToken(token)
}
