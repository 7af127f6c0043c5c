package schema

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

const (
	// maxMergeSteps bounds the work of merging. Each oneOf in an allOf multiplies the variants, so a small spec can
	// ask for very many.
	maxMergeSteps = 2_000_000
	// maxChain is how many schemas may lead from one to the next before any is met again.
	maxChain = 5000
)

const tooComplex = "the schemas have too many levels, or too many combinations of oneOf and allOf; " +
	"the rest stand for any value"

// A Reader reads the schemas of one document. It is not safe for concurrent use; what it returns is.
type Reader struct {
	Warnings []string

	document *source.Document
	known    map[string]*Schema // by [Reader.keyOf]
	numbers  map[*source.Node]int
	patterns map[string]*pattern
	mappings map[*source.Node]map[string][]string // for each discriminator, the tags by the schema's name
	models   map[*source.Node][]*model            // by each of their parts. It is nil until one is needed
	testable map[*source.Node]bool                // by [Reader.canTest]
	steps    int
	depth    int // of the schemas that are being read

	hasGivenUp          bool // at one of the limits
	unenforced, formats map[string]bool
}

// NewReader returns one that has read nothing.
func NewReader(document *source.Document) *Reader {
	return &Reader{
		document: document, known: map[string]*Schema{}, numbers: map[*source.Node]int{},
		patterns: map[string]*pattern{}, mappings: map[*source.Node]map[string][]string{},
		testable: map[*source.Node]bool{}, unenforced: map[string]bool{}, formats: map[string]bool{},
	}
}

// Read returns the schema of a value that fits all the nodes. It returns the same pointer for the same schema, however
// it is referred to.
func (r *Reader) Read(nodes ...*source.Node) *Schema {
	var c conjunction
	for _, n := range nodes {
		c.add(n)
	}
	return r.merge(c)
}

// keyOf is the same for two conjunctions that say the same.
func (r *Reader) keyOf(c conjunction) string {
	var key []byte
	for _, n := range slices.Concat(xslices.Without(c.parts, saysNothing), c.decided) {
		if r.numbers[n] == 0 {
			r.numbers[n] = len(r.numbers) + 1
		}
		key = binary.AppendVarint(key, int64(r.numbers[n]))
	}
	return string(key)
}

func (r *Reader) merge(c conjunction) *Schema {
	if len(c.parts) == 0 || r.hasGivenUp {
		return nil
	}
	r.steps += len(c.parts) * (1 + len(c.decided) + len(c.parts)/16)
	if r.steps > maxMergeSteps || r.depth == maxChain {
		r.Warnings = append(r.Warnings, tooComplex)
		r.hasGivenUp = true
		return nil
	}
	key := r.keyOf(c)
	if s, ok := r.known[key]; ok {
		s.Name = cmp.Or(s.Name, c.name)
		return s
	}
	s := newSchema(c.name, c.nullable)
	r.known[key] = s // before its children are read, since it may contain itself
	r.steps += 10
	for i, n := range c.parts {
		refusedNull := !s.Nullable && (s.types != nil || slices.ContainsFunc(c.parts[:i], hasChoices))
		r.readKeywords(s, n)
		s.nullIsDoubtful = s.nullIsDoubtful || refusedNull && s.Nullable
	}
	r.depth++
	r.readChildren(s, c.parts)
	s.inferType(c.parts)
	r.readRules(s, c.parts)
	r.readVariants(s, c)
	r.readSubtypes(s, c.parts)
	r.noteUnenforced(s, c.parts)
	r.depth--
	return s
}

