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
	var fields []refusal.FieldError
	explainer := Route{document: d}
	// The error of an allOf does not name the field, so each part is visited by itself.
	for _, part := range schema.Value.AllOf {
		fields = append(fields, explainer.explain("", part.Value.VisitJSON(members, options...))...)
	}
	for _, field := range slices.Sorted(maps.Keys(members)) {
		value := members[field]
		switch text, isText := value.(string); {
		case value == nil, slices.ContainsFunc(fields, func(wrong refusal.FieldError) bool { return strings.HasPrefix(wrong.Field+".", field+".") }):
		case isText && (field == "id" || strings.HasSuffix(field, "_id")) && !resourceID.MatchString(text):
			fields = append(fields, refusal.FieldError{
				Field: field, Message: "must be an id of 1 to 128 letters, digits, dots, hyphens and underscores",
			})
		case d.schemas[name+"Create"] != nil:
			if limits := d.schemas[name+"Create"].Value.Properties[field]; limits != nil {
				fields = append(fields, explainer.explain(field, limits.Value.VisitJSON(value))...)
			}
		}
	}
	return fields
}
