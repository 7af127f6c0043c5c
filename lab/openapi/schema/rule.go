package schema

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/source"
)

// This file has the keywords that cannot be merged into one schema, and that shape no value.

// A rule is one such keyword of one part of a schema.
type rule struct {
	keyword *source.Node
	demands demander
}

// A demander returns what a keyword asks of a value, and of its members and items.
type demander func(c *checker, value any) []demand

// refuseIf returns a demand that nothing meets, or none.
func refuseIf(isBroken bool, format string, args ...any) []demand {
	if !isBroken {
		return nil
	}
	return []demand{{refusal: fmt.Sprintf(format, args...)}}
}

// readRules puts the unevaluated keywords last, since they go by which of the others hold.
func (r *Reader) readRules(s *Schema, parts []*source.Node) {
	var last []rule
	for _, n := range parts {
		if isDangling(n) {
			s.evaluateAll()
		}
		if n.Is(source.Bool) {
			s.rules = append(s.rules, rule{n, func(*checker, any) []demand { return refuseIf(true, "is not allowed") }})
		}
		for _, keyword := range n.OwnMembers() {
			if isUnevaluated(keyword) {
				last = append(last, rule{keyword, r.unevaluatedRule(n, keyword)})
				continue
			}
			demands := r.readRule(s, n, keyword)
			if demands != nil {
				s.rules = append(s.rules, rule{keyword, demands})
				s.hasInPlaceRule = s.hasInPlaceRule || slices.Contains([]string{"not", "if", "oneOf"}, keyword.Name)
			}
		}
	}
	s.rules = append(s.rules, last...)
}

// readRule returns nil for a keyword that needs none.
func (r *Reader) readRule(s *Schema, n, keyword *source.Node) demander {
	switch keyword.Name {
	case "not":
		return r.notRule(s, keyword)
	case "if":
		return r.ifRule(s, n, keyword)
	case "oneOf":
		return r.oneOfRule(s, keyword)
	case "dependentRequired", "dependentSchemas", "dependencies":
		return r.dependentRule(s, keyword)
	case "propertyNames":
		return r.namesRule(keyword)
	case "patternProperties":
		return r.patternMembersRule(s, n, keyword)
	case "prefixItems", "items":
		if s.tuple != nil && keyword == cmp.Or(n.Own("prefixItems"), n.Own("items")) {
			return r.tupleRule(n, keyword)
		}
	case "contains":
		return r.containsRule(s, n, keyword)
	case "pattern":
		return patternRule(s, r.compile(keyword.Text()))
	case "multipleOf":
		return multipleRule(keyword.Float())
	case "format":
		return rangeRules[keyword.Text()]
	}
	return nil
}

func (r *Reader) notRule(s *Schema, keyword *source.Node) demander {
	if !r.canTest(s, keyword) {
		return nil
	}
	excluded := r.Read(keyword)
	return func(c *checker, value any) []demand {
		return refuseIf(c.fits(excluded, value), "must not fit the schema under not")
	}
}

func (r *Reader) ifRule(s *Schema, n, keyword *source.Node) demander {
	if !r.canTest(s, keyword) {
		return nil
	}
	condition := r.Read(keyword)
	then := r.Read(n.Own("then"))
	otherwise := r.Read(n.Own("else"))
	return func(c *checker, value any) []demand {
		if c.fits(condition, value) {
			return []demand{{schema: condition, value: value}, c.inPlace(s, then, value)}
		}
		return []demand{c.inPlace(s, otherwise, value)}
	}
}

// isExclusive is true of a oneOf whose choices only require members, or set bounds. Choices that are kinds of value
// overlap in many a real spec.
func isExclusive(oneOf *source.Node) bool {
	asks := func(keyword *source.Node) bool {
		return keyword.Name == "required" || strings.HasPrefix(keyword.Name, "min") || strings.HasPrefix(keyword.Name, "max")
	}
	isNoCondition := func(choice *source.Node) bool {
		has := func(keyword string) bool { return choice.Own(keyword) != nil }
		return choice.Is(source.Object) && !slices.ContainsFunc(choice.OwnMembers(), asks) ||
			slices.ContainsFunc([]string{"$ref", "type", "allOf", "properties", "additionalProperties", "items"}, has)
	}
	return len(withoutNull(oneOf)) <= 1 || !slices.ContainsFunc(oneOf.Items(), isNoCondition)
}

