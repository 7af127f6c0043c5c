package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file reads the operations, from Swagger 2.0 and OpenAPI 3 alike.

var methods = strings.Fields("GET PUT POST DELETE PATCH HEAD OPTIONS TRACE QUERY")

// The limits of a spec. References let a small file pass them.
const (
	maxOperations = 20_000
	maxParts      = 500_000 // the parameters, bodies, responses and headers of all operations
	// An operation past one of these is left out.
	maxOwnParts = 1000
	maxPath     = 500
)

var errTooManyOperations = errors.New(
	"the spec is over the limit of 20,000 operations, with 500,000 parameters and responses in all")

// operationNodes yields each operation of the document, after the path that it is under.
func (s *Spec) operationNodes(yield func(item, n *source.Node) bool) {
	for _, item := range slices.Concat(s.document.Get("paths").Members(), s.document.Get("x-ms-paths").Members()) {
		usual := xslices.Where(item.Members(), func(n *source.Node) bool {
			return slices.Contains(methods, strings.ToUpper(n.Name))
		})
		for _, n := range append(usual, item.Get("additionalOperations").Members()...) {
			if n.Is(source.Object) && !strings.HasPrefix(item.Name, "x-") && !yield(item, n) {
				return
			}
		}
	}
}

// countParts stops once it is past maxOwnParts.
func countParts(item, n *source.Node) int {
	parts := len(item.Get("parameters").Items()) + len(n.Get("parameters").Items())
	parts += len(n.Get("requestBody", "content").Members())
	for _, response := range n.Get("responses").Members() {
		parts += 1 + len(response.Get("headers").Members())
		if parts > maxOwnParts {
			break
		}
	}
	return parts
}

func (s *Spec) readOperations() error {
	shared, hasBase := serverPath(s.document.Get("servers"))
	if s.document.Swagger {
		shared = cleanBase(s.document.Get("basePath").Text())
		hasBase = true
	}
	s.BasePath = shared
	taken := map[string]bool{}
	var operations, allParts int
	for item, n := range s.operationNodes {
		parts := countParts(item, n)
		operations++
		allParts += parts
		if operations > maxOperations || allParts > maxParts {
			return errTooManyOperations
		}
		if parts > maxOwnParts || len(item.Name) > maxPath {
			s.warn("%s %.100s is left out: the limits are a path of %d bytes, and %d parameters and responses",
				strings.ToUpper(n.Name), item.Name, maxPath, maxOwnParts)
			continue
		}
		base, hasOwn := serverPath(cmp.Or(n.Get("servers"), item.Get("servers")))
		if !hasOwn {
			base = shared
		} else if !hasBase {
			s.BasePath = base
			hasBase = true
		}
		s.add(s.readOperation(item, n, base), taken)
	}
	return nil
}

// add gives the operation a name that is not taken.
func (s *Spec) add(op *Operation, taken map[string]bool) {
	if taken[op.Name] {
		s.warn("two operations are called %.80q; %s %.200s goes by its path", op.Name, op.Method, op.Path)
		op.Name = op.Method + " " + op.Path
	}
	if !taken[op.Name] {
		taken[op.Name] = true
		s.Operations = append(s.Operations, op)
	}
	s.methods = xslices.AddNew(s.methods, op.Method)
}

func (s *Spec) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// successes are the statuses that may stand for success, the likeliest first.
var successes = strings.Fields("200 201 202 2XX 204 203 205 206 207 302 303 301 307 DEFAULT")

func (s *Spec) readOperation(item, n *source.Node, base string) *Operation {
	op := &Operation{
		Method: strings.ToUpper(n.Name), Path: item.Name, Deprecated: n.Get("deprecated").True(),
		route: newRoute(base, item.Name), node: n, responses: map[string]*Response{},
	}
	op.Name = cmp.Or(strings.TrimSpace(n.Get("operationId").Text()), op.Method+" "+op.Path)
	parameters := slices.Concat(n.Get("parameters").Items(), item.Get("parameters").Items())
	s.readInputs(op, parameters)
	op.spellOutSpan(parameters)
	for _, response := range n.Get("responses").Members() {
		op.responses[strings.ToUpper(response.Name)] = s.readResponse(n, response)
	}
	op.IfMatch = op.Parameter(infer.InHeader, "If-Match")
	op.Success = cmp.Or(op.firstResponse(successes...), &Response{})
	if op.Success.Status == 0 {
		op.Success = new(*op.Success)
		op.Success.Status = http.StatusOK
	}
	return op
}

