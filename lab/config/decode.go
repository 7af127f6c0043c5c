package config

import (
	"encoding"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v4"

	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/userapi"
)

// This file turns nodes into the values of keys.

// Settings are the values that a mapping gives, by their keys' names.
type settings map[string]reflect.Value

// A decoder reads the file, or the part of it that describes one API.
type decoder struct {
	file *File
	api  string
}

// settings leaves out a key with no value, and one that starts with x-, which may hold anchors.
func (d decoder) settings(n *yaml.Node, what string, keys []key) (settings, error) {
	members, err := membersOf(n, what)
	if err != nil {
		return nil, err
	}
	values := settings{}
	for _, m := range members {
		k := xslices.First(keys, func(k key) bool { return k.name == m.key.Value })
		known := k.name != ""
		switch {
		case strings.HasPrefix(m.key.Value, "x-"):
		case !known && n.Style&yaml.FlowStyle != 0 && isNull(m.value):
			return nil, mistakeAt(m.key, "%.80q is read as a key; inside { }, put quotes around text that has a comma",
				m.key.Value)
		case !known:
			return nil, unknownKey(m.key, what, keys)
		case !isNull(m.value):
			value := reflect.New(k.Type)
			if err := d.value(m.value, k, value.Interface()); err != nil {
				return nil, err
			}
			values[k.name] = value.Elem()
		}
	}
	for _, k := range keys {
		if k.isRequired() && (!values[k.name].IsValid() || values[k.name].IsZero()) {
			return nil, mistakeAt(n, "%s needs the key %s", what, k.name)
		}
	}
	return values, nil
}

func unknownKey(n *yaml.Node, what string, keys []key) error {
	isAPIKey := hasKey(apiKeys(), n.Value)
	isTopKey := hasKey(topKeys(), n.Value)
	switch {
	case n.Value == "allow-remote":
		return mistakeAt(n, "allow-remote is no key, so that no file can send requests to another machine; "+
			"give --allow-remote")
	case n.Value == "list":
		return mistakeAt(n, "list is no key, since a check would then never run; give --list")
	case isAPIKey && what == wholeFile:
		return mistakeAt(n, "%s is about one API, so it stands under apis.NAME", n.Value)
	case isTopKey && what != wholeFile:
		return mistakeAt(n, "%s stands at the top of the file, and not in %s", n.Value, what)
	}
	return mistakeAt(n, "%s", suggest.Unknown("key", n.Value, namesOf(keys)))
}

// fill decodes a mapping into the struct that the pointer leads to.
func (d decoder) fill(n *yaml.Node, what string, pointer any) error {
	target := reflect.ValueOf(pointer).Elem()
	keys := keysOf(target.Type())
	values, err := d.settings(n, what, keys)
	for _, k := range keys {
		if values[k.name].IsValid() {
			target.FieldByIndex(k.Index).Set(values[k.name])
		}
	}
	return err
}

// value decodes a node into what the pointer leads to.
func (d decoder) value(n *yaml.Node, k key, pointer any) (err error) {
	switch target := pointer.(type) {
	case *[]userapi.Description:
		*target, err = d.apis(n)
	case *[]run.Acceptance:
		*target, err = d.acceptances(n)
	case *run.ServiceOptions:
		err = d.fill(n, k.name, target)
	case *[]string:
		*target, err = d.list(n, k)
	default:
		err = d.scalar(n, k, pointer)
	}
	return err
}

func (d decoder) scalar(n *yaml.Node, k key, pointer any) error {
	text, err := d.text(n, k)
	if err != nil {
		return err
	}
	switch target := pointer.(type) {
	case *string:
		*target = text
	case *time.Duration:
		if *target, err = time.ParseDuration(text); err != nil {
			return mistakeAt(n, "%s must be a time with its unit, such as 30s or 2m", k.name)
		}
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(text)); err != nil {
			return mistakeAt(n, "%s: %v", k.name, err)
		}
	case *int:
		if *target, err = strconv.Atoi(text); err != nil {
			return mistakeAt(n, "%s must be a whole number", k.name)
		}
	case *bool:
		if n.Decode(target) != nil {
			return mistakeAt(n, "%s must be true or false", k.name)
		}
	default:
		if n.Decode(pointer) != nil {
			return mistakeAt(n, "%s must be a %s", k.name, k.Type.Kind())
		}
	}
	return nil
}

