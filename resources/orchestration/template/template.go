// Package template reads ROS templates: their syntax, parameters and functions, and the order of their
// resources. It knows no resource type, and imports resources/core only for its errors.
package template

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
)

// ROS's codes for a template that it refuses. One that is malformed is an InvalidParameter.
const (
	InvalidParameter         refusal.Code = "InvalidParameter"
	InvalidTemplateVersion   refusal.Code = "InvalidTemplateVersion"
	InvalidTemplateReference refusal.Code = "InvalidTemplateReference"
	CircularDependency       refusal.Code = "CircularDependency"
	UserParameterMissing     refusal.Code = "UserParameterMissing"
	UnknownUserParameter     refusal.Code = "UnknownUserParameter"
	NotSupported             refusal.Code = "NotSupported"
)

const (
	version = "2015-09-01"

	maxBytes   = 512 << 10
	maxDepth   = 64
	maxEntries = 200 // of parameters, of resources and of outputs
	maxName    = 255
)

// A Template is one whose references all lead somewhere, and not in a circle. Its JSON form, which is how a
// stack stores it, has all but the declarations that [Template.Bind] needs.
type Template struct {
	Description string `json:"description,omitzero"`
	// Resources are in an order in which they can be made.
	Resources []Resource `json:"resources,omitzero"`
	Outputs   []Output   `json:"outputs,omitzero"`
	// Digest is of the whole document, whatever its language, layout and order of keys. Format 1 has none.
	Digest string `json:"digest,omitzero"`

	parameters map[string]declaration
}

// A Resource is an entry of a template's Resources.
type Resource struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Properties is a mapping, whose values may call functions.
	Properties jsontext.Value `json:"properties"`
	// Needs names the resources that it refers to or depends on.
	Needs []string `json:"needs,omitzero"`
}

// An Output is an entry of a template's Outputs.
type Output struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Value       jsontext.Value `json:"value"`
}

// The keys that a template and its entries may have.
var (
	sections = Names{
		Noun:        "section",
		Optional:    []string{"ROSTemplateFormatVersion", "Description", "Metadata", "Parameters", "Resources", "Outputs"},
		Unsupported: []string{"Conditions", "Mappings", "Rules", "Locals", "Transform", "Workspace"},
	}
	parameterKeys = Names{Noun: "key", Required: []string{"Type"}, Optional: []string{
		"Default", "AllowedValues", "AllowedPattern", "MinLength", "MaxLength", "MinValue", "MaxValue", "NoEcho",
		"Label", "Description", "ConstraintDescription", "AssociationProperty", "AssociationPropertyMetadata",
		"Confirm", "Placeholder", "Required", "TextArea",
	}}
	resourceKeys = Names{
		Noun: "key", Required: []string{"Type"}, Optional: []string{"Properties", "DependsOn", "Metadata"},
		Unsupported: []string{"Condition", "Count", "DeletionPolicy"},
	}
	outputKeys = Names{
		Noun: "key", Required: []string{"Value"}, Optional: []string{"Description", "Label"},
		Unsupported: []string{"Condition"},
	}
)

// Parse reads a template in JSON or YAML.
func Parse(text string) (*Template, error) {
	document, err := toJSON(text)
	if err != nil {
		return nil, err
	}
	var top struct {
		Version     Text `json:"ROSTemplateFormatVersion"`
		Description prose
		Parameters  map[string]jsontext.Value
		Resources   map[string]jsontext.Value
		Outputs     map[string]jsontext.Value
	}
	if err := bind("", document, &top); err != nil {
		return nil, err
	}
	if top.Version != version {
		return nil, InvalidTemplateVersion.Errorf("The template's ROSTemplateFormatVersion must be %q, and is %q.",
			version, refusal.Excerpt(string(top.Version)))
	}
	if err := sections.check("", document); err != nil {
		return nil, err
	}
	t := &Template{Description: string(top.Description), Digest: digestOf(document), parameters: map[string]declaration{}}
	if err := eachEntry("Parameters", top.Parameters, t.addParameter); err != nil {
		return nil, err
	}
	if err := eachEntry("Resources", top.Resources, t.addResource); err != nil {
		return nil, err
	}
	if err := eachEntry("Outputs", top.Outputs, t.addOutput); err != nil {
		return nil, err
	}
	if err := t.link(); err != nil {
		return nil, err
	}
	return t, t.order()
}

func digestOf(document jsontext.Value) string {
	document = document.Clone()
	_ = document.Format(jsontext.ReorderRawObjects(true)) // it is valid JSON
	return fmt.Sprintf("%x", sha256.Sum256(document))
}

// Same reports whether two templates say the same. Without a Digest, only what a stack stores can be compared.
func (t *Template) Same(other *Template) bool {
	if t.Digest != "" && other.Digest != "" {
		return t.Digest == other.Digest
	}
	stored := func(t Template) string {
		t.Digest = ""
		document, _ := json.Marshal(t) // its values are valid JSON
		return digestOf(document)
	}
	return stored(*t) == stored(*other)
}

// eachEntry goes through a section by name, so that of several mistakes it is always the same that is reported.
func eachEntry[V any](section string, entries map[string]V, visit func(path, name string, entry V) error) error {
	if len(entries) > maxEntries {
		return Malformed(section, "there are %d, and the limit is %d", len(entries), maxEntries)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if name == "" || utf8.RuneCountInString(name) > maxName {
			return Malformed(section, "the name %q must have 1 to %d characters", refusal.Excerpt(name), maxName)
		}
		if err := visit(section+"."+name, name, entries[name]); err != nil {
			return err
		}
	}
	return nil
}

func (t *Template) addResource(path, name string, entry jsontext.Value) error {
	_, taken := t.parameters[name]
	if taken || slices.Contains(pseudoParameters(), name) {
		return Malformed(path, "a parameter has the same name, so a Ref could mean either")
	}
	var r struct {
		Type       string
		Properties jsontext.Value
		DependsOn  oneOrMore
	}
	if err := DecodeChecked(path, entry, resourceKeys, &r); err != nil {
		return err
	}
	if isNull(r.Properties) {
		r.Properties = jsontext.Value("{}")
	}
	t.Resources = append(t.Resources, Resource{Name: name, Type: r.Type, Properties: r.Properties, Needs: r.DependsOn})
	return nil
}

func (t *Template) addOutput(path, name string, entry jsontext.Value) error {
	var o struct {
		Description prose
		Value       jsontext.Value
	}
	if err := DecodeChecked(path, entry, outputKeys, &o); err != nil {
		return err
	}
	t.Outputs = append(t.Outputs, Output{Name: name, Description: string(o.Description), Value: o.Value})
	return nil
}

// Resource returns the resource of that name, or nil.
func (t *Template) Resource(name string) *Resource {
	i := slices.IndexFunc(t.Resources, func(r Resource) bool { return r.Name == name })
	if i >= 0 {
		return &t.Resources[i]
	}
	return nil
}

// Path says where the resource's properties stand in the template.
func (r *Resource) Path() string { return "Resources." + r.Name + ".Properties" }

// Path says where the output's value stands in the template.
func (o *Output) Path() string { return "Outputs." + o.Name + ".Value" }