// readInputs reads the parameters and the bodies. Of two parameters with one name, the first counts.
func (s *Spec) readInputs(op *Operation, parameters []*source.Node) {
	var form []*source.Node
	for _, p := range parameters {
		name := p.Get("name").Text()
		in := p.Get("in").Text()
		switch {
		case in == "body" && op.Bodies == nil:
			op.BodyRequired = p.Get("required").True()
			for _, mediaType := range s.swaggerTypes(op.node, "consumes") {
				op.Bodies = append(op.Bodies, Body{MediaType: mediaType, Schema: s.schemas.Read(p.Get("schema"))})
			}
		case in == "formData":
			form = append(form, p)
		case in == inQueryString && p.Get("content", formType) != nil:
			op.Parameters = append(op.Parameters, s.readFormQuery(name, p.Get("content", formType))...)
		case name != "" && in != "body" && op.Parameter(in, name) == nil:
			op.Parameters = append(op.Parameters, s.readParameter(p, name, in))
		}
	}
	if form != nil {
		body := Body{MediaType: formType, Schema: s.schemas.Read(source.ObjectSchema(form))}
		for _, p := range form {
			body.fields = append(body.fields, s.readParameter(p, p.Get("name").Text(), inForm))
		}
		op.Bodies = []Body{body, body}
		op.Bodies[1].MediaType = multipartType
	}
	for _, content := range op.node.Get("requestBody", "content").Members() {
		op.BodyRequired = op.node.Get("requestBody", "required").True()
		op.Bodies = append(op.Bodies, s.readContent(content))
	}
}

func (s *Spec) readContent(n *source.Node) Body {
	b := Body{MediaType: mediaTypeOf(n.Name), Schema: s.schemas.Read(n.Get("schema")), Example: exampleOf(n)}
	if b.MediaType == formType || b.MediaType == multipartType {
		b.encoding = n.Get("encoding")
		b.fields = fieldsOf(b.Schema, b.encoding)
	}
	return b
}

// readFormQuery reads a whole query that is described as a form, as the parameters that are its fields.
func (s *Spec) readFormQuery(name string, content *source.Node) []*Parameter {
	form := s.readContent(content)
	if len(form.fields) == 0 {
		return []*Parameter{{Name: name, In: infer.InQuery, Schema: form.Schema, style: readStyle(nil, infer.InQuery)}}
	}
	for _, p := range form.fields {
		p.In = infer.InQuery
		p.Required = form.Schema.Variants == nil && form.Schema.Member(p.Name).Required
	}
	return form.fields
}

func (s *Spec) swaggerTypes(op *source.Node, name string) (types []string) {
	for _, n := range cmp.Or(op.Get(name), s.document.Get(name)).Items() {
		types = append(types, mediaTypeOf(n.Text()))
	}
	if types == nil {
		return []string{jsonType}
	}
	return types
}

func (s *Spec) readParameter(n *source.Node, name, in string) *Parameter {
	described := n.Get("schema")
	contents := n.Get("content").Members()
	if len(contents) > 0 {
		described = contents[0].Get("schema")
	} else if s.document.Swagger {
		described = n
	}
	style := readStyle(n, in)
	style.isJSON = len(contents) > 0 && IsJSON(mediaTypeOf(contents[0].Name))
	if s.document.Swagger {
		style.explodes = n.Get("collectionFormat").Text() == "multi"
	}
	return &Parameter{
		Name: name, In: in, Required: n.Get("required").True(), Deprecated: n.Get("deprecated").True(),
		Schema: s.schemas.Read(described), Example: exampleOf(n), style: style,
	}
}

func (s *Spec) readResponse(op, n *source.Node) *Response {
	r := &Response{}
	r.Status, _ = strconv.Atoi(n.Name) // 0 for a range
	for _, header := range n.Get("headers").Members() {
		r.Headers = append(r.Headers, s.readParameter(header, http.CanonicalHeaderKey(header.Name), infer.InHeader))
	}
	contents := n.Get("content").Members()
	for _, content := range contents {
		r.mediaTypes = append(r.mediaTypes, mediaTypeOf(content.Name))
	}
	if len(contents) > 0 {
		r.Body = s.readContent(contents[preferJSON(r.mediaTypes)])
	} else if n.Get("schema") != nil {
		r.mediaTypes = s.swaggerTypes(op, "produces")
		r.MediaType = r.mediaTypes[preferJSON(r.mediaTypes)]
		r.Schema = s.schemas.Read(n.Get("schema"))
		r.Example = n.Get("examples", r.MediaType).Value()
	}
	r.bodies = s.readAlternatives(r, n)
	if strings.Contains(r.MediaType, "*") {
		r.MediaType = jsonType
		if r.isBinary() {
			r.MediaType = binaryType
		}
	}
	text, isText := r.Example.(string)
	if isText && IsJSON(r.MediaType) && !r.Schema.Is(schema.String) {
		r.Example, _ = schema.Decode([]byte(text)) // nil if it is not JSON after all
	}
	return r
}

func preferJSON(mediaTypes []string) int { return max(0, slices.IndexFunc(mediaTypes, IsJSON)) }

func exampleOf(n *source.Node) any {
	examples := n.Get("examples").Members()
	if len(examples) > 0 {
		return cmp.Or(examples[0].Get("dataValue"), examples[0].Get("value"), examples[0].Get("serializedValue")).Value()
	}
	return cmp.Or(n.Get("example"), n.Get("x-example")).Value()
}