func (r *Reader) oneOfRule(s *Schema, keyword *source.Node) demander {
	if !isExclusive(keyword) {
		r.unenforced[overlapOfChoices] = true
		return nil
	}
	if len(withoutNull(keyword)) <= 1 || !r.canTest(s, keyword) {
		return nil
	}
	choices := r.readEach(keyword)
	return func(c *checker, value any) []demand {
		return refuseIf(c.countFitting(choices, value) > 1, "must fit only one choice of its oneOf")
	}
}

func (r *Reader) readEach(list *source.Node) []*Schema {
	return xslices.Map(list.Items(), func(n *source.Node) *Schema { return r.Read(n) })
}

// dependentRule takes, for each member, a list of the members that it needs, or a schema.
func (r *Reader) dependentRule(s *Schema, keyword *source.Node) demander {
	entries := keyword.Members()
	schemas := make([]*Schema, len(entries))
	for i, entry := range entries {
		schemas[i] = r.Read(entry)
	}
	return func(c *checker, value any) (demands []demand) {
		has := func(name string) bool {
			_, found := AsObject(value)[name]
			return found
		}
		for i, entry := range entries {
			if !has(entry.Name) {
				continue
			}
			demands = append(demands, c.inPlace(s, schemas[i], value))
			for _, needed := range entry.Items() {
				if !has(needed.Text()) && !c.excuses(s, needed.Text()) {
					demands = append(demands, demand{step: member(needed.Text()), refusal: "is required with " + entry.Name})
				}
			}
		}
		return demands
	}
}

func namesIn(value any) []string { return slices.Sorted(maps.Keys(AsObject(value))) }

func unsupported(name string) demand {
	return demand{refusal: fmt.Sprintf("property %q is unsupported", refusal.Excerpt(name))}
}

func (r *Reader) namesRule(keyword *source.Node) demander {
	allowed := r.Read(keyword)
	return func(c *checker, value any) []demand {
		for _, name := range namesIn(value) {
			if !c.fits(allowed, name) {
				return []demand{unsupported(name)}
			}
		}
		return nil
	}
}

// patternMembersRule also has the additionalProperties beside the patterns.
func (r *Reader) patternMembersRule(s *Schema, n, keyword *source.Node) demander {
	var patterns []*pattern
	var schemas []*Schema
	for _, entry := range keyword.Members() {
		patterns = append(patterns, r.compile(entry.Name))
		schemas = append(schemas, r.Read(entry))
	}
	if slices.Contains(patterns, nil) {
		s.evaluateAll()
		return nil
	}
	others := r.Read(n.Own("additionalProperties"))
	return func(c *checker, value any) (demands []demand) {
		for _, name := range namesIn(value) {
			before := len(demands)
			c.steps += len(patterns)
			for i, p := range patterns {
				if c.matches(p, name) {
					demands = append(demands, demand{schema: schemas[i], value: AsObject(value)[name], step: member(name)})
				}
			}
			if len(demands) == before && others != nil && !s.describes(name) {
				demands = append(demands, demand{schema: others, value: AsObject(value)[name], step: member(name)})
			}
		}
		return demands
	}
}

// tupleRule takes prefixItems, or items in either of its forms.
func (r *Reader) tupleRule(n, keyword *source.Node) demander {
	positions := r.readEach(keyword)
	rest := n.Own("items")
	if rest.Is(source.Array) {
		rest = n.Own("additionalItems")
	}
	others := r.Read(rest)
	return func(_ *checker, value any) (demands []demand) {
		for i, one := range AsList(value) {
			if i < len(positions) {
				demands = append(demands, demand{schema: positions[i], value: one, step: item(i)})
			} else if others != nil {
				demands = append(demands, demand{schema: others, value: one, step: item(i)})
			}
		}
		return demands
	}
}

func (r *Reader) containsRule(s *Schema, n, keyword *source.Node) demander {
	wanted := r.Read(keyword)
	least := count(cmp.Or(n.Own("minContains").Float(), new(1.0)))
	most := math.MaxInt
	if n.Own("maxContains").Float() != nil && r.canTest(s, keyword) {
		most = count(n.Own("maxContains").Float())
	}
	return func(c *checker, value any) (fitting []demand) {
		if AsList(value) == nil {
			return nil
		}
		for i, one := range AsList(value) {
			if c.fits(wanted, one) {
				fitting = append(fitting, demand{step: item(i)})
			}
		}
		return slices.Concat(fitting,
			refuseIf(len(fitting) < least, "must have %d or more items that fit contains", least),
			refuseIf(len(fitting) > most, "must have %d or fewer items that fit contains", most))
	}
}
