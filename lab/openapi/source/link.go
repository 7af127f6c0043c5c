package source

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// maxChain is how many references may lead to one another. A longer chain is taken for a circle.
const maxChain = 64

// A linker points each $ref at its target.
type linker struct {
	root      *Node
	resources map[string]*Node // by the URL of their $id
	anchors   map[address]*Node
	declared  map[string]int // how many resources have each anchor
	targets   map[address]*Node
	indexes   map[*Node]map[string]*Node // of the large objects
	referring []referrer
}

// An address is a pointer or an anchor within a resource, which is a file or a schema that has an $id.
type address struct {
	resource *Node
	fragment string
}

// A scope is the resource that a node is written in.
type scope struct {
	resource *Node
	base     *url.URL
}

// A referrer is a node that has a $ref or a $dynamicRef.
type referrer struct {
	node, ref *Node
	scope
}

// link returns a warning for each reference that leads nowhere. Such a one stands for any value.
func (d *Document) link() (warnings []string) {
	l := &linker{
		root: d.Node, resources: map[string]*Node{}, anchors: map[address]*Node{}, declared: map[string]int{},
		targets: map[address]*Node{}, indexes: map[*Node]map[string]*Node{},
	}
	d.linker = l
	l.survey(d.Node, scope{d.Node, &url.URL{Scheme: "file", Path: "/"}})
	for _, r := range l.referring {
		if !l.isDynamic(r) {
			r.node.target = l.resolve(r.ref.text, r.scope)
		}
	}
	warned := map[string]bool{}
	for _, r := range l.referring {
		flaw := "points at nothing"
		switch {
		case isCircular(r.node):
			r.node.target = nil
			flaw = "leads only to itself"
		case r.node.target != nil:
			continue
		case l.isDynamic(r):
			flaw = "is not enforced, since several schemas have its anchor"
		case remote.MatchString(r.ref.text):
			flaw = "is a URL, which is never fetched"
		}
		warning := fmt.Sprintf("the %s %.200q %s; it stands for any value", r.ref.Name, readable(r.ref.text), flaw)
		if !warned[warning] {
			warned[warning] = true
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// survey notes the resources, the anchors and the references in a tree.
func (l *linker) survey(n *Node, in scope) {
	n.target = nil
	id := cmp.Or(n.Own("$id"), n.Own("$self"))
	if id.Is(String) && !strings.HasPrefix(id.text, "#") {
		if base, err := in.base.Parse(strings.TrimSuffix(id.text, "#")); err == nil {
			in = scope{n, base}
			l.resources[base.String()] = n
		}
	}
	for _, child := range n.children {
		switch {
		case n.Name == bundled:
			l.survey(child, scope{child, in.base})
		case !child.Is(String):
			l.survey(child, in)
		case child.Name == "$ref", child.Name == "$dynamicRef" && n.Own("$ref") == nil:
			l.referring = append(l.referring, referrer{n, child, in})
		case child.Name == "$anchor", child.Name == "$dynamicAnchor":
			l.anchors[address{in.resource, child.text}] = n
			l.declared[child.text]++
		}
	}
}

// isDynamic reports whether the target depends on the way by which the reference is reached.
func (l *linker) isDynamic(r referrer) bool {
	return r.ref.Name == "$dynamicRef" && l.declared[r.ref.text[strings.LastIndex(r.ref.text, "#")+1:]] > 1
}

// resolve also looks from the top of the document, since many a schema with an $id refers to components so.
func (l *linker) resolve(ref string, in scope) *Node {
	name, fragment, _ := strings.Cut(ref, "#")
	if name == "" {
		return cmp.Or(l.find(address{in.resource, fragment}), l.find(address{l.root, fragment}))
	}
	absolute, err := in.base.Parse(name)
	if err != nil {
		return nil
	}
	return l.find(address{l.resources[absolute.String()], fragment})
}

// readable turns a reference into a bundled file back into its file's name and its pointer.
func readable(ref string) string {
	rest, isBundled := strings.CutPrefix(ref, "#/"+bundled+"/")
	if !isBundled {
		return ref
	}
	if strings.Contains(rest, "#") {
		return unescapeToken(rest)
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

// find also takes a pointer to a bundled file that is followed by # and an anchor in that file.
func (l *linker) find(at address) *Node {
	n, known := l.targets[at]
	if known {
		return n
	}
	l.targets[at] = nil // until it is found, for a pointer that passes through itself
	n = l.anchors[at]
	if n == nil {
		pointer, anchor, hasAnchor := strings.Cut(at.fragment, "#")
		if !strings.HasPrefix(pointer, "/"+bundled) { // the # is in a name, as a path's may be
			pointer = at.fragment
			hasAnchor = false
		}
		n = at.resource
		for token := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
			if pointer != "" {
				n = l.step(n, unescapeToken(token))
			}
		}
		if hasAnchor {
			n = l.find(address{n, anchor})
		}
	}
	l.targets[at] = n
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
		n = l.resolve(n.Own("$ref").text, scope{l.root, new(url.URL)})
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
