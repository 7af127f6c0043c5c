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
