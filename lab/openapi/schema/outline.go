package schema

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/lab/newfields"
)

// Outline is the schema as the fault new_fields needs it.
func (s *Schema) Outline() newfields.Outline { return outline{}.with(s) }

// An outline is every schema that may describe one value, each once. None of them has variants.
type outline []*Schema

func (o outline) with(s *Schema) outline {
	if s == nil || slices.Contains(o, s) {
		return o
	}
	if s.Variants == nil {
		o = append(o, s)
	}
	for _, variant := range slices.Concat(s.Variants, s.Subtypes()) {
		o = o.with(variant)
	}
	return o
}

func (o outline) Member(name string) newfields.Outline {
	var member outline
	for _, s := range o {
		p := cmp.Or(s.byName[name], &Property{Schema: s.additional})
		member = member.with(p.Schema)
	}
	return member
}

func (o outline) Item() newfields.Outline {
	var item outline
	for _, s := range o {
		item = item.with(s.items)
	}
	return item
}

func (o outline) TakesNewMember() bool {
	hasNamedMembers := func(s *Schema) bool { return len(s.properties) > 0 }
	return slices.ContainsFunc(o, hasNamedMembers) && !slices.ContainsFunc(o, (*Schema).isFixed)
}

// isFixed reports whether a new member would break the schema, or pass for an entry of a map.
func (s *Schema) isFixed() bool {
	others := s.additional
	isMap := others != nil && (others.types != nil || others.Variants != nil || others.Enum != nil)
	return s.Is(Object) && (s.closed || s.maxProperties != nil || s.Enum != nil || isMap || len(s.properties) == 0)
}
