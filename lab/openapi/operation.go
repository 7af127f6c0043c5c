package openapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// An Operation is one method of one path.
type Operation struct {
	// Name is its operationId, or else its method and path. No two have the same.
	Name         string
	Method, Path string
	Deprecated   bool
	Parameters   []*Parameter
	Bodies       []Body
	BodyRequired bool
	Success      *Response

	Role Role
	// Why says what the role was guessed from.
	Why string
	// Collection is what it works on. It is nil for an action, and for a read that is no search.
	Collection *Collection
	// Chain are the collections whose items its path passes through or ends at, from the outside.
	Chain []*Collection
	// Upserts says that an update makes the item if it is not there.
	Upserts    bool
	GivesToken bool
	Paging     Paging
	// Wrapper is the member of the request's body that has the object, and Several the one that has a list of
	// objects or of names. Each is empty if there is none.
	Wrapper, Several string

	// Key is nil if it takes none.
	Key *Key
	// IfMatch is nil if it takes none.
	IfMatch *Parameter

	route
	node      *source.Node
	responses map[string]*Response // by status, or "4XX", or "DEFAULT"
	fix       correction
	// readByName says that only its name makes it a read.
	readByName bool
}

// A Parameter is in the "path", the "query", a "header" or a "cookie".
type Parameter struct {
	Name, In             string
	Required, Deprecated bool
	Schema               *schema.Schema
	Example              any
	separator            string // between the items of a list that is one value
}

// A Body is one media type that a request may have.
type Body struct {
	MediaType string
	Schema    *schema.Schema
	Example   any
}

// A Response is one that the spec declares. Its MediaType is empty if it has no body.
type Response struct {
	Status    int
	MediaType string
	Schema    *schema.Schema
	Example   any
	Headers   []*Parameter
	Shape

	mediaTypes []string // all that it may have
}

func (op *Operation) firstOf(statuses ...string) *Response {
	for _, status := range statuses {
		if r := op.responses[status]; r != nil {
			return r
		}
	}
	return nil
}

// Declared returns the response that the spec has for a status, by itself, its range or the default. It may be nil.
func (op *Operation) Declared(status int) *Response {
	return op.firstOf(strconv.Itoa(status), strconv.Itoa(status/100)+"XX", "DEFAULT")
}

// Lists reports whether the spec names this very status for the operation.
func (op *Operation) Lists(status int) bool { return op.responses[strconv.Itoa(status)] != nil }

// Parameter returns nil if there is none. A header's name may be in any case.
func (op *Operation) Parameter(in, name string) *Parameter {
	for _, p := range op.Parameters {
		if p.In == in && (p.Name == name || in == infer.InHeader && strings.EqualFold(p.Name, name)) {
			return p
		}
	}
	return nil
}

// Input is the schema of its body: of the JSON one, if it takes several.
func (op *Operation) Input() *schema.Schema {
	if len(op.Bodies) == 0 {
		return nil
	}
	return op.Bodies[max(0, slices.IndexFunc(op.Bodies, func(b Body) bool { return IsJSON(b.MediaType) }))].Schema
}

// Header returns nil if the response declares none of that name.
func (r *Response) Header(name string) *Parameter {
	if i := slices.IndexFunc(r.Headers, func(p *Parameter) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return r.Headers[i]
	}
	return nil
}

// Base is the path that comes before its own: the spec's BasePath, unless it has a server of its own.
func (op *Operation) Base() string { return op.base }

// Verb is what an action does: the last word of its path.
func (op *Operation) Verb() string { return op.steps.lastWord() }
