package config

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/probe"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file derives the keys of the file from the tags that define the flags.

// A key is a field that the file can set. It has the name of its flag, unless the tag "config" gives another, or "-".
type key struct {
	reflect.StructField
	name string
}

// flag is the name of the key's flag, without dashes.
func (k key) flag() string { return cmp.Or(k.Tag.Get("name"), k.name) }

// isPath reports whether the key's values are relative to the file.
func (k key) isPath() bool { return slices.Contains([]string{"FILE", "DIR"}, k.Tag.Get("placeholder")) }

// isRequired reports whether its mapping must have the key.
func (k key) isRequired() bool { return k.Tag.Get("required") == "true" }

// pairSign is what joins the name and the value of each item, if the key may be a mapping of them.
func (k key) pairSign() string {
	return map[string]string{"variable": "=", "header": ": "}[k.Tag.Get("repeat")]
}

// keysOf returns the keys of a struct, and of those that it embeds as flags.
func keysOf(options reflect.Type) (keys []key) {
	for field := range options.Fields() {
		name := cmp.Or(field.Tag.Get("config"), field.Tag.Get("name"))
		_, isEmbedded := field.Tag.Lookup("embed")
		switch {
		case name == "-":
		case isEmbedded:
			for _, inner := range keysOf(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				keys = append(keys, inner)
			}
		case name != "":
			keys = append(keys, key{field, name})
		}
	}
	return keys
}

// topKeys are those of check, probe and the reports. A key that both commands have is there once.
func topKeys() (keys []key) {
	all := []reflect.Type{
		reflect.TypeFor[check.Options](), reflect.TypeFor[probe.Options](), reflect.TypeFor[report.Paths](),
	}
	for _, options := range all {
		for _, k := range keysOf(options) {
			if !hasKey(keys, k.name) {
				keys = append(keys, k)
			}
		}
	}
	return keys
}

// apiKeys are those under apis.NAME.
func apiKeys() []key { return keysOf(reflect.TypeFor[userapi.Description]()) }

func hasKey(keys []key, name string) bool { return slices.Contains(namesOf(keys), name) }

func namesOf(keys []key) []string { return xslices.Map(keys, func(k key) string { return k.name }) }
