package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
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
	Span         Span

	Role Role
	// Why says what the role was guessed from.
	Why string
	// Collection is what it works on. It is nil for an action, and for a read that is no search.
	Collection *Collection
	// Chain are the collections whose items its path passes through or ends at, from the outside.
	Chain []*Collection
	// Upserts says that an update makes the item if it is not there.
	Upserts bool
	// Clears says that a delete is of what a list shows, and not of one item.
	Clears     bool
	GivesToken bool
	Paging     Paging
	// Wrapper is the member of the request's body that has the object, and Batch the one that has a list of
	// objects or of names. Each is empty if there is none.
	Wrapper, Batch string
	// Part is the member of the object that the request's body describes, such as spec. It is usually empty.
	Part string
	// IDField is the query parameter or the member, such as shelfId, by which a create picks the end of a full name.
	IDField string

	// Key is nil if it takes none.
	Key *Key
	// IfMatch is nil if it takes none.
	IfMatch *Parameter

	route
	node       *source.Node
	responses  map[string]*Response // by status, or "4XX", or "DEFAULT"
	correction correction
	// readByName says that only its name makes it a read.
	readByName bool
	idempotent bool // by --idempotent
}

// A Parameter is in the "path", the "query", a "header" or a "cookie", or it is the whole "querystring".
type Parameter struct {
	Name, In             string
	Required, Deprecated bool
	Schema               *schema.Schema
	Example              any
	style
}

// A Body is one media type that a request or a response may have.
type Body struct {
	MediaType string
	Schema    *schema.Schema
	Example   any
	fields    []*Parameter // of a form
	encoding  *source.Node
}

func (b Body) isBinary() bool { return b.Schema != nil && b.Schema.Format == "binary" }

// A Response is one that the spec declares. Its MediaType is empty if it has no body.
type Response struct {
	Status  int
	Headers []*Parameter
	Body
	Layout

	mediaTypes []string // all that it may have
	bodies     []Body   // the same but for ranges, if there are several
}

func (op *Operation) firstResponse(statuses ...string) *Response {
	for _, status := range statuses {
		if r, ok := op.responses[status]; ok {
			return r
		}
	}
	return nil
}

// declared returns the response that the spec has for a status, by itself, its range or the default. It may be nil.
func (op *Operation) declared(status int) *Response {
	return op.firstResponse(strconv.Itoa(status), strconv.Itoa(status/100)+"XX", "DEFAULT")
}

// HasStatus reports whether the spec names this very status for the operation.
func (op *Operation) HasStatus(status int) bool { return op.responses[strconv.Itoa(status)] != nil }

// CreatedResponse is the response to a request that has created the object.
func (op *Operation) CreatedResponse() *Response { return cmp.Or(op.responses["201"], op.Success) }

// Parameter returns nil if there is none. A header's name may be in any case.
func (op *Operation) Parameter(in, name string) *Parameter {
	return xslices.First(op.Parameters, func(p *Parameter) bool {
		return p.In == in && (p.Name == name || in == infer.InHeader && strings.EqualFold(p.Name, name))
	})
}

// Input is the schema of its body: of the JSON one, if it takes several.
func (op *Operation) Input() *schema.Schema { return op.usualBody().Schema }

// usualBody is the zero value if the operation takes none.
func (op *Operation) usualBody() Body {
	if len(op.Bodies) == 0 {
		return Body{}
	}
	return op.Bodies[max(0, slices.IndexFunc(op.Bodies, func(b Body) bool { return IsJSON(b.MediaType) }))]
}

// Header returns nil if the response declares none of that name.
func (r *Response) Header(name string) *Parameter {
	return xslices.First(r.Headers, func(p *Parameter) bool { return strings.EqualFold(p.Name, name) })
}

// Subject is the collection whose object the operation is about, or nil.
func (op *Operation) Subject() *Collection {
	return cmp.Or(op.Collection, xslices.Last(op.Chain))
}

// NamesItem reports whether its path has the id of an item of its collection.
func (op *Operation) NamesItem() bool { return slices.Contains(op.Chain, op.Collection) }

// reachesItem is NamesItem for the time before its Chain is known.
func (op *Operation) reachesItem() bool {
	return len(op.steps) > op.Collection.Depth && op.steps[op.Collection.Depth].word == ""
}

// ListsObjects is true of a list, and of a search.
func (op *Operation) ListsObjects() bool {
	return op.Success.HasList && op.Collection != nil && (op.Role == List || op.Role == Read)
}

// Base is the path that comes before its own: the spec's BasePath, unless it has a server of its own.
func (op *Operation) Base() string { return op.base }

// Verb is what an action does: the last word of its path.
func (op *Operation) Verb() string { return op.steps.lastWord() }
