package schema

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

// mostSteps bounds the work of merging, in parts. Each oneOf in an allOf multiplies the variants, so a small spec can ask for very many.
const mostSteps = 2_000_000

// longestChain is how many schemas may lead from one to the next before any is met again.
const longestChain = 5000

const tooComplex = "the schemas have too many levels, or too many combinations of oneOf and allOf; the rest stand for any value"

// A Reader reads the schemas of one document. It is not safe for concurrent use; what it returns is.
type Reader struct {
	Warnings []string

	known    map[string]*Schema // by the identities of the parts
	numbers  map[*source.Node]int
	patterns map[string]*regexp.Regexp
	unbuilt  []*Schema // have no validators yet
	steps    int
	depth    int // of the schemas that are being read
}

// NewReader returns one that has read nothing.
func NewReader() *Reader {
	return &Reader{known: map[string]*Schema{}, numbers: map[*source.Node]int{}, patterns: map[string]*regexp.Regexp{}}
}

// Read returns the same pointer for the same schema, however it is referred to.
func (r *Reader) Read(n *source.Node) *Schema {
	s := r.read(n)
	buildValidators(r.unbuilt)
	r.unbuilt = nil
	return s
}

// A conjunction is the parts that a value must all fit.
type conjunction struct {
	parts    []*source.Node
	decided  []*source.Node // the lists of choices of which one is among the parts
	name     string
	nullable bool
}

func (r *Reader) read(nodes ...*source.Node) *Schema {
	var c conjunction
	for _, n := range nodes {
		c.add(n)
	}
	return r.merge(c)
}

// mostParts keeps the search for a repeated part short.
const mostParts = 500

func (c *conjunction) add(n *source.Node) {
	if !n.Is(source.Object) || slices.Contains(c.parts, n) || len(c.parts) == mostParts {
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
	for _, list := range choiceLists(n) { // one choice beside null is no choice
		choices := slices.DeleteFunc(slices.Clone(list.Items()), isNull)
		if c.nullable = c.nullable || len(choices) < len(list.Items()); len(choices) <= 1 {
			c.decided = append(c.decided, list)
		}
		if len(choices) == 1 {
			c.add(choices[0])
		}
	}
}

func nameOf(n *source.Node) string {
	ref := strings.ReplaceAll(n.Own("$ref").Text(), "~1", "/")
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path.Base(ref), ".json"), ".yaml"), ".yml")
}

func choiceLists(n *source.Node) []*source.Node {
	return slices.DeleteFunc([]*source.Node{n.Own("oneOf"), n.Own("anyOf")}, func(list *source.Node) bool { return len(list.Items()) == 0 })
}

func isNull(n *source.Node) bool {
	kind := n.Get("type")
	return kind.Text() == "null" || kind.Is(source.Null)
}

// saysNothing is true of a part that only refers to others, or describes them.
func saysNothing(n *source.Node) bool {
	if n.Target() == nil && n.Own("allOf") == nil {
		return false
	}
	written := n.OwnMembers()
	return !slices.ContainsFunc(written, func(m *source.Node) bool {
		return !slices.Contains([]string{"$ref", "allOf", "description", "title", "summary"}, m.Name) && (!strings.HasPrefix(m.Name, "x-") || m.Name == "x-nullable")
	})
}

func (r *Reader) identity(c conjunction) string {
	var id []byte
	for _, n := range slices.Concat(slices.DeleteFunc(slices.Clone(c.parts), saysNothing), c.decided) {
		if r.numbers[n] == 0 {
			r.numbers[n] = len(r.numbers) + 1
		}
		id = append(id, byte(r.numbers[n]), byte(r.numbers[n]>>8), byte(r.numbers[n]>>16))
	}
	return string(id)
}

