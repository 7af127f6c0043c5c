package openapi

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file words an error in the spec's own shape.

func (r *Response) isErrorShape() bool { return r != nil && IsJSON(r.MediaType) && r.Schema != nil }

// errorShapes are those that the operation declares, by status.
func (op *Operation) errorShapes() (shapes []*Response) {
	for _, status := range slices.Sorted(maps.Keys(op.responses)) {
		if r := op.responses[status]; status >= "4" && r.isErrorShape() && r.Schema != op.Success.Schema {
			shapes = append(shapes, r)
		}
	}
	return shapes
}

func (s *Spec) findCommonError() {
	counts := map[*schema.Schema]int{}
	for _, op := range s.Operations {
		shapes := op.errorShapes()
		if errors := op.Success.Schema.Member("errors"); errors != nil && shapes == nil {
			shapes = []*Response{op.Success}
		}
		for _, r := range shapes {
			if counts[r.Schema]++; s.commonError == nil || counts[r.Schema] > counts[s.commonError.Schema] {
				s.commonError = r
			}
		}
	}
}

// InvalidStatus is the status of a request that breaks the spec. The operation may be nil.
func (op *Operation) InvalidStatus() int {
	if op != nil && op.Lists(http.StatusUnprocessableEntity) && !op.Lists(http.StatusBadRequest) {
		return http.StatusUnprocessableEntity
	}
	return http.StatusBadRequest
}

// Failure returns the body of an error, and its media type. That is empty if the spec has no shape for errors. The operation may be nil.
func (s *Spec) Failure(op *Operation, p refusal.Problem) (body []byte, mediaType string) {
	shape := s.commonError
	var example any
	if op != nil {
		switch declared, others := op.Declared(p.Status), op.errorShapes(); {
		case declared.isErrorShape():
			if shape = declared; declared.Status == p.Status {
				example = declared.Example
			}
		case others != nil:
			shape = others[0]
		case op.Success.Schema.Member("errors") != nil:
			shape = op.Success
		}
	}
	if shape == nil {
		return nil, ""
	}
	filler := schema.Filler{Now: time.Now()}
	return schema.Encode(filler.Fill(shape.Schema, schema.Whole{Value: wordError(shape.Schema, "error", p, example, 0)}, nil)), shape.MediaType
}

// DescribeError fills in an object that tells of an error, such as that of a failed action.
func DescribeError(s *schema.Schema, p refusal.Problem) any { return wordError(s, "error", p, nil, 1) }

// wordError gives each member what its name asks for. It returns nil where it has nothing to say.
func wordError(s *schema.Schema, name string, p refusal.Problem, example any, depth int) any {
	s = nearestVariant(s, p)
	nests := isOneOf(name, []string{"error", "errors", "details", "detail", "fields", "violations", "fielderrors", "invalidparams"})
	switch {
	case s.Is(schema.Array) && nests && depth < 5:
		if name != "errors" && name != "error" && len(p.Errors) == 0 {
			return nil
		}
		examples := append(schema.AsList(example), nil)
		return []any{wordError(s.Items(), "error", p, examples[0], depth+1)}
	case len(s.Members()) > 0 && nests && depth < 5:
		members := schema.Members{}
		for _, m := range s.Members() {
			if value := wordError(m.Schema, schema.Fold(m.Name), p, schema.AsObject(example)[m.Name], depth+1); value != nil {
				members[m.Name] = value
			}
		}
		return members
	case depth == 0 && !s.IsScalar():
		return schema.Members{"message": p.Detail}
	}
	return wordScalar(s, name, p, example)
}

func wordScalar(s *schema.Schema, name string, p refusal.Problem, example any) any {
	switch name {
	case "message", "detail", "description", "errordescription", "errormessage", "msg", "error", "issue", "reason":
		if words := s.Words(); words != nil {
			return nearestWord(words, p)
		}
		return p.Detail
	case "title":
		return p.Title
	case "status", "statuscode", "httpstatus", "httpstatuscode":
		return schema.Int(p.Status)
	case "code", "errorcode", "id", "name", "type", "category", "errortype":
		switch words := s.Words(); {
		case schema.Text(example) != "":
			return example
		case words != nil:
			return nearestWord(words, p)
		case s.Is(schema.Integer), s.Is(schema.Number):
			return schema.Int(p.Status)
		case p.Status == http.StatusTooManyRequests: // few APIs call it by its title, and some SDKs retry by the code
			return errorWords[p.Status][0]
		}
		return strings.Join(naming.Words(p.Title), "_")
	case "field", "param", "parameter", "pointer", "property":
		if len(p.Errors) > 0 {
			return p.Errors[0].Field
		}
	case "retryable":
		return p.Retryable
	case "requestid", "debugid", "traceid":
		return cmp.Or(p.RequestID, strconv.Itoa(p.Status))
	case "success", "ok":
		return false
	}
	return nil
}
