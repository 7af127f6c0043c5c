package openapi

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/newfields"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file holds a response against the spec.

// HeadFlaws says how a response's status and header differ from the spec. An error that the spec does not list is
// no flaw, since OpenAPI does not ask for all of them.
func (op *Operation) HeadFlaws(status int, header http.Header) (flaws []string) {
	declared := op.declared(status)
	if declared == nil {
		if status/100 == 2 && op.declared(op.Success.Status) != nil {
			return []string{fmt.Sprintf("The status %d is not in the spec, which has %d.", status, op.Success.Status)}
		}
		return nil
	}
	for _, h := range declared.Headers {
		if h.Required && h.Name != "Content-Type" && header[h.Name] == nil {
			flaws = append(flaws, fmt.Sprintf("The %d lacks the header %s.", status, h.Name))
		}
	}
	sent := mediaTypeOf(header.Get("Content-Type"))
	if sent != "" && status != http.StatusNoContent && !declared.allows(sent) {
		flaws = append(flaws, fmt.Sprintf("The %d is %.100s, and the spec has %s.", status, sent, declared.MediaType))
	}
	return flaws
}

// allows lets one kind of JSON pass for another.
func (r *Response) allows(sent string) bool {
	return len(r.mediaTypes) == 0 || slices.ContainsFunc(r.mediaTypes, func(declared string) bool {
		return declared == sent || isInRange(sent, declared) || IsJSON(declared) && IsJSON(sent)
	})
}

var listIndex = regexp.MustCompile(`(^|\.)\d+\b`)

// BodyFlaw says how a whole body differs from the spec's schema. It is empty if it fits, or is not meant as JSON.
func (op *Operation) BodyFlaw(status int, header http.Header, body []byte) string {
	s := op.jsonSchema(status)
	hasNoBody := status == http.StatusNoContent || status == http.StatusNotModified
	if s == nil || hasNoBody || !IsJSON(mediaTypeOf(header.Get("Content-Type"))) {
		return ""
	}
	value, err := schema.Decode(body)
	if err != nil {
		return fmt.Sprintf("The body of the %d is not valid JSON.", status)
	}
	flaw := s.Check(value, schema.Response)
	if flaw == nil || flaw.Message == schema.TooCostly {
		return ""
	}
	field := listIndex.ReplaceAllString(flaw.Field, "${1}*") // the same flaw in any item is one
	return fmt.Sprintf("In the %d, %s: %s.", status, strings.TrimSuffix("body."+field, "."), flaw.Message)
}

// jsonSchema is nil unless the spec describes a JSON body for the status.
func (op *Operation) jsonSchema(status int) *schema.Schema {
	declared := op.declared(status)
	if declared != nil && IsJSON(declared.MediaType) && !declared.isBinary() {
		return declared.Schema
	}
	return nil
}

// addNewFields is what the fault new_fields does to a response.
func (op *Operation) addNewFields(status int, body []byte) []byte {
	s := op.jsonSchema(status)
	if s == nil {
		return body
	}
	return newfields.Add(body, s.Outline())
}
