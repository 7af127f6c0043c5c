package schema

import (
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/naming"
)

// Unique draws a value for an id. It has the schema's type, format and pattern, and looks like its example.
func (s *Schema) Unique(random *rand.Rand) any { return s.UniqueLike(random, nil) }

// UniqueLike is [Schema.Unique] with an example that comes before the schema's own.
func (s *Schema) UniqueLike(random *rand.Rand, example any) any {
	if s == nil {
		return newUUID(random)
	}
	if s.Variants != nil {
		return s.Variants[0].UniqueLike(random, example)
	}
	if s.Enum != nil {
		return s.Enum[random.IntN(len(s.Enum))]
	}
	if !s.Is(String) && s.IsNumeric() {
		return s.uniqueNumber(random)
	}
	return s.uniqueString(random, example)
}

func (s *Schema) uniqueNumber(random *rand.Rand) any {
	low := 1e6  // so that it is unlikely to be guessed
	high := 1e9 // so that it fits 32 bits
	if s.maximum != nil && *s.maximum < high {
		low = 1
		high = *s.maximum
	}
	if s.minimum != nil && *s.minimum > low {
		low = *s.minimum
		high = max(high, low*2)
	}
	return s.numberNear(low + random.Float64()*(high-low))
}

func (s *Schema) uniqueString(random *rand.Rand, example any) string {
	alphanumeric := draw(random, lower+digits, 32)
	longestAllowed := alphanumeric[:min(32, max(1, count(s.maxLength)))]
	candidates := []string{newUUID(random), alphanumeric[:20], longestAllowed, draw(random, digits[1:], 12)}
	if s.IsQuotedInteger() {
		candidates = append([]string{draw(random, digits[1:], 9)}, candidates...)
	}
	for _, sample := range []any{s.Sample(), example} {
		text := Text(sample)
		if text != "" && naming.UUID.FindString(text) != text {
			candidates = append([]string{lookalike(random, text)}, candidates...)
		}
	}
	for _, text := range candidates {
		if s.Fits(text) {
			return text
		}
	}
	if s.pattern != nil {
		text, _ := s.matching(random)
		return text
	}
	return draw(random, lower+digits, min(count(s.minLength), maxGenerated))
}

func newUUID(random *rand.Rand) string {
	var bytes [16]byte
	binary.BigEndian.PutUint64(bytes[:8], random.Uint64())
	binary.BigEndian.PutUint64(bytes[8:], random.Uint64())
	id, _ := uuid.NewRandomFromReader(strings.NewReader(string(bytes[:]))) // there are enough of them
	return id.String()
}

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	digits = "0123456789"
)

var (
	idPrefix = regexp.MustCompile(`^(?:[A-Za-z]+[-_:])*`)
	isHex    = regexp.MustCompile(`^[0-9a-f-]+$`)
)

func draw(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// lookalike keeps the example's prefix, as in cus_, and draws the rest from the kinds of character that it has.
func lookalike(random *rand.Rand, example string) string {
	prefix := idPrefix.FindString(example)
	rest := example[len(prefix):]
	alphabet := digits[1:]
	switch {
	case strings.Trim(rest, digits) == "":
	case isHex.MatchString(rest):
		alphabet = digits + "abcdef"
	case rest == strings.ToLower(rest):
		alphabet = digits + lower
	case rest == strings.ToUpper(rest):
		alphabet = digits + strings.ToUpper(lower)
	default:
		alphabet = digits + lower + strings.ToUpper(lower)
	}
	const shortest = 9 // or two would soon be the same
	return prefix + draw(random, alphabet, min(max(len(rest), shortest), 64))
}
