package mock_test

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A validator holds responses against a spec. It uses another library than the mock does, and none of the mock's
// reading of schemas.
type validator struct {
	document any
	compiler *jsonschema.Compiler
}

const documentURL = "file:///spec.json"

func newValidator(t *testing.T, spec *openapi.Spec) *validator {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(spec.JSON()))
	require.NoError(t, err)
	v := &validator{document, jsonschema.NewCompiler()}
	v.translate(document, false)
	require.NoError(t, v.compiler.AddResource(documentURL, document))
	return v
}

// translate turns OpenAPI's dialects into JSON Schema, and drops the keywords that are broken.
func (v *validator) translate(value any, names bool) {
	for _, item := range schema.AsList(value) {
		v.translate(item, false)
	}
	s := schema.AsObject(value)
	for name, member := range s {
		if _, isText := member.(string); !names && (name == "example" || name == "examples" || name == "description" && !isText) {
			delete(s, name)
		} else {
			v.translate(member, !names && name == "properties")
		}
	}
	if names || s == nil {
		return
	}
	if ref, ok := s["$ref"].(string); ok && v.at(ref) == nil {
		delete(s, "$ref")
	}
	if ref := schema.Text(schema.AsObject(s["properties"])["$ref"]); ref != "" {
		s["properties"] = v.at(ref)
	}
	if required := schema.AsList(s["required"]); required != nil {
		s["required"] = slices.Compact(slices.SortedFunc(slices.Values(required), func(a, b any) int { return strings.Compare(schema.Text(a), schema.Text(b)) }))
	}
	if pattern, ok := s["pattern"].(string); ok {
		if _, err := regexp.Compile(pattern); err != nil {
			delete(s, "pattern")
		}
	}
	for _, name := range []string{"exclusiveMinimum", "exclusiveMaximum", "required", "$recursiveAnchor"} {
		if _, isFlag := s[name].(bool); isFlag {
			delete(s, name)
		}
	}
	if delete(s, "$recursiveRef"); s["type"] == "file" {
		delete(s, "type")
	}
	if s["nullable"] == true || s["x-nullable"] == true {
		rest := schema.Members{}
		for name, member := range s {
			if name != "properties" && name != "additionalProperties" && name != "items" { // which a reference may point into, and which null passes anyway
				rest[name] = member
				delete(s, name)
			}
		}
		s["anyOf"] = []any{schema.Members{"type": "null"}, rest}
	}
}

func (v *validator) at(ref string) any {
	value := v.document
	for _, step := range strings.Split(ref, "/")[1:] {
		step, _ = url.PathUnescape(step)
		if i, err := strconv.Atoi(step); err == nil && i < len(schema.AsList(value)) {
			value = schema.AsList(value)[i]
		} else {
			value = schema.AsObject(value)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	return value
}

// follow goes down from a reference, through any references on the way. It returns "" if there is no such member.
func (v *validator) follow(ref string, steps ...string) string {
	for _, step := range steps {
		for schema.AsObject(v.at(ref))["$ref"] != nil {
			ref = schema.Text(schema.AsObject(v.at(ref))["$ref"])
		}
		if ref += "/" + url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(step)); v.at(ref) == nil {
			return ""
		}
	}
	return ref
}

// check returns nil for a response whose status has no schema for its media type.
func (v *validator) check(op *openapi.Operation, r reply) error {
	for _, status := range []string{strconv.Itoa(r.status), strconv.Itoa(r.status/100) + "XX", "default"} {
		response := v.follow("#", "paths", op.Path, strings.ToLower(op.Method), "responses", status)
		if response == "" {
			continue
		}
		ref := v.follow(response, "content", r.header.Get("Content-Type"), "schema") + v.follow(response, "schema")
		if ref == "" || !openapi.IsJSON(r.header.Get("Content-Type")) {
			return nil
		}
		compiled, err := v.compiler.Compile(documentURL + ref)
		if err != nil {
			return fmt.Errorf("the schema does not compile: %w", err)
		}
		return compiled.Validate(r.body)
	}
	return nil
}
