package schema

import (
	"slices"

	"github.com/onceplane/onceplane/lab/openapi/source"
)

func isUnevaluated(keyword *source.Node) bool {
	return keyword.Name == "unevaluatedProperties" || keyword.Name == "unevaluatedItems"
}

// unevaluatedRule is about the members or the items that no other keyword of the part, or below it, is about.
func (r *Reader) unevaluatedRule(n, keyword *source.Node) demander {
	part := r.Read(n)
	rest := r.Read(keyword)
	return func(c *checker, value any) (demands []demand) {
		if (keyword.Name == "unevaluatedItems") != (AsList(value) != nil) || identityOf(value).length == 0 {
			return nil
		}
		e := &evaluation{checker: c, keyword: keyword, value: value, evaluated: map[step]bool{}}
		e.add(part)
		for _, child := range childrenOf(value) {
			if !e.isComplete && !e.evaluated[child.step] {
				child.schema = rest
				demands = append(demands, child)
			}
		}
		return demands
	}
}

func childrenOf(value any) (children []demand) {
	for i, one := range AsList(value) {
		children = append(children, demand{value: one, step: item(i)})
	}
	for _, name := range namesIn(value) {
		children = append(children, demand{value: AsObject(value)[name], step: member(name)})
	}
	return children
}

// An evaluation finds the members or the items of a value that schemas are about.
type evaluation struct {
	*checker
	keyword    *source.Node // that asks
	value      any
	added      []*Schema
	evaluated  map[step]bool
	isComplete bool // all of them are
}

func (e *evaluation) add(s *Schema) {
	if s == nil || e.hasGivenUp() || slices.Contains(e.added, s) {
		return
	}
	e.added = append(e.added, s)
	for _, variant := range s.Variants {
		if e.fits(variant, e.value) {
			e.add(variant)
		}
	}
	if AsList(e.value) != nil && s.describesAllItems || AsObject(e.value) != nil && s.describesAllMembers {
		e.isComplete = true
	}
	e.steps += len(s.properties)
	for _, p := range s.properties {
		if p.isDescribed {
			e.evaluated[member(p.Name)] = true
		}
	}
	for _, r := range s.rules {
		if !isUnevaluated(r.keyword) {
			e.addDemands(r.demands(e.checker, e.value))
		} else if r.keyword != e.keyword && r.keyword.Name == e.keyword.Name {
			e.isComplete = true
		}
	}
}

func (e *evaluation) addDemands(demands []demand) {
	e.steps += len(demands)
	for _, d := range demands {
		if d.step == (step{}) {
			e.add(d.schema)
		} else {
			e.evaluated[d.step] = true
		}
	}
}

// evaluateAll is for a schema of which a part is not known, and so may be about any member or item.
func (s *Schema) evaluateAll() {
	s.describesAllMembers = true
	s.describesAllItems = true
}
