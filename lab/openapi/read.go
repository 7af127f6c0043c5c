package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file reads the operations, from Swagger 2.0 and OpenAPI 3 alike.

var methods = []string{"get", "put", "post", "delete", "patch", "head", "options"}

// The limits of a spec. References let a small file pass them.
const (
	mostOperations = 20_000
	mostParts      = 500_000 // the parameters, bodies, responses and headers of all operations
	// An operation past one of these is left out.
	mostOwnParts = 1000
	longestPath  = 500
)

// partsOf counts what is read of an operation.
func partsOf(item, n *source.Node) int {
	parts := len(item.Get("parameters").Items()) + len(n.Get("parameters").Items()) + len(n.Get("requestBody", "content").Members())
	for _, response := range n.Get("responses").Members() {
		if parts += 1 + len(response.Get("headers").Members()); parts > mostOwnParts {
			break
		}
	}
	return parts
}

func (s *Spec) readOperations() error {
	base, found := serverPath(s.document.Get("servers"))
	if s.document.Swagger {
		base, found = cleanBase(s.document.Get("basePath").Text()), true
	}
	s.BasePath = base
	names, read, parts := map[string]bool{}, 0, 0
	for _, item := range slices.Concat(s.document.Get("paths").Members(), s.document.Get("x-ms-paths").Members()) {
		for _, n := range item.Members() {
			if !slices.Contains(methods, n.Name) || !n.Is(source.Object) || strings.HasPrefix(item.Name, "x-") {
				continue
			}
			size := partsOf(item, n)
			if read, parts = read+1, parts+size; read > mostOperations || parts > mostParts {
				return errors.New("the spec is over the limit of 20,000 operations, with 500,000 parameters and responses in all")
			}
			if size > mostOwnParts || len(item.Name) > longestPath {
				s.Warnings = append(s.Warnings, fmt.Sprintf("%s %.100s is left out: the limits are a path of %d bytes, and %d parameters and responses",
					strings.ToUpper(n.Name), item.Name, longestPath, mostOwnParts))
				continue
			}
			own, hasOwn := serverPath(cmp.Or(n.Get("servers"), item.Get("servers")))
			if !found && hasOwn {
				s.BasePath, found = own, true
			}
			if !hasOwn {
				own = base
			}
			op := s.readOperation(item, n, own)
			if names[op.Name] {
				s.Warnings = append(s.Warnings, fmt.Sprintf("two operations are called %.80q; %s %.200s goes by its path", op.Name, op.Method, op.Path))
				op.Name = op.Method + " " + op.Path
			}
			if !names[op.Name] {
				names[op.Name], s.Operations = true, append(s.Operations, op)
			}
		}
	}
	return nil
}

func (s *Spec) readOperation(item, n *source.Node, base string) *Operation {
	op := &Operation{
		Method: strings.ToUpper(n.Name), Path: item.Name, Deprecated: n.Get("deprecated").True(),
		route: newRoute(base, item.Name), node: n, responses: map[string]*Response{},
	}
	op.Name = cmp.Or(strings.TrimSpace(n.Get("operationId").Text()), op.Method+" "+op.Path)
	var form []*source.Node
	for _, p := range slices.Concat(n.Get("parameters").Items(), item.Get("parameters").Items()) {
		switch name, in := p.Get("name").Text(), p.Get("in").Text(); {
		case in == "body" && op.Bodies == nil:
			op.BodyRequired = p.Get("required").True()
			for _, mediaType := range s.swaggerTypes(n, "consumes") {
				op.Bodies = append(op.Bodies, Body{MediaType: mediaType, Schema: s.schemas.Read(p.Get("schema"))})
			}
		case in == "formData":
			form = append(form, p)
		case name != "" && in != "body" && op.Parameter(in, name) == nil: // the operation's own comes before its path's
			op.Parameters = append(op.Parameters, s.readParameter(p, name, in))
		}
	}
	if form != nil {
		fields := s.schemas.Read(source.ObjectSchema(form))
		op.Bodies = []Body{{MediaType: formType, Schema: fields}, {MediaType: multipartType, Schema: fields}}
	}
	for _, content := range n.Get("requestBody", "content").Members() {
		op.BodyRequired = n.Get("requestBody", "required").True()
		op.Bodies = append(op.Bodies, Body{mediaTypeOf(content.Name), s.schemas.Read(content.Get("schema")), exampleOf(content)})
	}
	for _, response := range n.Get("responses").Members() {
		op.responses[strings.ToUpper(response.Name)] = s.readResponse(n, response)
	}
	op.IfMatch, op.Success = op.Parameter("header", "If-Match"), op.firstOf("200", "201", "202", "2XX", "204", "203", "205", "206", "207", "302", "303", "301", "307", "DEFAULT")
	if op.Success == nil {
		op.Success = &Response{}
	}
	if op.Success.Status == 0 {
		op.Success = new(*op.Success)
		op.Success.Status = http.StatusOK
	}
	return op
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

var separators = map[string]string{"csv": ",", "ssv": " ", "tsv": "\t", "pipes": "|", "spaceDelimited": " ", "pipeDelimited": "|"}

func (s *Spec) readParameter(n *source.Node, name, in string) *Parameter {
	p := &Parameter{Name: name, In: in, Required: n.Get("required").True(), Deprecated: n.Get("deprecated").True(), Example: exampleOf(n)}
	described := n.Get("schema")
	if contents := n.Get("content").Members(); len(contents) > 0 {
		described = contents[0].Get("schema")
	} else if s.document.Swagger {
		described = n
	}
	p.Schema, p.separator = s.schemas.Read(described), separators[cmp.Or(n.Get("collectionFormat"), n.Get("style")).Text()]
	p.separator = cmp.Or(p.separator, ",") // clients use it even where the spec has the name repeated
	return p
}

func (s *Spec) readResponse(op, n *source.Node) *Response {
	r := &Response{}
	r.Status, _ = strconv.Atoi(n.Name) // 0 for a range
	for _, header := range n.Get("headers").Members() {
		r.Headers = append(r.Headers, s.readParameter(header, http.CanonicalHeaderKey(header.Name), infer.InHeader))
	}
	if n.Get("schema") != nil {
		types := s.swaggerTypes(op, "produces")
		r.mediaTypes = types
		r.MediaType = types[max(0, slices.IndexFunc(types, IsJSON))]
		r.Schema, r.Example = s.schemas.Read(n.Get("schema")), n.Get("examples", r.MediaType).Value()
	}
	if contents := n.Get("content").Members(); len(contents) > 0 {
		content := contents[max(0, slices.IndexFunc(contents, func(c *source.Node) bool { return IsJSON(mediaTypeOf(c.Name)) }))]
		r.MediaType, r.Schema, r.Example = mediaTypeOf(content.Name), s.schemas.Read(content.Get("schema")), exampleOf(content)
	}
	for _, content := range n.Get("content").Members() {
		r.mediaTypes = append(r.mediaTypes, mediaTypeOf(content.Name))
	}
	if strings.Contains(r.MediaType, "*") {
		r.MediaType = map[bool]string{true: "application/octet-stream", false: jsonType}[r.Schema != nil && r.Schema.Format == "binary"]
	}
	if text, isText := r.Example.(string); isText && IsJSON(r.MediaType) && !r.Schema.Is(schema.String) {
		r.Example, _ = schema.Decode([]byte(text)) // nil if it is not JSON after all
	}
	return r
}

func exampleOf(n *source.Node) any {
	if examples := n.Get("examples").Members(); len(examples) > 0 {
		return examples[0].Get("value").Value()
	}
	return cmp.Or(n.Get("example"), n.Get("x-example")).Value()
}
