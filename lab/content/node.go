// Package content reads a body of any common format into one tree, and can change one value of it.
// Every string in a tree is a copy, so to keep one does not keep the body in memory.
// Of this module it imports only internal/bom.
package content

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
)

// A Node is a document, or a value in one. Its methods may be called on nil, which has nothing in it.
type Node struct {
	// Name is that of a member, a field, an element or an attribute. An item of a list has none.
	Name string
	// Value is unescaped. A number is in its shortest form, so that 1.50 is 1.5.
	Value    string
	Kind     Kind
	Children []*Node

	source source
	digest string // of a long field of a multipart body
}

// Compared is what stands for the value in a fingerprint. Those are stored, so it must not change.
func (n *Node) Compared() string { return cmp.Or(n.digest, n.Value) }

// A Kind says what a [Node] is.
type Kind byte

// The kinds. An empty body, and one of an unknown format, is an empty Text.
const (
	Text Kind = iota
	Number
	Bool
	Null
	Binary // a file or a very long part, whose Value is its digest
	Object
	Array
	Element // of XML: its Value is its text, and its Children are its attributes and then its elements
	Form    // a form, a query or a multipart body
	Stream  // an event stream, whose Children are the data of its events
)

// IsList reports whether the children are items, which have an order and no names.
func (n *Node) IsList() bool { return n != nil && (n.Kind == Array || n.Kind == Stream) }

// Text returns the value, or "" for null.
func (n *Node) Text() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Value
}

// Members returns the children.
func (n *Node) Members() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Child returns the first of that name, or nil.
func (n *Node) Child(name string) *Node {
	for _, child := range n.Members() {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// At follows a dotted path, as [Node.Leaves] writes it, and returns nil if nothing is there.
// It also finds a.b in a form that writes it as a[b].
func (n *Node) At(path string) *Node {
	for index, child := range n.steps() {
		if path == index || path == child.Name && path != "" {
			return child
		}
		rest, isBelow := strings.CutPrefix(path, index+".")
		if !isBelow && child.Name != "" {
			rest, isBelow = strings.CutPrefix(path, child.Name+".")
		}
		if !isBelow {
			continue
		}
		found := child.At(rest)
		if found != nil {
			return found
		}
	}
	first, rest, isNested := strings.Cut(path, ".")
	if isNested && n != nil && n.Kind == Form {
		return n.Child(first + "[" + strings.ReplaceAll(rest, ".", "][") + "]")
	}
	return nil
}

// Leaves yields every single value in order, with its dotted path, such as items.0.id. The items of a list are
// numbered from 0, and so are siblings of one name. The root's own name is no part of a path.
func (n *Node) Leaves() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n.Text() != "" && !yield("", n) {
			return
		}
		n.walk("", yield)
	}
}

func (n *Node) walk(prefix string, yield func(string, *Node) bool) bool {
	for step, child := range n.steps() {
		if child.isLeaf() && !yield(prefix+step, child) {
			return false
		}
		if len(child.Children) > 0 && !child.walk(prefix+step+".", yield) {
			return false
		}
	}
	return true
}

func (n *Node) isLeaf() bool {
	if n.Kind == Element {
		return n.Value != "" || len(n.Children) == 0
	}
	return n.Kind < Object
}

// steps yields each child with its part of a path.
func (n *Node) steps() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		namesakes := map[string]int{}
		for _, child := range n.Members() {
			namesakes[child.Name]++
		}
		seen := map[string]int{}
		for i, child := range n.Members() {
			step := child.Name
			if n.IsList() {
				step = strconv.Itoa(i)
			} else if namesakes[child.Name] > 1 {
				step += "." + strconv.Itoa(seen[child.Name])
				seen[child.Name]++
			}
			if !yield(step, child) {
				return
			}
		}
	}
}

// WithoutIndexes returns a dotted path without the numbers of list items, so that it is the same for every item.
func WithoutIndexes(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, ".") {
		if strings.Trim(step, "0123456789") != "" {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, ".")
}
