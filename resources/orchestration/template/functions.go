package template

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
)

const (
	ref            = "Ref"
	functionPrefix = "Fn::"
	getAtt         = functionPrefix + "GetAtt"
)

// The parameters that every template has without declaring them.
const (
	StackName = "ALIYUN::StackName"
	StackID   = "ALIYUN::StackId"
	Region    = "ALIYUN::Region"
	NoValue   = "ALIYUN::NoValue"
)

func pseudoParameters() []string { return []string{StackName, StackID, Region, NoValue} }

// A Reference is a call of Ref, or with an Attribute one of Fn::GetAtt.
type Reference struct {
	Name, Attribute string
	// Path says where it stands.
	Path string
}

// Invalid refuses the template for this reference.
func (r Reference) Invalid(why string) error { return errorAt(InvalidTemplateReference, r.Path, why) }

// A Lookup gives a reference's value, which is not evaluated again.
type Lookup func(Reference) (jsontext.Value, error)

// Evaluate replaces each call in the value that stands at path by its result.
func Evaluate(path string, value jsontext.Value, lookup Lookup) (jsontext.Value, error) {
	switch value.Kind() {
	case '[':
		return evaluateList(path, value, lookup)
	case '{':
		return evaluateMapping(path, value, lookup)
	}
	return value, nil
}

func evaluateList(path string, list jsontext.Value, lookup Lookup) (_ jsontext.Value, err error) {
	var items []jsontext.Value
	if err := json.Unmarshal(list, &items); err != nil {
		return nil, err
	}
	for i := range items {
		if items[i], err = Evaluate(below(path, strconv.Itoa(i)), items[i], lookup); err != nil {
			return nil, err
		}
	}
	return json.Marshal(items)
}

func evaluateMapping(path string, mapping jsontext.Value, lookup Lookup) (_ jsontext.Value, err error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(mapping, &members); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if name == ref || strings.HasPrefix(name, functionPrefix) {
			if len(members) > 1 {
				return nil, Malformed(path, "%s must be the only key of its mapping", refusal.Excerpt(name))
			}
			return call(path, name, members[name], lookup)
		}
		if members[name], err = Evaluate(below(path, name), members[name], lookup); err != nil {
			return nil, err
		}
	}
	return json.Marshal(members, json.Deterministic(true))
}

// below stops lengthening a path that is already too long to read.
func below(path, step string) string {
	if len(path) > 2*maxName {
		return path
	}
	return path + "." + refusal.Excerpt(step)
}

func call(path, function string, argument jsontext.Value, lookup Lookup) (jsontext.Value, error) {
	var names oneOrMore
	_ = names.UnmarshalJSON(argument) // a mistake leaves a wrong number of names, or an empty one
	switch function {
	case ref:
		if argument.Kind() != '"' {
			return nil, Malformed(path, "Ref takes the name of a parameter or a resource")
		}
		return lookup(Reference{Name: names[0], Path: path})
	case getAtt:
		if argument.Kind() == '"' {
			names = strings.SplitN(names[0], ".", 2)
		}
		if len(names) != 2 || slices.Contains(names, "") {
			return nil, Malformed(path, "Fn::GetAtt takes a resource and an attribute, as [Vpc, VpcId] or Vpc.VpcId")
		}
		return lookup(Reference{Name: names[0], Attribute: names[1], Path: path})
	}
	return nil, errorAt(NotSupported, path, "the function "+refusal.Excerpt(function)+" is not supported: only Ref and Fn::GetAtt are")
}

// link checks that every reference leads somewhere, and adds those between resources to their Needs.
func (t *Template) link() error {
	var resources []string
	for _, r := range t.Resources {
		resources = append(resources, r.Name)
	}
	parameters := slices.AppendSeq(pseudoParameters(), maps.Keys(t.parameters))
	slices.Sort(parameters)
	var needs []string
	note := func(r Reference) (jsontext.Value, error) {
		switch {
		case slices.Contains(resources, r.Name):
			needs = append(needs, r.Name)
		case r.Attribute != "":
			return nil, r.Invalid(suggest.Unknown("resource", r.Name, resources))
		case !slices.Contains(parameters, r.Name):
			return nil, r.Invalid(suggest.Unknown("parameter or resource", r.Name, slices.Concat(resources, parameters)))
		}
		return jsontext.Value("null"), nil
	}
	for i := range t.Resources {
		r := &t.Resources[i]
		for _, name := range r.Needs {
			if !slices.Contains(resources, name) {
				return Reference{Path: "Resources." + r.Name + ".DependsOn"}.Invalid(suggest.Unknown("resource", name, resources))
			}
		}
		needs = r.Needs
		if _, err := Evaluate(r.Path(), r.Properties, note); err != nil {
			return err
		}
		r.Needs = slices.Compact(slices.Sorted(slices.Values(needs)))
	}
	for _, o := range t.Outputs {
		if _, err := Evaluate(o.Path(), o.Value, note); err != nil {
			return err
		}
	}
	return nil
}
