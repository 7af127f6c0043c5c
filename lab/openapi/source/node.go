// Package source reads an OpenAPI document as people save it, from JSON or YAML and from one file or many, into
// one tree whose references are followed as it is read. It fetches no URL, and opens no file outside a root.
// Of this module it imports only leaves of internal.
//
// Libraries fail on published specs: kin-openapi v0.153 cannot load Square's, DigitalOcean's or Netlify's, and
// libopenapi v0.44 builds no model of Square's.
package source

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/xslices"
)

// A Kind is a JSON type.
type Kind byte

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Node is a JSON value. Every method works on nil, which is a value that is not there.
type Node struct {
	// Name is the member's name, if the node is in an object.
	Name string

	kind     Kind
	text     string
	children []*Node
	target   *Node // of its $ref
}

// Is reports whether the node is there, and of this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.kind == kind }

// Target is what the node's $ref points at. It is nil if there is none, or if it points at nothing.
func (n *Node) Target() *Node {
	if n == nil {
		return nil
	}
	return n.target
}

// Own returns a member that is written in the node itself.
func (n *Node) Own(name string) *Node {
	if n.Is(Object) {
		for _, child := range slices.Backward(n.children) { // of two with one name, the later counts
			if child.Name == name {
				return child
			}
		}
	}
	return nil
}

// OwnMembers are those that are written in an object itself.
func (n *Node) OwnMembers() []*Node {
	if !n.Is(Object) {
		return nil
	}
	return n.children
}

// Get follows a path of members, through references. A member beside a $ref comes before the target's.
func (n *Node) Get(names ...string) *Node {
	for _, name := range names {
		var found *Node
		for ; n != nil && found == nil; n = n.target {
			found = n.Own(name)
		}
		n = found
	}
	return n
}

// Members returns an object's, in the order written, through references.
func (n *Node) Members() []*Node {
	if n.Target() == nil {
		return n.OwnMembers()
	}
	own := xslices.Without(n.children, func(c *Node) bool { return c.Name == "$ref" })
	for _, inherited := range n.target.Members() {
		if n.Own(inherited.Name) == nil {
			own = append(own, inherited)
		}
	}
	return own
}

// Items returns an array's.
func (n *Node) Items() []*Node {
	n = n.resolved()
	if n.Is(Array) {
		return n.children
	}
	return nil
}

func (n *Node) resolved() *Node {
	for n.Target() != nil {
		n = n.target
	}
	return n
}

// Text is a scalar as it was written, so that an unquoted version or status code reads as a quoted one.
func (n *Node) Text() string {
	n = n.resolved()
	if n == nil {
		return ""
	}
	return n.text
}

// True reports whether the node is true, quoted or not.
func (n *Node) True() bool { return n.Text() == "true" }

// Float returns nil unless the node is a number, quoted or not.
func (n *Node) Float() *float64 {
	if !isJSONNumber(n.Text()) {
		return nil
	}
	f, err := strconv.ParseFloat(n.Text(), 64)
	if err != nil {
		return nil
	}
	return &f
}

func isJSONNumber(text string) bool {
	value := jsontext.Value(text)
	return value.Kind() == '0' && value.IsValid()
}

// Value returns the node as encoding/json would decode it with UseNumber. It follows only a $ref at the top.
func (n *Node) Value() any { return n.resolved().value() }

func (n *Node) value() any {
	switch {
	case n.Is(Bool):
		return n.text == "true"
	case n.Is(Number):
		return json.Number(n.text)
	case n.Is(String):
		return n.text
	case n.Is(Array):
		items := make([]any, len(n.children))
		for i, child := range n.children {
			items[i] = child.value()
		}
		return items
	case n.Is(Object):
		members := make(map[string]any, len(n.children))
		for _, child := range n.children {
			members[child.Name] = child.value()
		}
		return members
	}
	return nil
}

// AppendJSON writes the node, with its references as references.
func (n *Node) AppendJSON(b []byte) []byte {
	switch n.kind {
	case Null:
		return append(b, "null"...)
	case Bool, Number:
		return append(b, n.text...)
	case String:
		b, _ = jsontext.AppendQuote(b, n.text) // it mends invalid UTF-8
		return b
	default:
	}
	brackets := map[Kind]string{Array: "[]", Object: "{}"}[n.kind]
	b = append(b, brackets[0])
	for i, child := range n.children {
		if i > 0 {
			b = append(b, ',')
		}
		if n.kind == Object {
			b, _ = jsontext.AppendQuote(b, child.Name)
			b = append(b, ':')
		}
		b = child.AppendJSON(b)
	}
	return append(b, brackets[1])
}

// add gives an object a member.
func (n *Node) add(name string, member *Node) {
	member.Name = name
	n.children = append(n.children, member)
}

// walk visits the node and all that is written in it.
func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// ObjectSchema is the schema of an object whose properties are these Swagger 2.0 parameters.
func ObjectSchema(parameters []*Node) *Node {
	properties := &Node{Name: "properties", kind: Object}
	for _, p := range parameters {
		properties.add(p.Get("name").Text(), &Node{kind: Object, children: p.Members()})
	}
	return &Node{kind: Object, children: []*Node{properties}}
}
