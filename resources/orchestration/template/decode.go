package template

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

// Malformed refuses a template for what stands at a path in it.
func Malformed(path, format string, args ...any) error {
	return errorAt(InvalidParameter, path, fmt.Sprintf(format, args...))
}

func errorAt(code refusal.Code, path, what string) error {
	what = refusal.Sentence(what)
	path = strings.TrimPrefix(path, ".")
	if path == "" {
		return code.Errorf("In the template, %s", what)
	}
	return code.Errorf("In the template at %.600s, %s", path, what)
}

// bind decodes the part of a template that stands at path, and says in the template's terms what does not fit.
func bind[T any](path string, value jsontext.Value, into *T) error {
	err := json.Unmarshal(value, into)
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	for token := range misfit.JSONPointer.Tokens() {
		path += "." + token
	}
	if misfit.Err != nil {
		return Malformed(path, "%v", misfit.Err)
	}
	wanted := map[reflect.Kind]string{reflect.String: "text", reflect.Slice: "a list"}[misfit.GoType.Kind()]
	return Malformed(path, "%s is expected", cmp.Or(wanted, "a mapping"))
}

// Names are the keys that a mapping may have. A key whose value is null counts as absent.
type Names struct {
	// Noun is what a message calls one of them.
	Noun               string
	Required, Optional []string
	// Unsupported are those that ROS has, and that could not be passed over without changing the result.
	// An empty list or mapping changes nothing, and passes.
	Unsupported []string
}

// DecodeChecked holds the mapping that stands at path to the names, and then decodes it.
func DecodeChecked[T any](path string, mapping jsontext.Value, names Names, into *T) error {
	if err := names.check(path, mapping); err != nil {
		return err
	}
	return bind(path, mapping, into)
}

// check holds the mapping that stands at path to the names.
func (n Names) check(path string, mapping jsontext.Value) error {
	var members map[string]jsontext.Value
	if err := bind(path, mapping, &members); err != nil {
		return err
	}
	known := slices.Concat(n.Required, n.Optional)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		switch {
		case slices.Contains(known, name):
		case !slices.Contains(n.Unsupported, name):
			return Malformed(path, "%s", suggest.Unknown(n.Noun, name, known))
		case !isNull(members[name]) && !slices.Contains([]string{"{}", "[]"}, string(members[name])):
			return errorAt(NotSupported, path, fmt.Sprintf("the %s %s is not supported", n.Noun, name))
		}
	}
	for _, name := range n.Required {
		if isNull(members[name]) {
			return Malformed(path, "the %s %s is required", n.Noun, name)
		}
	}
	return nil
}

func isNull(value jsontext.Value) bool { return len(value) == 0 || value.Kind() == 'n' }

// Text is a string that may also be written as a number or a boolean.
type Text string

// UnmarshalJSON takes any scalar.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '{', '[':
		return errors.New("text is expected")
	case '"', 'n':
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(data)
	return nil
}

// An Integer may also be written as text.
type Integer int

// UnmarshalJSON takes 20, 20.0 and "20".
func (i *Integer) UnmarshalJSON(data []byte) error {
	var text Text
	err := text.UnmarshalJSON(data)
	number, notWhole := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(string(text)), ".0"))
	if err != nil || notWhole != nil && !isNull(data) {
		return fmt.Errorf("a whole number is expected, not %s", refusal.Excerpt(string(data)))
	}
	*i = Integer(number)
	return nil
}

// prose is a description: text, or a mapping from languages to text, of which English is preferred.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	var translations map[string]Text
	if json.Unmarshal(data, &translations) != nil || len(translations) == 0 {
		return (*Text)(p).UnmarshalJSON(data)
	}
	*p = prose(cmp.Or(translations["en"], translations[slices.Min(slices.Collect(maps.Keys(translations)))]))
	return nil
}

// oneOrMore is a name or a list of names.
type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	if json.Unmarshal(data, (*[]string)(o)) != nil {
		return errors.New("a name or a list of names is expected")
	}
	return nil
}
