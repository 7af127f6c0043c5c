package template

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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
	AccountID = "ALIYUN::AccountId"
	TenantID  = "ALIYUN::TenantId"
	NoValue   = "ALIYUN::NoValue"
)

func pseudoParameters() []string {
	return []string{StackName, StackID, Region, AccountID, TenantID, NoValue}
}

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

// referenceOf reads a call of Ref or Fn::GetAtt.
func referenceOf(path, function string, argument jsontext.Value) (Reference, error) {
	var names oneOrMore
	_ = names.UnmarshalJSON(argument) // a mistake leaves a wrong number of names, or an empty one
	if function == ref {
		if argument.Kind() != '"' {
			return Reference{}, Malformed(path, "Ref takes the name of a parameter or a resource")
		}
		return Reference{Name: names[0], Path: path}, nil
	}
	if argument.Kind() == '"' {
		names = strings.SplitN(names[0], ".", 2)
	}
	if len(names) != 2 || slices.Contains(names, "") {
		return Reference{}, Malformed(path, "Fn::GetAtt takes a resource and an attribute, as [Vpc, VpcId] or Vpc.VpcId")
	}
	return Reference{Name: names[0], Attribute: names[1], Path: path}, nil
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
		return jsontext.Value(null), nil
	}
	linker := &Evaluator{Lookup: note, linking: true}
	for i := range t.Resources {
		r := &t.Resources[i]
		for _, name := range r.Needs {
			if !slices.Contains(resources, name) {
				dependsOn := Reference{Path: "Resources." + r.Name + ".DependsOn"}
				return dependsOn.Invalid(suggest.Unknown("resource", name, resources))
			}
		}
		needs = r.Needs
		if _, err := linker.Evaluate(r.Path(), r.Properties); err != nil {
			return err
		}
		r.Needs = slices.Compact(slices.Sorted(slices.Values(needs)))
	}
	for _, o := range t.Outputs {
		if _, err := linker.Evaluate(o.Path(), o.Value); err != nil {
			return err
		}
	}
	return nil
}

// order sorts the resources so that each follows those that it needs.
func (t *Template) order() error {
	var (
		sorted []Resource
		placed = map[string]bool{}
		visit  func(trail []string, name string) error
	)
	visit = func(trail []string, name string) error {
		if placed[name] {
			return nil
		}
		i := slices.Index(trail, name)
		if i >= 0 {
			return CircularDependency.Errorf("These resources need each other in a circle: %s -> %s.",
				strings.Join(trail[i:], " -> "), name)
		}
		r := t.Resource(name)
		for _, need := range r.Needs {
			if err := visit(append(trail, name), need); err != nil {
				return err
			}
		}
		placed[name] = true
		sorted = append(sorted, *r)
		return nil
	}
	for _, r := range t.Resources {
		if err := visit(nil, r.Name); err != nil {
			return err
		}
	}
	t.Resources = sorted
	return nil
}
