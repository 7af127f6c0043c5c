package schema

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// This file words what the jsonschema library finds.

// IsRequired is the message of a flaw that is a missing member.
const IsRequired = "is required"

// describe words the first of the library's findings, without the value, which may be a secret. The path is empty
// unless the finding is about a member.
func describe(err error) (path []string, message string) {
	finding, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return nil, "does not fit its schema"
	}
	for len(finding.Causes) > 0 {
		finding = finding.Causes[0]
	}
	switch found := finding.ErrorKind.(type) {
	case *kind.Required:
		return found.Missing[:1], IsRequired
	case *kind.AdditionalProperties:
		return nil, unsupported(slices.Min(found.Properties)).refusal
	}
	return nil, demandOf(finding.ErrorKind)
}

func demandOf(finding jsonschema.ErrorKind) string {
	switch found := finding.(type) {
	case *kind.Type:
		if strings.ContainsAny(found.Want[0][:1], "aio") {
			return "must be an " + strings.Join(found.Want, " or ")
		}
		return "must be a " + strings.Join(found.Want, " or ")
	case *kind.Format:
		return "must be a " + found.Want
	case *kind.Pattern:
		return fmt.Sprintf("must match the pattern %q", found.Want)
	case *kind.Minimum:
		return "must be at least " + decimal(found.Want)
	case *kind.Maximum:
		return "must be at most " + decimal(found.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(found.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(found.Want)
	case *kind.MinLength:
		return fmt.Sprintf("must have a length of at least %d", found.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("must have a length of at most %d", found.Want)
	case *kind.MinItems:
		return fmt.Sprintf("must have %d or more items", found.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("must have %d or fewer items", found.Want)
	case *kind.MinProperties:
		return fmt.Sprintf("must have %d or more members", found.Want)
	case *kind.MaxProperties:
		return fmt.Sprintf("must have %d or fewer members", found.Want)
	case *kind.UniqueItems:
		return "must have no item twice"
	}
	return "is out of range"
}

func decimal(number *big.Rat) string {
	if number.IsInt() {
		return number.Num().String()
	}
	nearest, _ := number.Float64()
	return strconv.FormatFloat(nearest, 'f', -1, 64)
}
