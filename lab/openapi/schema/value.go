package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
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
	if value, found = members[name]; found || len(members) == 0 {
		return value, found
	}
	folded := Fold(name)
	for _, other := range slices.Sorted(maps.Keys(members)) {
		if Fold(other) == folded {
			return members[other], true
		}
	}
	return nil, false
}

// Decode reads one JSON value.
func Decode(text []byte) (value any, err error) {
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

// convert returns a scalar as another type of scalar that fits.
func (s *Schema) convert(value any) (any, bool) {
	text := Text(value)
	if text == "" {
		return nil, false
	}
	candidates := []any{text}
	if parsed, err := Decode([]byte(text)); err == nil && Text(parsed) == text {
		candidates = append(candidates, parsed)
	}
	for _, word := range s.Words() {
		if Fold(word) == Fold(text) {
			candidates = append(candidates, word)
		}
	}
	i := slices.IndexFunc(candidates, s.Fits)
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}

// FromText gives their types to the strings of a form, a query or a header. What has no such type stays as it is.
func (s *Schema) FromText(value any) any {
	switch value := value.(type) {
	case string:
		return s.fromString(value)
	case []any:
		if s.IsScalar() && !s.Is(Array) && len(value) > 0 {
			return s.FromText(value[len(value)-1])
		}
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = s.Items().FromText(item)
		}
		return items
	case Members:
		if items, isList := numbered(value); isList && s.Is(Array) {
			return s.FromText(items)
		}
		members := make(Members, len(value))
		for name, member := range value {
			child := s.Others()
			if p := s.Member(name); p != nil {
				child = p.Schema
			}
			members[name] = child.FromText(member)
		}
		return members
	}
	return value
}

func (s *Schema) fromString(text string) any {
	if s == nil || s.Is(String) && s.fits(text, Request) {
		return text
	}
	if truth, err := strconv.ParseBool(text); err == nil && s.Is(Boolean) {
		return truth
	}
	parsed, err := Decode([]byte(text))
	_, isNumber := parsed.(json.Number)
	switch {
	case err == nil && (isNumber && (s.Is(Integer) || s.Is(Number)) || AsObject(parsed) != nil && s.Is(Object) || AsList(parsed) != nil && s.Is(Array)):
		return parsed
	case s.Is(Array) && s.Items() != s:
		return []any{s.Items().fromString(text)}
	}
	return text
}

// numbered reads a form's a[0]=x&a[1]=y as a list.
func numbered(members Members) (items []any, isList bool) {
	for i := range len(members) {
		item, found := members[strconv.Itoa(i)]
		if !found {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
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
