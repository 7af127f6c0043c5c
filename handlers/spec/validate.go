package spec

import (
	"bytes"
	"cmp"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
)

const maxDepth = 64

// allErrorsIfSmall has the validator stop at the first error of a large document. kin-openapi has no limit on how
// many it collects, and those of one body can take hundreds of megabytes.
func allErrorsIfSmall(document []byte) []openapi3.SchemaValidationOption {
	const manyValues = 2000
	if bytes.Count(document, []byte(",")) >= manyValues {
		return nil
	}
	return []openapi3.SchemaValidationOption{openapi3.MultiErrors()}
}

// Validate holds a request's query and JSON body against the route, and reports every wrong field at once.
// It returns the body in canonical form, which the generated binder reads as the validator did: 10.0 is 10,
// and an optional body that was left out is {}. Headers are not its business, and it fills in no defaults.
// Bounds are compared as float64, so give an integer a maximum below 2^63: format int64 alone lets 2^63 pass.
func (rt *Route) Validate(r *http.Request, body []byte) ([]byte, error) {
	fields, err := rt.checkQuery(r)
	if err != nil {
		return nil, err
	}
	if rt.RequestBody == nil {
		return nil, refusal.Invalid(fields...)
	}
	schema, body, err := rt.schemaFor(r.Header.Get("Content-Type"), body)
	if err != nil {
		return nil, err
	}
	canonical, value, err := parse(body)
	if err != nil {
		return nil, err
	}
	options := append(allErrorsIfSmall(body), openapi3.VisitAsRequest())
	fields = append(fields, rt.explain("", schema.VisitJSON(value, options...))...)
	return canonical, refusal.Invalid(fields[:min(len(fields), maxFields)]...)
}

func (rt *Route) checkQuery(r *http.Request) (fields refusal.Fields, err error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refusal.BadRequest.Errorf("The query is malformed: %v.", err)
	}
	for _, ref := range rt.Parameters {
		param := ref.Value
		given := len(query[param.Name])
		switch {
		case param.In != openapi3.ParameterInQuery, given == 0 && !param.Required:
		case given > 1 && !param.Schema.Value.Type.Is(openapi3.TypeArray): // the validator would look at the first alone
			fields.Add(param.Name, "may be given only once")
		default:
			input := &openapi3filter.RequestValidationInput{
				Request: r, QueryParams: query, Options: &openapi3filter.Options{SkipSettingDefaults: true},
			}
			invalid := openapi3filter.ValidateParameter(r.Context(), input, param)
			fields = append(fields, rt.explainParameter(param, invalid)...)
		}
	}
	return fields, nil
}

func (rt *Route) schemaFor(contentType string, body []byte) (*openapi3.Schema, []byte, error) {
	accepted := rt.RequestBody.Value
	if len(bytes.TrimSpace(body)) == 0 {
		if accepted.Required {
			return nil, nil, refusal.BadRequest.Errorf("The body is empty. Send a JSON object.")
		}
		contentType = "application/json"
		body = []byte("{}")
	}
	// A malformed parameter still leaves the media type, and JSON has no parameter that matters.
	mediaType, _, _ := mime.ParseMediaType(contentType)
	content := accepted.Content[mediaType]
	if content == nil {
		return nil, nil, refusal.UnsupportedMediaType.Errorf(
			`The body's Content-Type is %q. Send JSON, with the header "Content-Type: application/json".`,
			refusal.Excerpt(contentType))
	}
	return content.Schema.Value, body, nil
}

// parse refuses repeated members and text that is not UTF-8. The value is of no known shape yet.
func parse(body []byte) (canonical jsontext.Value, value any, err error) {
	if tooDeep(body) {
		return nil, nil, refusal.BadRequest.Errorf(
			"The body's JSON is nested more deeply than the limit of %d levels.", maxDepth)
	}
	if err = json.Unmarshal(body, &value); err == nil {
		canonical = bytes.Clone(body)
		err = canonical.Canonicalize(jsontext.CanonicalizeRawInts(false))
	}
	if err == nil {
		return canonical, value, nil
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, strconv.ErrRange) {
		return nil, nil, refusal.BadRequest.Errorf("The number at %s is out of range.",
			refusal.Excerpt(cmp.Or(string(semantic.JSONPointer), "/")))
	}
	where := ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		before := body[:min(int(syntax.ByteOffset), len(body))]
		where = " on line " + strconv.Itoa(1+bytes.Count(before, []byte("\n")))
		err = syntax.Err
		if syntax.JSONPointer != "" {
			where += ", at " + refusal.Excerpt(string(syntax.JSONPointer))
		}
	}
	return nil, nil, refusal.BadRequest.Errorf(
		"The body is not valid JSON%s: %s. JSON is UTF-8, not UTF-16, and has no comments or trailing commas.",
		where, refusal.Excerpt(err.Error()))
}

func tooDeep(body []byte) bool {
	if bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) <= maxDepth {
		return false
	}
	tokens := jsontext.NewDecoder(bytes.NewReader(body))
	for tokens.StackDepth() <= maxDepth {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
