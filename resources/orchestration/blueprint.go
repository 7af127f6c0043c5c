package orchestration

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

// maxExpansion bounds the bytes that a template's references stand for: a few of them can repeat a large
// parameter.
const maxExpansion = 1 << 20

// A Blueprint is a template with values for its parameters.
type Blueprint struct {
	template.Template
	Arguments []template.Argument `json:"arguments"`
}

// ParseTemplate reads a template, and refuses a resource type that the sandbox has no counterpart for.
func ParseTemplate(text string) (*template.Template, error) {
	t, err := template.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, r := range t.Resources {
		if types[r.Type] == nil {
			return nil, template.NotSupported.Errorf("The type %q of the resource %s is not supported. Use one of %s.",
				refusal.Excerpt(r.Type), r.Name, strings.Join(slices.Sorted(maps.Keys(types)), ", "))
		}
	}
	return t, nil
}

// lookup resolves parameters by itself, and resources by the function given.
func (s *Stack) lookup(resource func(template.Reference) (string, error)) template.Lookup {
	pseudo := map[string]string{template.StackName: s.Name, template.StackID: s.ID, template.Region: s.Region}
	return func(r template.Reference) (jsontext.Value, error) {
		if i := slices.IndexFunc(s.Blueprint.Arguments, func(a template.Argument) bool { return a.Name == r.Name }); i >= 0 {
			return s.Blueprint.Arguments[i].Value, nil
		}
		if r.Name == template.NoValue {
			return jsontext.Value("null"), nil
		}
		text, ok := pseudo[r.Name]
		if !ok {
			var err error
			if text, err = resource(r); err != nil {
				return nil, err
			}
		}
		return json.Marshal(text)
	}
}

// evaluate is for a value whose resources have all been made.
func (s *Stack) evaluate(path string, value jsontext.Value) (jsontext.Value, error) {
	return template.Evaluate(path, value, s.lookup(func(r template.Reference) (string, error) {
		if r.Attribute != "" {
			return s.wanted(r.Name).Attributes[r.Attribute], nil
		}
		return s.wanted(r.Name).PhysicalID, nil
	}))
}

// rehearse evaluates the blueprint with a stand-in for each resource, so that a mistake which can be seen
// now refuses the call and does not fail the stack later.
func (s *Stack) rehearse() error {
	standIn := s.lookup(func(r template.Reference) (string, error) {
		known := types[s.Blueprint.Resource(r.Name).Type].attributes
		if r.Attribute != "" && !slices.Contains(known, r.Attribute) {
			return "", r.Invalid("for the resource " + r.Name + " " + suggest.Unknown("attribute", r.Attribute, known))
		}
		return uuid.Nil.String(), nil
	})
	expansion := 0
	counting := func(r template.Reference) (jsontext.Value, error) {
		value, err := standIn(r)
		if expansion += len(value); expansion > maxExpansion {
			return nil, template.Malformed(r.Path, "the values of the references so far add up to more than the limit of 1 MiB")
		}
		return value, err
	}
	for _, r := range s.Blueprint.Resources {
		value, err := template.Evaluate(r.Path(), r.Properties, counting)
		if err != nil {
			return err
		}
		if _, err := types[r.Type].read(r.Name, value); err != nil {
			return err
		}
	}
	for _, o := range s.Blueprint.Outputs {
		if _, err := template.Evaluate(o.Path(), o.Value, counting); err != nil {
			return err
		}
	}
	return nil
}
