package schema

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachRulePassesOneValueAndNamesTheFlawOfAnother(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, good, bad, flaw string }{
		{`{properties: {a: false}}`, `"no object"`, `{"a": 1}`, "a is not allowed"},
		{`{type: "null"}`, `null`, `0`, "must be a null"},
		{`{enum: [a]}`, `"a"`, `null`, `is not one of the allowed values ["a"]`},
		{`{enum: [9007199254740993]}`, `9007199254740993`, `9007199254740992`, `is not one of the allowed values [9007199254740993]`},
		{`{maximum: 9007199254740993}`, `9007199254740993`, `9007199254740994`, "must be at most 9007199254740993"},
		{`{exclusiveMinimum: 1, minimum: 5}`, `5`, `4`, "must be at least 5"},
		{`{uniqueItems: true}`, `[1, true]`, `[1, 1.0]`, "must have no item twice"},
		{`{format: int32}`, `-2147483648`, `2147483648`, "must be within the range of an int32"},
		{`{format: int64}`, `9223372036854775807`, `9223372036854775808`, "must be within the range of an int64"},
		{`{type: string, format: int-or-string}`, `8080`, `true`, "must be an integer or string"},
		{`{multipleOf: 0.01}`, `19.99`, `19.999`, "must be a multiple of 0.01"},
		{`{allOf: [{pattern: a}, {pattern: b}]}`, `"ab"`, `"a"`, `must match the pattern "b"`},
		{`{pattern: '^(?=.*\d)\w+$'}`, `"a1"`, `"ab"`, `must match the pattern "^(?=.*\\d)\\w+$"`},
		{`{not: {required: [a, b]}}`, `{"a": 1}`, `{"a": 1, "b": 1}`, "must not fit the schema under not"},
		{`{oneOf: [{required: [a]}, {required: [b]}]}`, `{"a": 1}`, `{"a": 1, "b": 1}`, "must fit only one choice of its oneOf"},
		{`{if: {required: [a]}, then: {required: [b]}}`, `{}`, `{"a": 1}`, "b is required"},
		{`{if: {minimum: 0}, else: {multipleOf: 2}}`, `1`, `-1`, "must be a multiple of 2"},
		{`{dependentRequired: {a: [b]}}`, `{"b": 1}`, `{"a": 1}`, "b is required with a"},
		{`{dependentSchemas: {a: {maxProperties: 1}}}`, `{"b": 1, "c": 1}`, `{"a": 1, "b": 1}`, "must have 1 or fewer members"},
		{`{propertyNames: {maxLength: 1}}`, `{"a": 1}`, `{"ab": 1}`, `property "ab" is unsupported`},
		{`{patternProperties: {^x: {type: string}}}`, `{"a": 1}`, `{"xa": 1}`, "xa must be a string"},
		{`{patternProperties: {^x: {}}, additionalProperties: false}`, `{"xa": 1}`, `{"a": 1}`, "a is not allowed"},
		{`{prefixItems: [{type: string}], items: {type: integer}}`, `["a", 1]`, `["a", "b"]`, "1 must be an integer"},
		{`{items: [{type: string}]}`, `["a", 1]`, `[1]`, "0 must be a string"},
		{`{contains: {const: 1}}`, `[2, 1]`, `[]`, "must have 1 or more items that fit contains"},
		{`{contains: {const: 1}, minContains: 0, maxContains: 1}`, `[]`, `[1, 1]`, "must have 1 or fewer items that fit contains"},
		{`{prefixItems: [{}], contains: {const: 2}, unevaluatedItems: false}`, `[1, 2]`, `[1, 2, 3]`, "2 is not allowed"},
		{
			`{anyOf: [{properties: {a: {const: 1}}}, {properties: {b: {}}}], unevaluatedProperties: false}`,
			`{"a": 1, "b": 1}`, `{"a": 2, "b": 1}`, "a is not allowed",
		},
		{
			`{if: {properties: {a: {const: 1}}}, then: {properties: {b: {}}}, unevaluatedProperties: {type: string}}`,
			`{"a": 1, "b": 1}`, `{"a": "x", "b": 1}`, "b must be a string",
		},
	} {
		s := read(t, "A: "+c.schema)
		for _, side := range []Side{Request, Response} {
			assert.Empty(t, flawIn(t, s, c.good, side), c.schema)
			assert.Equal(t, c.flaw, flawIn(t, s, c.bad, side), c.schema)
		}
	}
}

