package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// choices is a schema A with four of them, each written by a format that takes its number.
func choices(keyword, format string) string {
	text := "A:\n  " + keyword + ":\n"
	for i := range 4 {
		text += "  - " + strings.ReplaceAll(format, "N", fmt.Sprint(i)) + "\n"
	}
	return text
}

// A tree is a recursive schema, and the text around each level of a value.
type tree struct{ choice, open, close, leaf string }

var trees = map[string]tree{
	"the tag first": {
		`{type: object, required: [op], properties: {op: {enum: [opN]}, args: {items: {$ref: "#/A"}}}}`,
		`{"op": "op3", "args": [`, `]}`, `{"op": "op3"}`,
	},
	"the tag last": {
		`{type: object, required: [op], properties: {args: {items: {$ref: "#/A"}}, op: {enum: [opN]}}}`,
		`{"args": [`, `], "op": "op3"}`, `{"op": "op3"}`,
	},
	"told apart by a required member": {
		`{type: object, required: [mN], properties: {next: {$ref: "#/A"}}}`,
		`{"next": `, `, "m3": 1}`, `{"m3": 1}`,
	},
	"told apart by rules": {
		`{type: object, properties: {next: {$ref: "#/A"}}, if: {maxProperties: N}, else: false,
      not: {required: [next], properties: {next: {not: {$ref: "#/A"}}}}, unevaluatedProperties: {type: integer}}`,
		`{"next": `, `}`, `{}`,
	},
	"lists of lists": {`{type: array, items: {$ref: "#/A"}, maxItems: N}`, `[[], [], `, `]`, `[]`},
	"unique items":   {`{type: array, items: {$ref: "#/A"}, maxItems: N, uniqueItems: true}`, `[[], `, `]`, `[[]]`},
	"maps":           {`{type: object, additionalProperties: {$ref: "#/A"}, maxProperties: N}`, `{"a": {}, "b": {}, "c": `, `}`, `{}`},
}

func (tr tree) value(t *testing.T, depth int, leaf string) any {
	return decode(t, strings.Repeat(tr.open, depth)+leaf+strings.Repeat(tr.close, depth))
}

func TestTheWorkOnATreeIsInProportionToItsSize(t *testing.T) {
	t.Parallel()
	for name, tr := range trees {
		for _, keyword := range []string{"oneOf", "anyOf"} {
			t.Run(name+"/"+keyword, func(t *testing.T) {
				s := read(t, choices(keyword, tr.choice))
				steps := func(depth int, leaf string) int {
					value := tr.value(t, depth, leaf)
					c := &checker{side: Request, purpose: judging, limited: true}
					flaw := c.check(s, value)
					f := Filler{}.start()
					filled, _ := f.fill(s, material{given: value, isGiven: true}, true)
					if leaf == tr.leaf {
						require.Nil(t, flaw)
						require.Equal(t, value, filled)
					} else {
						require.NotNil(t, flaw)
						require.GreaterOrEqual(t, len(strings.Split(flaw.Field, ".")), min(depth, 1))
					}
					return c.steps + f.steps + f.checker.steps + f.sent.steps + f.rules.steps
				}
				for _, leaf := range []string{tr.leaf, `"wrong"`} {
					require.LessOrEqual(t, steps(8, leaf), 3*steps(4, leaf), leaf)
					assert.LessOrEqual(t, steps(90, leaf), 12*steps(9, leaf), leaf)
				}
			})
		}
	}
}

func TestACheckGivesUpAtItsLimit(t *testing.T) {
	t.Parallel()
	s := read(t, "A:\n  items:\n    anyOf:\n"+strings.Repeat("    - {enum: [a]}\n", 1000)+"    - {type: boolean}\n")
	flags := func(n int) any { return decode(t, "["+strings.Repeat("true,", n)+"true]") }
	assert.Nil(t, s.Check(flags(100), Request))

	c := &checker{limited: true}
	assert.Equal(t, TooCostly, c.check(s, flags(100_000)).Message)
	assert.Less(t, c.steps, maxCheckSteps+2000)
}

func TestWhatRefersToItselfEnds(t *testing.T) {
	t.Parallel()
	s := read(t, `A: {properties: {children: {items: {$ref: "#/A"}, example: [{}, {}]}}}`)
	assert.LessOrEqual(t, Depth(Filler{}.Fill(s, Members{}, nil)), maxFillDepth+2)

	s = read(t, `A: {items: {items: {$ref: "#/A"}}}`)
	assert.Equal(t, []any{"x"}, s.FromText("x"))
}

func TestAUnionThatNarrowsAnotherHasOnlyTheirSharedChoices(t *testing.T) {
	t.Parallel()
	union := func(from, to int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf(`$ref: "#/K%d", `, i)
		}
		return "{oneOf: [" + text + "]}"
	}
	text := `A: {allOf: [oneOf: [$ref: "#/Low", $ref: "#/High"], oneOf: [$ref: "#/Middle", $ref: "#/Top"]]}`
	text += fmt.Sprintf("\nLow: %s\nHigh: %s\nMiddle: %s\nTop: %s", union(0, 15), union(15, 30), union(10, 20), union(25, 30))
	for i := range 30 {
		const kind = "\nK%[1]d: {required: [kind], properties: {kind: {const: k%[1]d}, parts: {items: %s}}}"
		text += fmt.Sprintf(kind, i, union(i/2, 30))
	}
	s, r := readWithReader(t, text)
	assert.Empty(t, r.Warnings)
	assert.Len(t, s.Variants, 15)
	assert.Empty(t, flawIn(t, s, `{"kind": "k12", "parts": [{"kind": "k29"}]}`, Request))
	assert.NotEmpty(t, flawIn(t, s, `{"kind": "k2"}`, Request))
}
