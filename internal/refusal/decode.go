package refusal

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads valid JSON into a value. A member that the value lacks, or that has another type, is [Invalid].
func Decode[T any](text []byte, value T) error {
	err := json.Unmarshal(text, value, json.RejectUnknownMembers(true), wholeNumbers)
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

// wholeNumbers takes 10.0 for 10, as JSON Schema does.
var wholeNumbers = json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFunc(wholeNumber[int]), json.UnmarshalFunc(wholeNumber[int64]),
))

func wholeNumber[T int | int64](text []byte, into *T) error {
	number := jsontext.Value(bytes.Clone(text))
	if err := number.Format(jsontext.CanonicalizeRawFloats(true)); err != nil {
		return err
	}
	return json.Unmarshal(number, into)
}

func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kind := t.Kind()
	switch {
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
