package schema

import (
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/lucasjones/reggen"
)

// maxGenerated bounds a generated string or list, whatever its schema demands.
const maxGenerated = 4096

// generate makes a value from the schema alone.
func (f *filling) generate(s *Schema, m material) any {
	f.steps++
	switch {
	case s == nil:
		return Members{}
	case s.Variants != nil:
		value, _ := f.choose(s, m, func(variant *Schema, m material) (any, bool) {
			if value, ok := f.fromSamples(variant, m); ok {
				return value, true
			}
			return f.generate(variant, m), true
		})
		return value
	case s.Enum != nil:
		fitting := slices.IndexFunc(s.Enum, func(value any) bool { return value != nil && s.Fits(value) })
		return s.Enum[max(0, fitting)]
	case s.Is(Object):
		return f.object(s, m)
	case s.Is(Array):
		return f.generateArray(s, m)
	case s.Is(null):
		return nil
	case s.Is(Boolean):
		return false
	case s.Format == intOrString:
	case s.IsNumeric() && f.Side == Request:
		return s.numberNear(1)
	case s.IsNumeric():
		return s.numberNear(0)
	}
	return f.generateString(s, m.name)
}

func (f *filling) generateArray(s *Schema, m material) []any {
	items := []any{}
	for i := 0; i < min(count(s.minItems), maxGenerated) && m.depth < maxFillDepth && f.steps < maxFillSteps; i++ {
		item, _ := f.fill(s.itemAt(i), material{whole: m.whole, depth: m.depth + 1}, true)
		if i > 0 && s.unique && s.items.IsScalar() {
			item = s.items.Unique(rand.New(rand.NewPCG(f.Seed, uint64(i))))
			if len(s.items.Enum) > i {
				item = s.items.Enum[i]
			}
		}
		items = append(items, item)
	}
	return items
}

// numberNear is the number within the bounds that is nearest to the wanted one.
func (s *Schema) numberNear(wanted float64) json.Number {
	step := 1.0
	if s.multipleOf != nil {
		step = *s.multipleOf
	}
	n := math.Round(wanted/step) * step
	if s.minimum != nil && n <= *s.minimum {
		n = math.Ceil(*s.minimum/step) * step
		if n == *s.minimum && s.aboveMinimum {
			n += step
		}
	}
	if s.maximum != nil && n >= *s.maximum {
		n = math.Floor(*s.maximum/step) * step
		if n == *s.maximum && s.belowMaximum {
			n -= step
		}
	}
	if s.minimum != nil && s.maximum != nil && (n < *s.minimum || n == *s.minimum && s.aboveMinimum) {
		n = *s.minimum/2 + *s.maximum/2
	}
	if math.IsInf(n, 0) || math.IsNaN(n) || n == 0 {
		return "0"
	}
	return json.Number(strconv.FormatFloat(n, 'f', -1, 64))
}

// formats have names and addresses that are reserved for documentation (RFC 2606, 5737 and 3849).
var formats = map[string]string{
	"email": "user@example.com", "idn-email": "user@example.com", "hostname": "example.com",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uri-reference": "/",
	"uri": "https://example.com/", "url": "https://example.com/", "iri": "https://example.com/",
	"byte": "ZGF0YQ==", "duration": "PT1H", "time": "12:00:00Z", "int64": "1", "uint64": "1", "decimal": "1",
}

func (f *filling) generateString(s *Schema, name string) any {
	if now, ok := s.Time(f.Now); ok && strings.HasPrefix(s.Format, "date") {
		return now
	}
	if s.Format != "uuid" {
		plain := cmp.Or(formats[s.Format], name, "string")
		plain += strings.Repeat("x", max(0, min(count(s.minLength), maxGenerated)-len(plain)))
		if s.maxLength != nil {
			plain = strings.ToValidUTF8(plain[:min(len(plain), count(s.maxLength))], "")
		}
		if s.pattern == nil || s.Fits(plain) {
			return plain
		}
	}
	return s.Unique(rand.New(rand.NewPCG(f.Seed, uint64(f.steps))))
}

// matching returns a string that fits the pattern and the bounds, if a few tries find one.
func (s *Schema) matching(random *rand.Rand) (text string, found bool) {
	if s.pattern.linear == nil {
		return "", false
	}
	generator, err := reggen.NewGenerator(s.pattern.linear.String())
	if err != nil || isCostly(s.pattern.linear) {
		return "", false
	}
	c := new(checker) // one for all the tries, so that they share its limit on time
	generator.SetSeed(random.Int64())
	repeats := []int{16, max(2, min(count(s.minLength), 32)*2), 4} // the most for each * and +
	for try := range 60 {
		text = generator.Generate(repeats[try%len(repeats)])
		if text != "" && c.fits(s, text) && (try > 40 || printable.MatchString(text)) {
			return text, true
		}
	}
	return text, false
}

var printable = regexp.MustCompile(`^[!-~]+$`)

// isCostly is true of a pattern with repeats nested so deep that a string made from it could be huge.
func isCostly(pattern *regexp.Regexp) bool {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	return err != nil || repeatDepth(parsed) > 3
}

func repeatDepth(pattern *syntax.Regexp) (depth int) {
	for _, part := range pattern.Sub {
		depth = max(depth, repeatDepth(part))
	}
	if pattern.Op == syntax.OpStar || pattern.Op == syntax.OpPlus || pattern.Op == syntax.OpRepeat {
		depth++
	}
	return depth
}
