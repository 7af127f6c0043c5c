package secret

import (
	"math/rand/v2"
	"regexp"
	parser "regexp/syntax"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A pattern that gained a word with no sign would silently stop hiding it.
func TestEveryMatchOfAPatternHasItsSign(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signs := map[*regexp.Regexp][]string{secretName: nameSigns}
	for _, f := range forms {
		signs[f.pattern] = f.signs
	}
	for pattern, signs := range signs {
		parsed, err := parser.Parse(pattern.String(), parser.Perl)
		require.NoError(t, err)
		for range 1000 {
			text := matchOf(parsed, random)
			require.True(t, new(sieveOf(text)).hasAny(text, signs), text)
		}
	}
}

func TestASieveLetsThroughEveryPartOfItsTextInAnyCase(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		written := make([]byte, 1+random.IntN(12))
		for i := range written {
			written[i] = byte(random.Uint32())
		}
		text := string(written)
		part := text[random.IntN(len(text)):]
		require.True(t, new(sieveOf(text)).mayHave(lowerASCII(part)), "%q in %q", part, text)
	}
	require.False(t, new(sieveOf("application/json")).mayHave("token"))
}

// matchOf returns one of the short texts that a pattern matches.
func matchOf(pattern *parser.Regexp, random *rand.Rand) string {
	switch pattern.Op {
	case parser.OpLiteral:
		return string(pattern.Rune)
	case parser.OpCharClass:
		ends := pattern.Rune[random.IntN(len(pattern.Rune)/2)*2:]
		return string(ends[0] + random.Int32N(ends[1]-ends[0]+1))
	case parser.OpAnyChar, parser.OpAnyCharNotNL:
		return "a"
	case parser.OpAlternate:
		return matchOf(pattern.Sub[random.IntN(len(pattern.Sub))], random)
	case parser.OpQuest, parser.OpStar:
		return strings.Repeat(matchOf(pattern.Sub[0], random), random.IntN(2))
	case parser.OpRepeat:
		return strings.Repeat(matchOf(pattern.Sub[0], random), pattern.Min)
	default:
		text := ""
		for _, part := range pattern.Sub {
			text += matchOf(part, random)
		}
		return text
	}
}
