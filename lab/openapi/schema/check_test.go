package schema

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/newfields"
	"github.com/onceplane/onceplane/lab/wire"
)

func flawIn(t *testing.T, s *Schema, value string, side Side) string {
	flaw := s.Check(decode(t, value), side)
	if flaw == nil {
		return ""
	}
	return strings.TrimSpace(flaw.Field + " " + flaw.Message)
}

func TestEachKeywordPassesOneValueAndNamesTheFlawOfAnother(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, good, bad, flaw string }{
		{`{type: integer}`, `1.0`, `1.5`, "must be an integer"},
		{`{type: [string, "null"]}`, `null`, `1`, "must be a string"},
		{`{type: string}`, `""`, `null`, "must be a string"},
		{`{enum: [a, 2]}`, `2.0`, `"2"`, `is not one of the allowed values ["a",2]`},
		{`{const: {a: [true]}}`, `{"a": [true]}`, `{}`, `is not one of the allowed values [{"a":[true]}]`},
		{`{minimum: 0.1}`, `0.1`, `0`, "must be at least 0.1"},
		{`{maximum: 5}`, `1e-999999999`, `6`, "must be at most 5"},
		{`{maximum: 5}`, `5`, `1e999999999`, "is out of range"},
		{`{minimum: 1, exclusiveMinimum: true}`, `2`, `1`, "must be more than 1"},
		{`{exclusiveMaximum: 1}`, `0`, `1`, "must be less than 1"},
		{`{multipleOf: 5}`, `10`, `7`, "must be a multiple of 5"},
		{`{minLength: 2}`, `"ab"`, `"é"`, "must have a length of at least 2"},
		{`{maxLength: 1}`, `"é"`, `"ab"`, "must have a length of at most 1"},
		{`{pattern: "^a"}`, `"ab"`, `"b"`, `must match the pattern "^a"`},
		{`{format: date}`, `"2024-02-29"`, `"today"`, "must be a date"},
		{`{format: date-time}`, `"2024-02-29T10:00:00.5+01:00"`, `"2024-02-29"`, "must be a date-time"},
		{`{format: uuid}`, `"0B8A7E3C-1111-4222-8333-444455556666"`, `"1"`, "must be a uuid"},
		{`{format: uuid, pattern: "^[a-f]+$"}`, `"abc"`, `"x"`, `must match the pattern "^[a-f]+$"`},
		{`{minItems: 1}`, `[1]`, `[]`, "must have 1 or more items"},
		{`{maxItems: 1}`, `[1]`, `[1, 2]`, "must have 1 or fewer items"},
		{`{uniqueItems: true}`, `[1, "1", [1], {"1": 1}, [[1]]]`, `[{"a": [1]}, {"a": [1]}]`, "must have no item twice"},
		{`{minProperties: 1}`, `{"a": 1}`, `{}`, "must have 1 or more members"},
		{`{maxProperties: 0}`, `{}`, `{"a": 1}`, "must have 0 or fewer members"},
		{`{items: {required: [a]}}`, `[{"a": 1}]`, `[{"a": 1}, {}]`, "1.a is required"},
		{`{properties: {a: {}}, additionalProperties: false}`, `{"a": 1}`, `{"c": 1, "b": 1}`, `property "b" is unsupported`},
		{`{additionalProperties: {type: boolean}}`, `{"a": true}`, `{"a": true, "b": 1}`, "b must be a boolean"},
		{`{allOf: [{minimum: 1}, {minimum: 3}, {minimum: 2}]}`, `3`, `2`, "must be at least 3"},
		{`{oneOf: [{required: [a]}, {properties: {b: {type: string}}}]}`, `{"a": 1}`, `{"b": 1}`, "b must be a string"},
	} {
		s := read(t, "A: "+c.schema)
		assert.Empty(t, flawIn(t, s, c.good, Response), c.schema)
		assert.Equal(t, c.flaw, flawIn(t, s, c.bad, Response), c.schema)
	}
}

func TestARequestMayBeAsSDKsSendIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, value, flawOfAResponse string }{
		{`{properties: {a: {type: string}}}`, `{"a": null}`, "a must be a string"},
		{`{required: [id], properties: {id: {readOnly: true}}}`, `{}`, "id is required"},
		{`{type: string, description: ID or name of the image}`, `7`, "must be a string"},
		{`{oneOf: [{type: integer}, {type: number}]}`, `7`, ""},
		{`{multipleOf: 0.1}`, `0.30000000000000004`, ""},
	} {
		s := read(t, "A: "+c.schema)
		assert.Empty(t, flawIn(t, s, c.value, Request), c.schema)
		assert.Equal(t, c.flawOfAResponse, flawIn(t, s, c.value, Response), c.schema)
	}
}

func TestNewFieldsGoIntoObjectsWithNamedMembers(t *testing.T) {
	t.Parallel()
	s := read(t, `
A:
  properties:
    labels: {additionalProperties: {type: string}}
    closed: {properties: {a: {}}, additionalProperties: false}
    either: {items: {oneOf: [{type: string}, {properties: {a: {}}}]}}`)
	body := `{"labels":{},"closed":{"a":1.50},"either":["x",{"a":1%}],"unknown":{}%}`
	added := `,"` + wire.NewMember + `":` + wire.NewValue
	got := newfields.Add([]byte(strings.ReplaceAll(body, "%", "")), s.Outline())
	assert.JSONEq(t, strings.ReplaceAll(body, "%", added), string(got))
}
