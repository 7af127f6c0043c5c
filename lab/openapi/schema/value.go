package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/naming"
)

// Members are a JSON object, whose shape only the spec knows.
type Members = map[string]any

// AsObject returns nil for any other value.
func AsObject(value any) Members {
	members, _ := value.(Members)
	return members
}

// AsList returns nil for any other value.
func AsList(value any) []any {
	items, _ := value.([]any)
	return items
}

// Int is a number as a value.
func Int[T int | int64](n T) json.Number { return json.Number(strconv.FormatInt(int64(n), 10)) }

// Text is a scalar as a path or a form would have it. It is empty for any other value.
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return string(value)
	case bool:
		return strconv.FormatBool(value)
	}
	return ""
}

// Lookup finds a member by its name, or else by its folded name.
func Lookup(members Members, name string) (value any, found bool) {
	if value, ok := members[name]; ok {
		return value, true
	}
	folded := naming.Fold(name)
	var alike []string
	for other := range members {
		if naming.Fold(other) == folded {
			alike = append(alike, other)
		}
	}
	if alike == nil {
		return nil, false
	}
	return members[slices.Min(alike)], true
}

// maxTokens bounds the memory of a decoded value, which may be fifty times that of its text.
const maxTokens = 2_000_000

// ErrTooManyTokens is what [Decode] returns for a text past its limit.
var ErrTooManyTokens = errors.New("has more than the limit of 2,000,000 names, values and brackets")

func hasTooManyTokens(text []byte) bool {
	if len(text) <= maxTokens {
		return false
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for range maxTokens + 1 {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// DecodedSize estimates the memory that a JSON text takes once it is decoded.
func DecodedSize(text []byte) int {
	const perValue, perObject = 64, 400
	return len(text) + perValue*bytes.Count(text, []byte(",")) + perObject*bytes.Count(text, []byte("{"))
}

// Decode reads one JSON value.
func Decode(text []byte) (value any, err error) {
	if hasTooManyTokens(text) {
		return nil, ErrTooManyTokens
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after the first value")
	}
	return value, nil
}

// Encode writes a value as JSON, with its members in order.
func Encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value has a JSON form
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// First is nil for any value but a list that has items.
func First(list any) any {
	if len(AsList(list)) == 0 {
		return nil
	}
	return AsList(list)[0]
}

// Or returns the value, or the other if that is nil.
func Or(value, other any) any {
	if value != nil {
		return value
	}
	return other
}

// AsInt reports false for any other value.
func AsInt(value any) (int64, bool) {
	number, _ := value.(json.Number)
	n, err := number.Int64()
	return n, err == nil
}

// Depth is how deep lists and objects nest in a value.
func Depth(value any) (depth int) {
	if AsList(value) != nil || AsObject(value) != nil {
		depth = 1
	}
	for _, item := range AsList(value) {
		depth = max(depth, 1+Depth(item))
	}
	for _, member := range AsObject(value) {
		depth = max(depth, 1+Depth(member))
	}
	return depth
}