func (r *Reader) merge(c conjunction) *Schema {
	if len(c.parts) == 0 || r.steps > mostSteps {
		return nil
	}
	if r.steps += len(c.parts) * (1 + len(c.decided) + len(c.parts)/16); r.steps > mostSteps || r.depth == longestChain {
		r.Warnings, r.steps = append(r.Warnings, tooComplex), mostSteps+1
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	id := r.identity(c)
	if s := r.known[id]; s != nil {
		s.Name = cmp.Or(s.Name, c.name)
		return s
	}
	s := newSchema()
	s.Name, s.Nullable = c.name, c.nullable
	r.known[id], r.unbuilt, r.steps = s, append(r.unbuilt, s), r.steps+10 // first, since it may contain itself
	for i, n := range c.parts {
		typed, nullable := s.types != nil || slices.ContainsFunc(c.parts[:i], func(part *source.Node) bool { return len(choiceLists(part)) > 0 }), s.Nullable
		r.readKeywords(s, n)
		s.nullIsDoubtful = s.nullIsDoubtful || typed && !nullable && s.Nullable
	}
	r.readChildren(s, c.parts)
	s.inferType()
	r.readVariants(s, c)
	return s
}

func (r *Reader) readChildren(s *Schema, parts []*source.Node) {
	var items, others []*source.Node
	nodes := map[string][]*source.Node{}
	property := func(name string) *Property {
		if s.byName[name] == nil {
			s.byName[name] = &Property{Name: name, folded: Fold(name)}
			s.properties = append(s.properties, s.byName[name])
		}
		return s.byName[name]
	}
	for _, n := range parts {
		for _, member := range n.Own("properties").Members() {
			p := property(member.Name)
			p.Required, nodes[p.Name] = p.Required || member.Own("required").True(), append(nodes[p.Name], member)
		}
		items, others = append(items, n.Own("items")), append(others, n.Own("additionalProperties"))
	}
	for _, n := range parts {
		for _, name := range n.Own("required").Items() {
			property(name.Text()).Required = true
		}
	}
	s.items, s.additional = r.read(items...), r.read(others...)
	for _, n := range parts {
		r.readTuple(s, n)
		r.readPatternMembers(s, n)
	}
	for _, p := range s.properties {
		if p.Schema = r.read(nodes[p.Name]...); nodes[p.Name] == nil {
			p.Schema = s.additional
		}
	}
}

// readTuple reads prefixItems, or the list under items that older drafts have in its place.
func (r *Reader) readTuple(s *Schema, n *source.Node) {
	positions := cmp.Or(n.Own("prefixItems"), n.Own("items")).Items()
	if len(positions) == 0 || s.tuple != nil {
		return
	}
	for _, position := range positions {
		s.tuple = append(s.tuple, r.read(position))
	}
	s.items = nil // it is about the rest only
}

// readPatternMembers takes an object with patternProperties for a map. The patterns are not enforced.
func (r *Reader) readPatternMembers(s *Schema, n *source.Node) {
	patterns := n.Own("patternProperties").Members()
	if len(patterns) == 0 {
		return
	}
	if s.additional = nil; s.closed && len(patterns) == 1 {
		s.additional = r.read(patterns[0])
	}
	s.closed, s.open = false, true
}

// readVariants decides the first open list of choices in each way. A variant's own variants are taken up, so that none has any.
func (r *Reader) readVariants(s *Schema, c conjunction) {
	owner, list := c.openChoice()
	if list == nil {
		return
	}
	s.exclusive, s.tag = list.Name == "oneOf", owner.Get("discriminator", "propertyName").Text()
	var variants []*Schema
	for _, choice := range slices.DeleteFunc(slices.Clone(list.Items()), isNull) {
		next := conjunction{decided: append(slices.Clone(c.decided), list)}
		next.add(choice) // first, so that its examples and name come before the shared ones
		for _, part := range c.parts {
			next.add(part)
		}
		whole := r.merge(next)
		if whole == nil {
			return
		}
		s.Nullable = s.Nullable || whole.Nullable
		inner := whole.Variants
		if len(inner) == 0 {
			inner = []*Schema{whole}
		} else {
			s.exclusive = s.exclusive && whole.exclusive
		}
		for _, v := range inner {
			variants, s.tags = append(variants, v), append(s.tags, tagOf(owner, choice))
		}
	}
	r.steps += len(variants)
	s.Variants = variants
}

func (c conjunction) openChoice() (owner, list *source.Node) {
	isPart := func(choice *source.Node) bool { return slices.Contains(c.parts, choice.Target()) } // as when a Cat extends a Pet that lists it
	for _, n := range c.parts {
		for _, list := range choiceLists(n) {
			if !slices.Contains(c.decided, list) && !slices.ContainsFunc(list.Items(), isPart) {
				return n, list
			}
		}
	}
	return nil, nil
}

// tagOf is the discriminator's value for a choice.
func tagOf(owner, choice *source.Node) string {
	if choice.Target() == nil {
		return ""
	}
	for _, entry := range owner.Get("discriminator", "mapping").Members() {
		if target := path.Base(entry.Text()); strings.TrimSuffix(target, path.Ext(target)) == nameOf(choice) || target == nameOf(choice) {
			return entry.Name
		}
	}
	return nameOf(choice)
}

var unicodeEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)

func (r *Reader) compile(pattern string) *regexp.Regexp {
	compiled, known := r.patterns[pattern]
	if !known {
		var err error
		if compiled, err = regexp.Compile(unicodeEscape.ReplaceAllString(pattern, `\x{$1}`)); err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("the pattern %.80q is not enforced, since Go cannot compile it", pattern))
		}
		r.patterns[pattern] = compiled
	}
	return compiled
}

// BadExamples returns a warning if any default or example does not fit its own schema. It checks them all, so it
// is not for a server's start.
func (r *Reader) BadExamples() (warnings []string) {
	bad := 0
	for _, s := range r.known {
		if (s.Default != nil || len(s.examples) > 0) && s.Sample() == nil {
			bad++
		}
	}
	if bad > 0 {
		warnings = append(warnings, fmt.Sprintf("schemas whose example or default does not fit them: %d; what does not fit is not used", bad))
	}
	return warnings
}
