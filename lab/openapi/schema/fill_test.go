package schema

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFill(t *testing.T) {
	t.Parallel()
	const pets = `{oneOf: [$ref: "#/Cat", $ref: "#/Dog"], discriminator: {propertyName: kind, mapping: {dog: "#/Dog"}}}
Cat: {properties: {kind: {type: string}, lives: {type: integer}}}
Dog: {properties: {kind: {type: string}, barks: {type: boolean}}}`
	for name, c := range map[string]struct{ schema, given, want string }{
		"names match in any spelling": {`{properties: {body_text: {}}}`, `{"BodyText": "a"}`, `{"body_text": "a"}`},
		"a scalar is converted":       {`{properties: {n: {type: integer}}}`, `{"n": "7"}`, `{"n": 7}`},
		"a default before an example": {`{properties: {n: {default: 1, example: 2}}}`, `{}`, `{"n": 1}`},
		"a bad example is not used":   {`{properties: {n: {type: integer, example: many}}}`, `{}`, `{}`},
		"the clock":                   {`{properties: {created: {type: integer}}}`, `{}`, `{"created": 1700000000}`},
		"no error in a success":       {`{properties: {error: {example: x}}}`, `{}`, `{}`},
		"nothing write-only":          {`{properties: {pin: {writeOnly: true}}}`, `{"pin": 1}`, `{}`},
		"a map keeps its members":     {`{additionalProperties: {type: string}}`, `{"a": "b"}`, `{"a": "b"}`},
		"an object by its name":       {`{properties: {name: {type: string}}}`, `"a"`, `{"name": "a"}`},
		"an id for its object":        {`{type: integer}`, `{"id": 7}`, `7`},
		"the nearest variant":         {pets, `{"barks": true}`, `{"kind": "dog", "barks": true}`},
		"the variant that is named":   {pets, `{"kind": "Cat", "barks": true}`, `{"kind": "Cat"}`},
		"no example that a rule forbids": {
			`{properties: {a: {}, b: {example: 2}}, not: {required: [a, b]}}`, `{"a": 1}`, `{"a": 1}`,
		},
		"what a rule requires": {
			`{properties: {a: {}, b: {type: integer}}, dependentRequired: {a: [b]}}`, `{"a": 1}`, `{"a": 1, "b": 0}`,
		},
		"all of an anyOf": {
			`{anyOf: [{properties: {a: {}}}, {properties: {b: {}}}]}`, `{"a": 1, "b": 2}`, `{"a": 1, "b": 2}`,
		},
		"what is required is null, or generated": {
			`{required: [a, b], properties: {a: {type: string, nullable: true}, b: {type: integer, minimum: 3}}}`,
			`{}`, `{"a": null, "b": 3}`,
		},
	} {
		filled := Filler{Now: time.Unix(1_700_000_000, 0)}.Fill(read(t, "A: "+c.schema), decode(t, c.given), nil)
		assert.JSONEq(t, c.want, string(Encode(filled)), name)
	}
}

func TestAnIDHasTheLookOfItsSchema(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for written, look := range map[string]string{
		`{type: integer}`:                          `^\d{7,9}$`,
		`{type: integer, maximum: 99}`:             `^\d\d?$`,
		`{type: string}`:                           `^[0-9a-f-]{36}$`,
		`{type: string, example: cus_NffrFeUfNV2}`: `^cus_[0-9A-Za-z]{11}$`,
		`{type: string, pattern: "^W\\d{3}$"}`:     `^W\d{3}$`,
	} {
		assert.Regexp(t, look, Text(read(t, "A: "+written).Unique(random)), written)
	}
}

func TestTextGetsTheTypesOfItsSchema(t *testing.T) {
	t.Parallel()
	s := read(t, `A: {properties: {n: {type: integer}, ok: {type: boolean}, s: {type: string}, l: {items: {type: number}}}}`)
	sent := decode(t, `{"n": "1", "ok": "True", "s": "1", "l": {"0": "2", "1": "x"}, "other": "3"}`)
	assert.JSONEq(t, `{"n": 1, "ok": true, "s": "1", "l": [2, "x"], "other": "3"}`, string(Encode(s.FromText(sent))))
}
