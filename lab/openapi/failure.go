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

// errorShapes are those that the operation declares, by status. If it has none, its success may have room for errors.
func (op *Operation) errorShapes() (shapes []*Response) {
	for _, status := range slices.Sorted(maps.Keys(op.responses)) {
		r := op.responses[status]
		if status >= "4" && r.isErrorShape() && r.Schema != op.Success.Schema {
			shapes = append(shapes, r)
		}
	}
	if shapes == nil && op.Success.Schema.Member("errors") != nil {
		return []*Response{op.Success}
	}
	return shapes
}

func (s *Spec) findCommonError() {
	counts := map[*schema.Schema]int{}
	for _, op := range s.Operations {
		for _, r := range op.errorShapes() {
			counts[r.Schema]++
			if s.commonError == nil || counts[r.Schema] > counts[s.commonError.Schema] {
				s.commonError = r
			}
		}
	}
}

// InvalidStatus is the status of a request that breaks the spec. The operation may be nil.
func (op *Operation) InvalidStatus() int {
	if op != nil && op.HasStatus(http.StatusUnprocessableEntity) && !op.HasStatus(http.StatusBadRequest) {
		return http.StatusUnprocessableEntity
	}
	return http.StatusBadRequest
}

// Failure returns the body of an error, and its media type. That is empty if the spec has no shape for errors. The
// operation may be nil.
func (s *Spec) Failure(op *Operation, p refusal.Problem) (body []byte, mediaType string) {
	shape := s.commonError
	var example any
	switch {
	case op == nil:
	case op.declared(p.Status).isErrorShape():
		shape = op.declared(p.Status)
		if shape.Status == p.Status {
			example = shape.Example
		}
	case op.errorShapes() != nil:
		shape = op.errorShapes()[0]
	}
	if shape == nil {
		return nil, ""
	}
	worded := schema.Whole{Value: wordError(shape.Schema, "error", p, example, 0)}
	return schema.Encode(schema.Filler{Now: time.Now()}.Fill(shape.Schema, worded, nil)), shape.MediaType
}

// DescribeError fills in an object that tells of an error, such as that of a failed action.
func DescribeError(s *schema.Schema, p refusal.Problem) any { return wordError(s, "error", p, nil, 1) }

// errorHolders are the members of an error that may have more of it inside.
var errorHolders = strings.Fields("error errors details detail fields violations fielderrors invalidparams")

// wordError gives each member what its name asks for. It returns nil where it has nothing to say.
func wordError(s *schema.Schema, name string, p refusal.Problem, example any, depth int) any {
	s = nearestVariant(s, p)
	nests := isOneOf(name, errorHolders) && depth < 5
	switch {
	case s.Is(schema.Array) && nests:
		if name != "errors" && name != "error" && len(p.Errors) == 0 {
			return nil
		}
		return []any{wordError(s.Items(), "error", p, schema.First(example), depth+1)}
	case len(s.Members()) > 0 && nests:
		members := schema.Members{}
		for _, m := range s.Members() {
			value := wordError(m.Schema, naming.Fold(m.Name), p, schema.AsObject(example)[m.Name], depth+1)
			if value != nil {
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
		if s.Words() != nil {
			return nearestWord(s.Words(), p)
		}
		return p.Detail
	case "title":
		return p.Title
	case "status", "statuscode", "httpstatus", "httpstatuscode":
		return schema.Int(p.Status)
	case "code", "errorcode", "id", "name", "type", "category", "errortype":
		words := s.Words()
		switch {
		case schema.Text(example) != "":
			return example
		case words != nil:
			return nearestWord(words, p)
		case s.IsNumeric():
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