func TestWhatIsNotEnforcedIsNamedAndRefusesNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, value, named string }{
		{`{format: email}`, `"x"`, "format is not enforced for email"},
		{`{contentEncoding: base64}`, `"!"`, "contentEncoding"},
		{`{oneOf: [{type: integer}, {type: number}]}`, `1`, "oneOf"},
		{`{oneOf: [{format: ipv4}, {format: ipv6}]}`, `"192.0.2.1"`, "oneOf"},
		{`{not: {format: email}}`, `"x"`, "not is not enforced"},
		{`{if: {items: {format: email}}, then: false}`, `["x"]`, "if is not enforced"},
		{`{allOf: [{type: string}, {type: integer}]}`, `"x"`, "allOf"},
		{`{allOf: [{additionalProperties: false}, {properties: {a: {}}}]}`, `{"a": 1}`, "additionalProperties"},
		{`{properties: {a: {type: string}}}`, `{"a": null}`, "null"},
	} {
		s, r := readWithReader(t, "A: "+c.schema)
		assert.Empty(t, flawIn(t, s, c.value, Request), c.schema)
		assert.Contains(t, strings.Join(r.Unenforced(), "\n"), c.named, c.schema)
	}
	_, r := readWithReader(t, "A: {type: string, format: uuid, not: {const: a}}")
	assert.Empty(t, r.Unenforced())
}

func TestAPatternThatBacktracksForeverEndsTheCheck(t *testing.T) {
	t.Parallel()
	s := read(t, `A: {items: {type: string, pattern: '^(?=a)(a|aa)+$'}}`)
	items := make([]any, 1000) // a limit for each would take a quarter of an hour
	for i := range items {
		items[i] = strings.Repeat("a", 100) + "!"
	}
	assert.Equal(t, TooCostly, s.Check(items, Request).Message)
	assert.Equal(t, items, Filler{}.Fill(s, s.FromText(items), nil))
}

func TestAnIDFitsAPatternWithALookAhead(t *testing.T) {
	t.Parallel()
	s := read(t, `A: {type: string, pattern: '^(?!W0)W\d{3}$'}`)
	assert.Regexp(t, `^W[1-9]\d\d$`, s.Unique(rand.New(rand.NewPCG(1, 2))))
}

func TestARuleThatLeadsBackToItsSchemaEnds(t *testing.T) {
	t.Parallel()
	for _, written := range []string{
		`{not: {$ref: "#/A"}}`,
		`{if: {$ref: "#/A"}, then: {$ref: "#/A"}, else: {$ref: "#/A"}, contains: false}`,
		`{dependentSchemas: {a: {$ref: "#/A"}}, unevaluatedProperties: false}`,
	} {
		s := read(t, "A: "+written)
		flaws := ""
		for _, value := range []string{`1`, `[]`, `[1]`, `{"a": 1}`} {
			flaws += flawIn(t, s, value, Response)
		}
		assert.NotEmpty(t, flaws, written)
	}
}

func TestAValueThatWasStoredIsKeptThoughARuleNowRefusesIt(t *testing.T) {
	t.Parallel()
	s := read(t, `A: {properties: {n: {type: integer, format: int32}, s: {type: string, not: {const: a}}}}`)
	stored := decode(t, `{"n": 3000000000, "s": "a"}`)
	assert.Equal(t, stored, Filler{}.Fill(s, Whole{stored}, nil))
}

func TestAReferenceAmongAllowedValuesIsNamed(t *testing.T) {
	t.Parallel()
	for _, keyword := range []string{`enum: [$ref: "#/B", b]`, `const: {$ref: "#/B"}`} {
		s, r := readWithReader(t, "A: {"+keyword+"}\nB: a")
		assert.True(t, s.Fits("a"))
		assert.Equal(t, []string{referredValue}, r.Unenforced())
	}
}