func (r *Reader) readChildren(s *Schema, parts []*source.Node) {
	var items, others []*source.Node
	described := map[string][]*source.Node{} // by the property's name
	for _, n := range parts {
		for _, member := range n.Own("properties").Members() {
			p := s.declare(member.Name)
			p.Required = p.Required || member.Own("required").True()
			p.isDescribed = true
			described[p.Name] = append(described[p.Name], member)
		}
		items = append(items, n.Own("items"))
		s.describesAllItems = s.describesAllItems || n.Own("items") != nil && !n.Own("items").Is(source.Array)
		if n.Own("additionalProperties").Is(source.Object) {
			others = append(others, n.Own("additionalProperties"))
		}
	}
	for _, n := range parts {
		for _, name := range n.Own("required").Items() {
			s.declare(name.Text()).Required = true
		}
	}
	s.items = r.Read(items...)
	s.additional = r.Read(others...)
	for _, n := range parts {
		r.readTuple(s, n)
		r.readPatternMembers(s, n)
	}
	for _, p := range s.properties {
		p.Schema = s.additional
		if described[p.Name] != nil {
			p.Schema = r.Read(described[p.Name]...)
		}
	}
}

// declare returns the property of that name, which it adds if it is new.
func (s *Schema) declare(name string) *Property {
	if s.byName[name] == nil {
		s.byName[name] = &Property{Name: name, folded: naming.Fold(name)}
		s.properties = append(s.properties, s.byName[name])
	}
	return s.byName[name]
}

// readTuple reads prefixItems, or the list under items that older drafts have in its place.
func (r *Reader) readTuple(s *Schema, n *source.Node) {
	positions := cmp.Or(n.Own("prefixItems"), n.Own("items"))
	if len(positions.Items()) == 0 || s.tuple != nil {
		return
	}
	s.tuple = r.readEach(positions)
	s.items = nil // it is about the rest only
}

// readPatternMembers takes an object with patternProperties for a map. A rule enforces the patterns.
func (r *Reader) readPatternMembers(s *Schema, n *source.Node) {
	patterns := n.Own("patternProperties").Members()
	if len(patterns) == 0 {
		return
	}
	s.additional = nil
	if s.closed && len(patterns) == 1 {
		s.additional = r.Read(patterns[0])
	}
	s.closed = false
	s.open = true
}

// readVariants decides the first open list of choices in each way. A variant's own variants take its place.
func (r *Reader) readVariants(s *Schema, c conjunction) {
	owner, list := c.openChoices()
	if list == nil {
		return
	}
	s.exclusive = list.Name == "oneOf"
	var variants []*Schema
	for _, choice := range r.possibleChoices(c, list) {
		whole := r.merge(c.decide(list, choice))
		if whole == nil {
			return
		}
		s.Nullable = s.Nullable || whole.Nullable
		own := r.labelOf(owner.Get("discriminator"), nameOf(choice))
		if own.member == "" { // the choice may inherit a discriminator, as those of springdoc do
			own = label{member: whole.label.member, tags: whole.label.tags}
		}
		if len(whole.Variants) == 0 {
			variants = append(variants, whole)
			s.labels = append(s.labels, own)
			continue
		}
		s.exclusive = s.exclusive && whole.exclusive
		variants = append(variants, whole.Variants...)
		for _, inner := range whole.labels {
			s.labels = append(s.labels, own.over(inner))
		}
	}
	r.steps += len(variants)
	s.Variants = variants
}

// possibleChoices leaves out those that no value can take, unless all are such. Where an allOf narrows one union by
// another, most pairs of their choices are so, and each pair's members would multiply again.
func (r *Reader) possibleChoices(c conjunction, list *source.Node) []*source.Node {
	possible := slices.DeleteFunc(withoutNull(list), func(choice *source.Node) bool {
		return !r.isPossible(c.decide(list, choice))
	})
	if len(possible) == 0 {
		return withoutNull(list)
	}
	return possible
}

func (r *Reader) isPossible(c conjunction) bool {
	r.steps += len(c.parts) * (1 + len(c.decided))
	if len(c.decided) > 1 && c.hasRivalTags() {
		return false
	}
	_, list := c.openChoices()
	leadsOn := func(choice *source.Node) bool { return r.isPossible(c.decide(list, choice)) }
	return list == nil || r.steps > maxMergeSteps || slices.ContainsFunc(withoutNull(list), leadsOn)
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
	if bad == 0 {
		return nil
	}
	const warning = "schemas whose example or default does not fit them: %d; what does not fit is not used"
	return []string{fmt.Sprintf(warning, bad)}
}
