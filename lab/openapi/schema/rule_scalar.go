package schema

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// This file has the rules about one string or one number.

// patternRule is for a pattern that the validator does not have.
func patternRule(s *Schema, p *pattern) demander {
	if p == nil || p == s.pattern && p.backtracking == nil {
		return nil
	}
	return func(c *checker, value any) []demand {
		text, isText := value.(string)
		return refuseIf(isText && !c.matches(p, text), "must match the pattern %q", p.text)
	}
}

// multipleRule reads a fraction to 15 digits, since a client's floats make 0.1 + 0.2 no multiple of 0.1.
func multipleRule(step *float64) demander {
	if step == nil || *step <= 0 {
		return nil
	}
	exactStep := exact(json.Number(fmt.Sprint(*step)))
	return func(_ *checker, value any) []demand {
		number, isNumber := value.(json.Number)
		if !isNumber {
			return nil
		}
		if !isWrittenWhole(number) {
			nearest, _ := number.Float64()
			number = json.Number(strconv.FormatFloat(nearest, 'g', 15, 64))
		}
		times := exact(number)
		return refuseIf(times == nil || !times.Quo(times, exactStep).IsInt(), "must be a multiple of %v", *step)
	}
}

// rangeRules are by format.
var rangeRules = map[string]demander{"int32": rangeRule(32), "int64": rangeRule(64)}

func rangeRule(bits int) demander {
	return func(_ *checker, value any) []demand {
		number, isNumber := value.(json.Number)
		if !isNumber {
			return nil
		}
		whole, _, _ := strings.Cut(canonical(number), ".")
		_, err := strconv.ParseInt(whole, 10, bits)
		return refuseIf(err != nil, "must be within the range of an int%d", bits)
	}
}
