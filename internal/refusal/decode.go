package refusal

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Decode reads valid JSON into a value. A member that the value lacks, or that has another type, is [Invalid].
func Decode[T any](text []byte, value T) error {
	err := json.Unmarshal(text, value, json.RejectUnknownMembers(true))
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	field := Excerpt(strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), "."))
	if errors.Is(err, json.ErrUnknownName) {
		return Invalidf(field, "is not a known field")
	}
	return Invalidf(field, "must be %s", describe(wrong.GoType))
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return "a time such as 2030-01-31T12:00:00Z"
	case t == reflect.TypeFor[[]byte]():
		return "text in base64"
	case kind == reflect.String:
		return "text"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Struct, kind == reflect.Map:
		return "an object"
	case kind == reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
