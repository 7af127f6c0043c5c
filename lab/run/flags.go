package run

import (
	"fmt"
	"reflect"
	"strings"
)

// This file reads options back as the flags that set them. It goes by the tags that define those flags.

// The values of the tag "repeat". They say in what form a flag's value may hold secrets.
const (
	variableForm = "variable" // NAME=VALUE
	headerForm   = "header"   // HEADER: VALUE, whose value is a secret
	scriptForm   = "script"   // a line for a shell
	notRepeated  = "-"
)

// A flag is one use of a flag on a command line.
type flag struct {
	name string // with its dashes
	// value is empty for a switch.
	value, form string
}

// eachFlag visits the flags that give a struct of options its values. It leaves out those that are not repeated.
func eachFlag(options any, visit func(flag)) {
	for field, value := range reflect.Indirect(reflect.ValueOf(options)).Fields() {
		name := field.Tag.Get("name")
		form := field.Tag.Get("repeat")
		switch {
		case !field.IsExported(), form == notRepeated, value.IsZero():
		case value.Kind() == reflect.Struct:
			eachFlag(value.Interface(), visit)
		case name == "", fmt.Sprint(value) == field.Tag.Get("default"):
		default:
			for _, text := range textsOf(value, field.Tag) {
				visit(flag{name: "--" + name, value: text, form: form})
			}
		}
	}
}

// textsOf returns what follows a flag, for each time that it is given.
func textsOf(value reflect.Value, tag reflect.StructTag) (texts []string) {
	list, isList := value.Interface().([]string)
	switch {
	case value.Kind() == reflect.Bool:
		return []string{""}
	case !isList:
		return []string{fmt.Sprint(value)}
	case tag.Get("sep") == "none":
		return list
	}
	for _, item := range list {
		if item != "" {
			texts = append(texts, EscapeCommas(item))
		}
	}
	return texts
}

// EscapeCommas keeps a flag that takes a list from splitting one item.
func EscapeCommas(item string) string { return strings.ReplaceAll(item, ",", `\,`) }
