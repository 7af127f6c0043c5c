package run

import (
	"fmt"
	"reflect"
	"slices"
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

// A commandLine is what a Repeat line says beside the run that it picks.
type commandLine struct {
	apiFlags, otherFlags []flag
	command              []string
}

// commandLineOf reads a method's options, and their shared part.
func commandLineOf(flags any, options *Options, overridden []string) commandLine {
	return commandLine{apiFlags: flagsOf(options.API, nil), otherFlags: flagsOf(flags, overridden), command: options.Command}
}

// flagsOf returns the flags that give a struct of options its values. It leaves out those that are not repeated, and
// those that have their default, unless they override the config file.
func flagsOf(options any, overridden []string) (flags []flag) {
	for field, value := range reflect.Indirect(reflect.ValueOf(options)).Fields() {
		name := field.Tag.Get("name")
		form := field.Tag.Get("repeat")
		switch {
		case !field.IsExported(), form == notRepeated:
		case name == "" && value.Kind() == reflect.Struct:
			flags = append(flags, flagsOf(value.Interface(), overridden)...)
		case name == "":
		case slices.Contains(overridden, name) && isBlank(value):
			flags = append(flags, flag{name: "--" + name + "=" + strings.Trim(fmt.Sprint(value), "[]")})
		case value.IsZero():
		case fmt.Sprint(value) != field.Tag.Get("default"), slices.Contains(overridden, name):
			for _, text := range textsOf(value, field.Tag) {
				flags = append(flags, flag{name: "--" + name, value: text, form: form})
			}
		}
	}
	return flags
}

func isBlank(value reflect.Value) bool {
	return value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0
}

// textsOf returns what follows a flag, for each time that it is given.
func textsOf(value reflect.Value, tag reflect.StructTag) (texts []string) {
	list, isList := reflect.TypeAssert[[]string](value)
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
