package infer

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A pattern that gained a word with no sign would silently stop hiding it.
func TestEveryMatchOfAPatternHasItsSign(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for pattern, hasSign := range map[*regexp.Regexp]func(string) bool{secretName: mayNameSecret, secretByForm: mayHaveSecretForm} {
		parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
		require.NoError(t, err)
		for range 5000 {
			text := matchOf(parsed, random)
			require.Regexp(t, pattern, text)
			require.True(t, hasSign(text), text)
		}
	}
}

func TestNoSignKeepsAPatternFromASecretThatItWouldFind(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"password", "key", "a.key", "x:api_key", "pin", "%70wd", "colour"}
	for _, named := range namedValues {
		parsed, err := syntax.Parse(named.pattern.String(), syntax.Perl)
		require.NoError(t, err)
		found := 0
		for range 2000 {
			text := matchOf(parsed, random)
			at := named.pattern.FindStringSubmatchIndex(text)
			text = text[:at[2]] + names[random.IntN(len(names))] + text[at[3]:]
			if replaceValues(named.pattern, text, func(string) string { return mask }) != text {
				require.True(t, mayHaveNamedValue(text) && named.sign(text), "%s in %q", named.pattern, text)
				found++
			}
		}
		require.Greater(t, found, 100, named.pattern)
	}
}

// matchOf returns one of the short texts that a pattern matches.
func matchOf(pattern *syntax.Regexp, random *rand.Rand) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		ends := pattern.Rune[random.IntN(len(pattern.Rune)/2)*2:]
		return string(ends[0] + random.Int32N(ends[1]-ends[0]+1))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate:
		return matchOf(pattern.Sub[random.IntN(len(pattern.Sub))], random)
	case syntax.OpQuest, syntax.OpStar:
		return strings.Repeat(matchOf(pattern.Sub[0], random), random.IntN(2))
	case syntax.OpRepeat:
		return strings.Repeat(matchOf(pattern.Sub[0], random), pattern.Min)
	default:
		text := ""
		for _, part := range pattern.Sub {
			text += matchOf(part, random)
		}
		return text
	}
}
