package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const models = `
definitions:
  Pet: {required: [kind], discriminator: {propertyName: kind, mapping: {dog: Dog}}, properties: {kind: {type: string}}}
  Cat: {allOf: [$ref: "#/definitions/Pet", {required: [n], properties: {n: {type: integer}}}]}
  Kitten: {allOf: [$ref: "#/definitions/Cat", {properties: {weeks: {type: integer}}}]}
  Dog: {allOf: [$ref: "#/definitions/Pet", {properties: {n: {type: string}}}]}
  Old: {discriminator: kind, properties: {kind: {type: string}}}
  Heir: {x-ms-discriminator-value: new, allOf: [$ref: "#/definitions/Old"], properties: {n: {type: integer}}}
  Circle: {required: [kind], properties: {kind: {type: string}, r: {type: integer}}}
  Box: {required: [kind, w], properties: {kind: {type: string}, w: {type: integer}}}
`

const (
	pet    = `{$ref: "#/definitions/Pet"}`
	shapes = `oneOf: [$ref: "#/definitions/Circle", $ref: "#/definitions/Box"]`
	mapped = `{` + shapes + `, discriminator: {propertyName: kind, mapping: {o: Circle, box: Box, square: "#/definitions/Box"}}}`
)

func TestADiscriminatorPicksTheSchema(t *testing.T) {
	t.Parallel()
	const inherited = `{oneOf: [$ref: "#/definitions/Dog", $ref: "#/definitions/Cat"]}`
	const withDefault = `{` + shapes + `, discriminator: {propertyName: kind, defaultMapping: Box}}`
	for _, c := range []struct{ schema, value, flaw string }{
		{pet, `{"kind": "Cat", "n": 9}`, ""},
		{pet, `{"kind": "Cat"}`, "n is required"},
		{pet, `{"kind": "dog", "n": "9"}`, ""},
		{pet, `{"kind": "dog", "n": 9}`, "n must be a string"},
		{pet, `{"kind": "Kitten", "n": 9, "weeks": 2}`, ""},
		{pet, `{"kind": "Dragon"}`, ""},
		{`{items: {$ref: "#/definitions/Cat"}}`, `[{"kind": "Kitten", "n": 9, "weeks": "2"}]`, "0.weeks must be an integer"},
		{`{allOf: [` + pet + `], properties: {own: {}}}`, `{"kind": "Cat", "n": 9, "own": 1}`, ""},
		{`{$ref: "#/definitions/Old"}`, `{"kind": "new", "n": 1}`, ""},
		{mapped, `{"kind": "box", "w": "wide"}`, "w must be an integer"},
		{mapped, `{"kind": "square"}`, "w is required"},
		{mapped, `{"kind": "square", "w": 1}`, ""},
		{mapped, `{"kind": "star"}`, `kind is not one of the allowed values ["o","box","square"]`},
		{mapped, `{}`, "kind is required"},
		{`{anyOf: [{type: string}, ` + mapped + `]}`, `{"kind": "box"}`, "w is required"},
		{withDefault, `{"kind": "star"}`, "w is required"},
		{withDefault, `{"kind": "Circle"}`, ""},
		{`{` + shapes + `, discriminator: {propertyName: kind}}`, `{"kind": "a name that the spec lacks", "w": 1}`, ""},
		{inherited, `{"kind": "Cat", "n": "9"}`, "n must be an integer"},
		{inherited, `{"kind": "dog", "n": "9"}`, ""},
		{inherited, `{"kind": "Kitten", "n": 9, "weeks": 2}`, ""},
		{`{` + shapes + `}`, `{"kind": "box", "w": "wide"}`, ""},
	} {
		s := read(t, "A: "+c.schema+models)
		assert.Equal(t, c.flaw, flawIn(t, s, c.value, Request), c)
		if c.flaw == "" {
			assert.JSONEq(t, c.value, string(Encode(Filler{}.Fill(s, decode(t, c.value), nil))), c)
		}
	}
}

func TestAMadeUpValueHasItsTag(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{pet: "Pet", `{$ref: "#/definitions/Dog"}`: "dog", mapped: "o"} {
		assert.Equal(t, want, AsObject(Filler{}.Fill(read(t, "A: "+written+models), nil, nil))["kind"], written)
	}
}
