package template

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

// A declaration is an entry of a template's Parameters, without the keys that only shape ROS's own forms.
type declaration struct {
	Type                 string
	Default              jsontext.Value
	AllowedValues        []jsontext.Value
	MinLength, MaxLength *Integer
	MinValue, MaxValue   Text
	NoEcho               Text
}

// parameterTypes turn a parameter's text into its value.
var parameterTypes = map[string]func(text string) (jsontext.Value, error){
	"String": func(text string) (jsontext.Value, error) { return json.Marshal(text) },
	"Number": func(text string) (jsontext.Value, error) {
		text = strings.TrimSpace(text)
		if !isNumber(text) {
			return nil, errors.New("must be a number")
		}
		return jsontext.Value(text), nil
	},
	"Boolean": func(text string) (jsontext.Value, error) {
		text = strings.ToLower(text)
		if text != "true" && text != "false" {
			return nil, errors.New("must be true or false")
		}
		return jsontext.Value(text), nil
	},
	"Json": func(text string) (jsontext.Value, error) {
		value, err := fromJSON(text)
		if err != nil {
			return nil, errors.New("must be JSON, at most 64 levels deep")
		}
		return value, nil
	},
	"CommaDelimitedList": func(text string) (jsontext.Value, error) {
		items := []string{}
		for item := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' }) {
			items = append(items, strings.TrimSpace(item))
		}
		return json.Marshal(items)
	},
}

func (t *Template) addParameter(path, name string, entry jsontext.Value) error {
	var d declaration
	if err := DecodeChecked(path, entry, parameterKeys, &d); err != nil {
		return err
	}
	if parameterTypes[d.Type] == nil {
		return errorAt(NotSupported, path, fmt.Sprintf("the parameter type %q is not supported: use one of %s",
			refusal.Excerpt(d.Type), strings.Join(slices.Sorted(maps.Keys(parameterTypes)), ", ")))
	}
	for _, bound := range []Text{d.MinValue, d.MaxValue} {
		if bound != "" && !isNumber(string(bound)) {
			return Malformed(path, "MinValue and MaxValue must be numbers")
		}
	}
	t.parameters[name] = d
	return nil
}

// An Argument is a parameter with its value.
type Argument struct {
	Name string `json:"name"`
	// Text is the value as a caller writes it.
	Text  string         `json:"text"`
	Value jsontext.Value `json:"value"`
	// Given says that the value is a caller's and not the default.
	Given bool `json:"given,omitzero"`
	// Hidden is NoEcho.
	Hidden bool `json:"hidden,omitzero"`
}

// Bind gives each parameter a value: the one given, or else the one that a caller gave for previous, or
// else its default. A default of null makes a parameter optional.
func (t *Template) Bind(given map[string]string, previous []Argument) ([]Argument, error) {
	declared := slices.Sorted(maps.Keys(t.parameters))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := t.parameters[name]; !ok {
			return nil, errorAt(UnknownUserParameter, "Parameters", suggest.Unknown("parameter", name, declared))
		}
	}
	var arguments []Argument
	for _, name := range declared {
		d := t.parameters[name]
		a := Argument{Name: name, Value: jsontext.Value(null), Hidden: strings.EqualFold(string(d.NoEcho), "true")}
		a.Text, a.Given = given[name]
		i := slices.IndexFunc(previous, func(p Argument) bool { return p.Name == name && p.Given })
		if i >= 0 && !a.Given {
			a.Text = previous[i].Text
			a.Given = true
		}
		if !a.Given && len(d.Default) == 0 {
			return nil, UserParameterMissing.Errorf(
				"The template's parameter %q has no Default, so Parameters must give it a value.", name)
		}
		if !a.Given {
			a.Text = d.textOf(d.Default)
		}
		if a.Given || !isNull(d.Default) {
			var err error
			if a.Value, err = d.valueOf(a.Text); err != nil {
				return nil, InvalidParameter.Errorf("The value of the template's parameter %q %v.", name, err)
			}
		}
		arguments = append(arguments, a)
	}
	return arguments, nil
}

// textOf writes a value from the template as a caller would.
func (d *declaration) textOf(value jsontext.Value) string {
	var (
		text  Text
		items []Text
	)
	if text.UnmarshalJSON(value) == nil {
		return string(text)
	}
	if d.Type != "CommaDelimitedList" || json.Unmarshal(value, &items) != nil {
		return string(value)
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, string(item))
	}
	return strings.Join(texts, ",")
}

// valueOf never quotes the text in its error, since it may be a password.
func (d *declaration) valueOf(text string) (jsontext.Value, error) {
	value, err := parameterTypes[d.Type](text)
	if err != nil {
		return nil, err
	}
	var allowed []string
	for _, one := range d.AllowedValues {
		allowed = append(allowed, d.textOf(one))
	}
	number := func(text Text) float64 {
		n, _ := strconv.ParseFloat(string(text), 64) // checked by isNumber; out of range is an infinity
		return n
	}
	scalar := value.Kind() != '[' && value.Kind() != '{'
	characters := Integer(utf8.RuneCountInString(text))
	switch {
	case allowed != nil && scalar && !slices.Contains(allowed, d.textOf(value)) && !slices.Contains(allowed, text):
		return nil, fmt.Errorf("must be one of %.300s", strings.Join(allowed, ", "))
	case d.Type == "String" && d.MinLength != nil && characters < *d.MinLength:
		return nil, fmt.Errorf("must have at least %d characters", *d.MinLength)
	case d.Type == "String" && d.MaxLength != nil && characters > *d.MaxLength:
		return nil, fmt.Errorf("must have at most %d characters", *d.MaxLength)
	case d.Type == "Number" && d.MinValue != "" && number(Text(value)) < number(d.MinValue):
		return nil, fmt.Errorf("must be at least %.80s", d.MinValue)
	case d.Type == "Number" && d.MaxValue != "" && number(Text(value)) > number(d.MaxValue):
		return nil, fmt.Errorf("must be at most %.80s", d.MaxValue)
	}
	return value, nil
}