// text returns a scalar as it is written, so 1.10 stays 1.10.
func (d decoder) text(n *yaml.Node, k key) (string, error) {
	if err := requireScalar(n, k.name); err != nil {
		return "", err
	}
	text := n.Value
	if k.isPath() && text != "" && !filepath.IsAbs(text) {
		text = filepath.Join(filepath.Dir(d.file.path), text)
	}
	d.note(n, k, text)
	return text, nil
}

func (d decoder) note(n *yaml.Node, k key, text string) {
	d.file.origins = append(d.file.origins, origin{line: n.Line, flag: k.flag(), api: d.api, text: text})
}

func requireScalar(n *yaml.Node, name string) error {
	switch {
	case n.Kind == yaml.SequenceNode:
		return mistakeAt(n, "%.80s takes one value, and this is a list", name)
	case n.Kind == yaml.MappingNode:
		return mistakeAt(n, `%.80s takes text, and this is a mapping; put quotes around text that starts with { or has ": "`, name)
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		return mistakeAt(n, "YAML reads the ! in %.80s as a tag; put quotes around the text", name)
	case strings.ContainsRune(n.Value, 0):
		return mistakeAt(n, "%.80s cannot hold the character NUL", name)
	}
	return nil
}

// list takes one value for a list too, and splits it at commas where the flag would.
func (d decoder) list(n *yaml.Node, k key) (list []string, err error) {
	for _, item := range itemsOf(n) {
		if item.Kind == yaml.MappingNode && k.pairSign() != "" {
			pairs, err := d.pairs(item, k)
			if err != nil {
				return nil, err
			}
			list = append(list, pairs...)
			continue
		}
		text, err := d.text(item, k)
		switch {
		case err != nil:
			return nil, err
		case k.pairSign() == "=" && strings.Index(text, "=") < 1:
			return nil, mistakeAt(item, "an item of %s must be NAME=VALUE", k.name)
		case k.name == commandKey && item == n && strings.TrimSpace(text) != "":
			list = child.Shell(text)
		case k.name == commandKey && len(list) > 0:
			list = append(list, text)
		case isNull(item), strings.TrimSpace(text) == "":
			return nil, mistakeAt(item, "%s has an empty value", k.name)
		case item == n && k.Tag.Get("sep") != "none":
			for _, part := range kong.SplitEscaped(text, ',') {
				part = strings.TrimSpace(part)
				d.note(item, k, part)
				list = append(list, part)
			}
		default:
			list = append(list, text)
		}
	}
	return list, nil
}

// pairs reads a mapping of variables or headers.
func (d decoder) pairs(n *yaml.Node, k key) (pairs []string, err error) {
	members, err := membersOf(n, k.name)
	if err != nil {
		return nil, err
	}
	for _, m := range members {
		name := m.key.Value
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return nil, mistakeAt(m.key, "a line of %s must be NAME: VALUE", k.name)
		}
		if err := requireScalar(m.value, k.name+"."+name); err != nil {
			return nil, err
		}
		d.note(m.key, k, name)
		pairs = append(pairs, name+k.pairSign()+m.value.Value)
	}
	return pairs, nil
}

// apiName is what can stand in a variable's name, in a placeholder and before an operation.
var apiName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

func (d decoder) apis(n *yaml.Node) (apis []userapi.Description, err error) {
	members, err := membersOf(n, "apis")
	if err != nil {
		return nil, err
	}
	for _, m := range members {
		api := userapi.Description{Name: m.key.Value}
		isAPIKey := hasKey(apiKeys(), api.Name)
		switch {
		case isAPIKey && m.value.Kind != yaml.MappingNode:
			return nil, mistakeAt(m.key, "give the API a name, and put %s under apis.NAME", api.Name)
		case !apiName.MatchString(api.Name):
			return nil, mistakeAt(m.key, "an API's name is a letter and up to 63 letters, digits, - and _, "+
				"so it cannot be %.80q", api.Name)
		case !isNull(m.value):
			if err := (decoder{d.file, api.Name}).fill(m.value, "apis."+api.Name, &api); err != nil {
				return nil, err
			}
		}
		d.file.origins = append(d.file.origins, origin{line: m.key.Line, api: api.Name})
		apis = append(apis, api)
	}
	return apis, nil
}
