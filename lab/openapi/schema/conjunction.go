package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// A conjunction is the parts that a value must all fit: a schema as it is written, what it refers to, and its allOf.
type conjunction struct {
	parts    []*source.Node
	decided  []*source.Node // the lists of choices of which one is among the parts
	chosen   []*source.Node // the parts that came with those choices
	name     string
	nullable bool
}

// maxParts keeps the search for a repeated part short.
const maxParts = 500

func (c *conjunction) add(n *source.Node) {
	isSchema := n.Is(source.Object) || n.Is(source.Bool) && !n.True()
	if !isSchema || slices.Contains(c.parts, n) || len(c.parts) == maxParts {
		return
	}
	c.parts = append(c.parts, n)
	if n.Target() != nil {
		c.name = cmp.Or(c.name, nameOf(n))
		c.add(n.Target())
	}
	for _, part := range n.Own("allOf").Items() {
		c.add(part)
	}
	for _, list := range choiceLists(n) {
		choices := withoutNull(list)
		c.nullable = c.nullable || len(choices) < len(list.Items())
		if len(choices) <= 1 { // one choice beside null is no choice
			c.decided = append(c.decided, list)
		}
		if len(choices) == 1 {
			c.add(choices[0])
		}
	}
}

// openChoices returns the first oneOf or anyOf that is not decided, and the part that has it. Both may be nil.
func (c *conjunction) openChoices() (owner, list *source.Node) {
	// A choice is a part already when a Cat extends a Pet that lists it.
	isPart := func(choice *source.Node) bool { return slices.Contains(c.parts, choice.Target()) }
	for _, n := range c.parts {
		for _, list := range choiceLists(n) {
			if !slices.Contains(c.decided, list) && !slices.ContainsFunc(list.Items(), isPart) {
				return n, list
			}
		}
	}
	return nil, nil
}

// decide returns the conjunction with one choice of a list among its parts.
func (c *conjunction) decide(list, choice *source.Node) conjunction {
	next := conjunction{decided: append(slices.Clone(c.decided), list)}
	next.add(choice) // first, so that its examples and name come before the shared ones
	next.chosen = slices.Concat(c.chosen, next.parts)
	for _, part := range c.parts {
		next.add(part)
	}
	return next
}

// hasRivalTags reports whether two of its choices exclude each other, by the words that they allow a required member.
func (c *conjunction) hasRivalTags() bool {
	allowed := map[string][]string{} // by the member's name
	for _, n := range c.chosen {
		for _, p := range n.Own("properties").Members() {
			words := wordsIn(p.Get("enum"), p.Get("const"))
			before := allowed[p.Name]
			isShared := func(word string) bool { return slices.Contains(before, word) }
			switch {
			case words == nil:
			case before == nil:
				allowed[p.Name] = words
			case !slices.ContainsFunc(words, isShared) && c.requires(p.Name):
				return true
			}
		}
	}
	return false
}

func (c *conjunction) requires(name string) bool {
	return slices.ContainsFunc(c.parts, func(n *source.Node) bool {
		return slices.Contains(wordsIn(n.Own("required")), name)
	})
}

// wordsIn takes strings, and lists of them.
func wordsIn(nodes ...*source.Node) (words []string) {
	for _, n := range nodes {
		for _, one := range append([]*source.Node{n}, n.Items()...) {
			if one.Is(source.String) {
				words = append(words, one.Text())
			}
		}
	}
	return words
}

// nameOf is empty for a node that refers to nothing.
func nameOf(n *source.Node) string {
	if n.Target() == nil {
		return ""
	}
	return nameIn(cmp.Or(n.Own("$ref"), n.Own("$dynamicRef")).Text())
}

// nameIn is the end of a reference.
func nameIn(ref string) string {
	name := strings.TrimRight(strings.ReplaceAll(ref, "~1", "/"), "/#")
	name = name[strings.LastIndexAny(name, "/#")+1:]
	for _, extension := range []string{".json", ".yaml", ".yml"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

func choiceLists(n *source.Node) []*source.Node {
	isEmpty := func(list *source.Node) bool { return len(list.Items()) == 0 }
	return slices.DeleteFunc([]*source.Node{n.Own("oneOf"), n.Own("anyOf")}, isEmpty)
}

func hasChoices(n *source.Node) bool { return len(choiceLists(n)) > 0 }

func withoutNull(choices *source.Node) []*source.Node {
	return xslices.Without(choices.Items(), func(choice *source.Node) bool {
		return choice.Get("type").Text() == "null" || choice.Get("type").Is(source.Null)
	})
}

// saysNothing is true of a part that only refers to others, or describes them.
func saysNothing(n *source.Node) bool {
	if n.Target() == nil && n.Own("allOf") == nil {
		return false
	}
	return !slices.ContainsFunc(n.OwnMembers(), func(keyword *source.Node) bool {
		isExtension := strings.HasPrefix(keyword.Name, "x-") && keyword.Name != "x-nullable"
		return !isExtension && !slices.Contains([]string{"$ref", "allOf", "description", "title", "summary"}, keyword.Name)
	})
}
