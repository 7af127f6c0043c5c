package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/onceplane/onceplane/lab/newfields"
)

// AddNewFields is the route's [journal.Operation.AddNewFields].
func (rt *Route) AddNewFields(status int, body []byte) []byte {
	return addNewFields(rt.Responses, status, body, false)
}

// NewFieldsAdder is [Route.AddNewFields] for an operation of a vendor's API, whose document is loaded on first use.
// It adds to closed objects too: our document closes them to say all that the emulator sends, and the vendor does not
// promise that.
func NewFieldsAdder(load func() (*Document, error), operationID string) func(int, []byte) []byte {
	return func(status int, body []byte) []byte {
		document, err := load()
		if err != nil {
			return body
		}
		i := slices.IndexFunc(document.Routes, func(rt *Route) bool { return rt.OperationID == operationID })
		return addNewFields(document.Routes[i].Responses, status, body, true)
	}
}

func addNewFields(responses *openapi3.Responses, status int, body []byte, closedToo bool) []byte {
	response := cmp.Or(responses.Status(status), responses.Default())
	if response == nil || response.Value == nil {
		return body
	}
	root := &outline{closedToo: closedToo}
	for mediaType, content := range response.Value.Content {
		if strings.Contains(mediaType, "json") {
			root.add(content.Schema)
		}
	}
	return newfields.Add(body, root)
}

// An outline is a schema with the parts of its allOf. Our own documents have no anyOf or oneOf. For a user's spec,
// which may have anything, the outline is that of lab/openapi/schema.
type outline struct {
	schemas []*openapi3.Schema
	// closedToo gives a new member to an object whose schema allows none.
	closedToo bool
}

func (o *outline) add(ref *openapi3.SchemaRef) {
	if ref == nil {
		return
	}
	o.schemas = append(o.schemas, ref.Value)
	for _, part := range ref.Value.AllOf {
		o.add(part)
	}
}

func (o *outline) Member(name string) newfields.Outline {
	return o.inner(func(s *openapi3.Schema) *openapi3.SchemaRef {
		return cmp.Or(s.Properties[name], s.AdditionalProperties.Schema)
	})
}

func (o *outline) Item() newfields.Outline {
	return o.inner(func(s *openapi3.Schema) *openapi3.SchemaRef { return s.Items })
}

func (o *outline) inner(pick func(*openapi3.Schema) *openapi3.SchemaRef) *outline {
	inner := &outline{closedToo: o.closedToo}
	for _, s := range o.schemas {
		inner.add(pick(s))
	}
	return inner
}

func (o *outline) TakesNewMember() (hasNamedMembers bool) {
	for _, s := range o.schemas {
		others := s.AdditionalProperties
		isClosed := others.Has != nil && !*others.Has
		if others.Schema != nil || isClosed && !o.closedToo {
			return false
		}
		hasNamedMembers = hasNamedMembers || len(s.Properties) > 0
	}
	return hasNamedMembers
}
