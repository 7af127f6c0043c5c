package schema

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
)

// In these forms, each letter in capitals stands for a list from which one is drawn.
var forms = map[rune][]string{
	'S': {`{K}`, `{K}`, `{K, K}`, `{K, K}`, `{K, K, K}`, `true`, `false`},
	'K': {
		`"type": T`, `"type": T`, `"type": [T, "boolean"]`, `"enum": [V, V, V]`, `"const": V`, `"minimum": D`,
		`"exclusiveMinimum": D`, `"maximum": D`, `"exclusiveMaximum": D`, `"multipleOf": 2`, `"maxLength": D`, `"pattern": N`,
		`"minItems": D`, `"uniqueItems": true`, `"maxProperties": D`, `"required": [N]`, `"dependentRequired": {N: [N]}`,
		// Those from here on have schemas in them.
		`"properties": {N: S}`, `"properties": {N: S, N: S}`, `"patternProperties": {N: S}`, `"additionalProperties": S`,
		`"propertyNames": S`, `"dependentSchemas": {N: S}`, `"unevaluatedProperties": S`, `"items": S`, `"prefixItems": [S]`,
		`"contains": S`, `"contains": S, "maxContains": D`, `"unevaluatedItems": S`, `"not": S`, `"if": S, "then": S`,
		`"if": S, "then": S, "else": S`, `"allOf": [S, S]`, `"anyOf": [S, S]`, `"oneOf": [S, S]`,
	},
	'T': {`"object"`, `"array"`, `"string"`, `"integer"`, `"number"`},
	'N': {`"a"`, `"b"`, `"ab"`},
	'D': {`0`, `1`, `2`},
	'V': {`D`, `D`, `1.5`, `N`, `true`, `[]`, `{}`, `[V]`, `[V, V]`, `{N: V}`, `{N: V, N: V}`, `{N: V, N: V}`},
}

// drawJSON fills in a form. At the depth 0 it takes the first half of a list, so that it soon ends.
func drawJSON(random *rand.Rand, form string, depth int) string {
	var text strings.Builder
	isQuoted := false
	for _, r := range form {
		isQuoted = isQuoted != (r == '"')
		choices := forms[r]
		if choices == nil || isQuoted {
			text.WriteRune(r)
			continue
		}
		if depth <= 0 {
			choices = choices[:len(choices)/2]
		}
		text.WriteString(drawJSON(random, choices[random.IntN(len(choices))], depth-1))
	}
	return text.String()
}

func TestTheCheckerAgreesWithAValidatorThatWalksByItself(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	verdicts := map[bool]int{}
	for range 800 {
		written := decode(t, drawJSON(random, "S", 5))
		compiler := jsonschema.NewCompiler()
		require.NoError(t, compiler.AddResource("test:a", written))
		reference, err := compiler.Compile("test:a")
		require.NoError(t, err)
		s, r := readWithReader(t, "A: "+string(Encode(written)))
		if r.unenforced[contradiction] || r.unenforced[sharedMembers] {
			continue
		}
		isInFull := !slices.ContainsFunc(r.Unenforced(), func(sentence string) bool { return sentence != optionalNull })
		for range 20 {
			value := decode(t, drawJSON(random, "V", 3))
			isValid := reference.Validate(value) == nil
			if isValid || isInFull {
				verdicts[isValid]++
				require.Equal(t, isValid, s.Check(value, Response) == nil, "%s\n%s", Encode(written), Encode(value))
			}
		}
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 2000)
}
