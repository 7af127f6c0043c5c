package source

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// maxChain is how many references may lead to one another. A longer chain is taken for a circle.
const maxChain = 64

// A linker points each $ref at its target.
type linker struct {
	root    *Node
	targets map[string]*Node           // by reference
	indexes map[*Node]map[string]*Node // of the large objects
}

// link returns a warning for each reference that leads nowhere. Such a one stands for any value.
func link(root *Node) (warnings []string) {
	l := &linker{root: root, targets: map[string]*Node{}, indexes: map[*Node]map[string]*Node{}}
	var referring []*Node
	root.walk(func(n *Node) {
		n.target = nil
		if n.Own("$ref").Is(String) {
			referring = append(referring, n)
		}
	})
	for _, n := range referring {
		n.target = l.find(n.Own("$ref").text)
	}
	warned := map[string]bool{}
	for _, n := range referring {
		ref := n.Own("$ref").text
		flaw := "points at nothing"
		if remote.MatchString(ref) {
			flaw = "is a URL, which is never fetched"
		}
		if isCircular(n) {
			n.target = nil
			flaw = "leads only to itself"
		}
		if n.target == nil && !warned[ref] {
			warned[ref] = true
			warnings = append(warnings, fmt.Sprintf("the $ref %.200q %s; it stands for any value", readable(ref), flaw))
		}
	}
	return warnings
}

// readable turns a reference into a bundled file back into its file's name and its pointer.
func readable(ref string) string {
	rest, isBundled := strings.CutPrefix(ref, "#/"+bundled+"/")
	if !isBundled {
		return ref
	}
	file, pointer, _ := strings.Cut(rest, "/")
	return unescapeToken(file) + "#/" + pointer
}

func isCircular(n *Node) bool {
	for range maxChain {
		n = n.target
		if n == nil {
			return false
		}
	}
	return true
}

func (l *linker) find(ref string) *Node {
	n, known := l.targets[ref]
	if known || !strings.HasPrefix(ref, "#") {
		return n
	}
	l.targets[ref] = nil // until it is found, for a pointer that passes through itself
	n = l.root
	for token := range strings.SplitSeq(strings.TrimPrefix(ref[1:], "/"), "/") {
		if ref != "#" {
			n = l.step(n, unescapeToken(token))
		}
	}
	l.targets[ref] = n
	return n
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func escapeToken(name string) string {
	return url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(name))
}

func unescapeToken(token string) string { return pointerEscapes.Replace(unescape(token)) }

// step finds a child, also in what n refers to.
func (l *linker) step(n *Node, token string) *Node {
	for range maxChain {
		child := l.child(n, token)
		if child != nil || !n.Own("$ref").Is(String) {
			return child
		}
		n = l.find(n.Own("$ref").text)
	}
	return nil
}

func (l *linker) child(n *Node, token string) *Node {
	if n.Is(Array) {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.children) {
			return n.children[i]
		}
	}
	if !n.Is(Object) || len(n.children) < 32 {
		return n.Own(token)
	}
	if l.indexes[n] == nil {
		l.indexes[n] = map[string]*Node{}
		for _, child := range n.children {
			l.indexes[n][child.Name] = child
		}
	}
	return l.indexes[n][token]
}
