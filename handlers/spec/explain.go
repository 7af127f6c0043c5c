package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/onceplane/onceplane/internal/refusal"
)

// maxFields bounds the errors of one response.
const maxFields = 100

// explain turns the validator's errors into one for each field. The root is a parameter's name, or empty
// for the body.
func (rt *Route) explain(root string, err error) (fields []refusal.FieldError) {
	if err == nil {
		return nil
	}
	if many, ok := err.(openapi3.MultiError); ok { //nolint:errorlint // its As would pick one of them
		for _, one := range many[:min(len(many), maxFields)] {
			fields = append(fields, rt.explain(root, one)...)
		}
		return fields
	}
	wrong, ok := errors.AsType[*openapi3.SchemaError](err)
	if !ok {
		return []refusal.FieldError{{Field: cmp.Or(root, "body"), Message: err.Error()}}
	}
	path := wrong.JSONPointer()
	message := wrong.Reason
	switch wrong.SchemaField {
	case "required":
		message = "is required"
	case "nullable":
		message = "cannot be null"
	case "maximum":
		// The validator would write a large bound with an exponent.
		message = "number must be at most " + strconv.FormatFloat(*wrong.Schema.Max, 'f', -1, 64)
	case "properties":
		// The validator names an unknown member only in its sentence.
		name, _ := strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(wrong.Reason, "property "), " is unsupported"))
		message = rt.whyUnknown(wrong.Schema, name, len(path) == 0)
		path = append(path, name)
	}
	return []refusal.FieldError{{Field: refusal.Excerpt(cmp.Or(root, strings.Join(path, "."), "body")), Message: message}}
}

// explainParameter is explain for a query parameter, which may also be absent or not of its type.
func (rt *Route) explainParameter(param *openapi3.Parameter, err error) []refusal.FieldError {
	_, breaksSchema := errors.AsType[*openapi3.SchemaError](err)
	if err == nil || breaksSchema {
		return rt.explain(param.Name, err)
	}
	if errors.Is(err, openapi3filter.ErrInvalidRequired) {
		return []refusal.FieldError{{Field: param.Name, Message: "is required"}}
	}
	schema := param.Schema.Value
	if schema.Items != nil {
		schema = schema.Items.Value
	}
	return rt.explain(param.Name, schema.VisitJSON("")) // as text, it fails in the schema's own words
}

// whyUnknown tells a field that a PATCH cannot change from one that does not exist. A patch's schema may
// have x-changed-by, which gives for a field the operation that does change it.
func (rt *Route) whyUnknown(schema *openapi3.Schema, name string, topLevel bool) string {
	var changedBy map[string]string
	if _, err := decodeExtension(schema.Extensions, "x-changed-by", &changedBy); err == nil {
		for _, other := range rt.document.Routes {
			if other.OperationID == changedBy[name] {
				return fmt.Sprintf("cannot be patched; use %s (%s %s)", other.OperationID, other.Method, other.Pattern)
			}
		}
	}
	if topLevel && rt.Method == http.MethodPatch && rt.returns(name) {
		return "is immutable"
	}
	if len(schema.Properties) == 0 {
		return "is not a known field; this operation takes none"
	}
	return "is not a known field; the fields are " + strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
}

func (rt *Route) returns(field string) bool {
	response := rt.Responses.Status(http.StatusOK)
	if response == nil || response.Value.Content["application/json"] == nil {
		return false
	}
	schema := response.Value.Content["application/json"].Schema
	return slices.ContainsFunc(append(openapi3.SchemaRefs{schema}, schema.Value.AllOf...),
		func(part *openapi3.SchemaRef) bool { return part.Value.Properties[field] != nil })
}
