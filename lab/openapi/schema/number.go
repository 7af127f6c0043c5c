package schema

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
)

// This file reads a number as clients mean it: a whole one exactly, and any other as the nearest float.

// isWrittenWhole is false of a number that is too long for exact arithmetic to be quick.
func isWrittenWhole(number json.Number) bool {
	const longest = 400
	return len(number) <= longest && !strings.ContainsAny(string(number), ".eE")
}

// canonical is the same text for equal numbers. It is +Inf or -Inf for one that is out of range.
func canonical(number json.Number) string {
	if isWrittenWhole(number) && number != "-0" {
		return string(number)
	}
	nearest, _ := number.Float64()
	if nearest == 0 {
		return "0"
	}
	return strconv.FormatFloat(nearest, 'f', -1, 64)
}

// exact is nil for no number, and for one that is out of range.
func exact(number json.Number) *big.Rat {
	if number == "" {
		return nil
	}
	fraction, _ := new(big.Rat).SetString(canonical(number))
	return fraction
}
