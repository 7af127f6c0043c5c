package spec

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
)

// resourceID can stand in a path as it is.
var resourceID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$`)

// CheckResource holds a stored resource against the schema that is named after its type, as FloatingIp is after
// floating_ip. The fields that FloatingIpCreate has must pass that too, since only a request's schema has their limits.
// It passes a resource of a type that the document lacks.
func (d *Document) CheckResource(resourceType string, document []byte) []refusal.FieldError {
	words := strings.Split(resourceType, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	name := strings.Join(words, "")
	schema := d.schemas[name]
	if schema == nil {
		return nil
	}
	var members map[string]any // as the validator takes them
	if err := json.Unmarshal(document, &members); err != nil {
		return []refusal.FieldError{{Message: err.Error()}}
	}
	options := allErrorsIfSmall(document)
	var fields refusal.Fields
	explainer := Route{document: d}
	// The error of an allOf does not name the field, so each part is visited by itself.
	for _, part := range schema.Value.AllOf {
		fields = append(fields, explainer.explain("", part.Value.VisitJSON(members, options...))...)
	}
	create := d.schemas[name+"Create"]
	for _, field := range slices.Sorted(maps.Keys(members)) {
		value := members[field]
		text, isText := value.(string)
		isID := isText && (field == "id" || strings.HasSuffix(field, "_id"))
		isAbout := func(wrong refusal.FieldError) bool { return strings.HasPrefix(wrong.Field+".", field+".") }
		switch {
		case value == nil, slices.ContainsFunc(fields, isAbout):
		case isID && !resourceID.MatchString(text):
			fields.Add(field, "must be an id of 1 to 128 letters, digits, dots, hyphens and underscores")
		case create != nil && create.Value.Properties[field] != nil:
			fields = append(fields, explainer.explain(field, create.Value.Properties[field].Value.VisitJSON(value))...)
		}
	}
	return fields
}
