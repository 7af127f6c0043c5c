package schema

import (
	"maps"
	"slices"
)

// mostTries is how many variants are tried, for a value that fits a oneOf exactly once.
const mostTries = 4

// choose makes the value by the variant that is nearest to the material.
func (f *Filler) choose(s *Schema, m material, build func(*Schema, material) (any, bool)) (first any, found bool) {
	tries, guide := 0, m.given
	if guide == nil {
		guide = m.example
	}
	for _, i := range s.rank(guide) {
		variant := s.Variants[i]
		value, ok := build(variant, m)
		if !ok {
			continue
		}
		if p := variant.byName[s.tag]; p != nil && AsObject(value) != nil && AsObject(m.given)[s.tag] == nil && s.tags[i] != "" && p.Schema.Fits(s.tags[i]) {
			value = maps.Clone(AsObject(value))
			AsObject(value)[s.tag] = s.tags[i]
		}
		if !s.exclusive {
			return f.withOtherVariants(s, m, value), true
		}
		if m.whole && m.given != nil || s.fitsOnce(value, f.Side) {
			return value, true
		}
		if !found {
			first, found = value, true
		}
		if tries++; tries == mostTries || m.given != nil || f.steps > mostFillings {
			break // another variant would lose what was given
		}
	}
	return first, found
}

// withOtherVariants adds the given members that only another choice of an anyOf has, if the value still fits then.
func (f *Filler) withOtherVariants(s *Schema, m material, value any) any {
	made := AsObject(value)
	if made == nil || AsObject(m.given) == nil {
		return value
	}
	more := maps.Clone(made)
	for _, p := range s.Members() {
		_, has := made[p.Name]
		if given := AsObject(m.given)[p.Name]; !has && given != nil && p.belongsIn(f.Side) {
			if member, ok := f.fill(p.Schema, material{given: given, has: true, whole: true, depth: m.depth + 1}, false); ok {
				more[p.Name] = member
			}
		}
	}
	if len(more) == len(made) || !s.fits(more, f.Side) {
		return value
	}
	return more
}

func (s *Schema) fitsOnce(value any, side Side) bool {
	fitting := 0
	for _, variant := range s.Variants {
		if variant.fits(value, side) {
			fitting++
		}
	}
	return fitting == 1
}

// rank orders the indexes of the variants, the one that keeps most of the value first.
func (s *Schema) rank(value any) []int {
	order, scores := make([]int, len(s.Variants)), make([]int, len(s.Variants))
	for i, variant := range s.Variants {
		order[i], scores[i] = i, variant.affinity(value)
		if tag := Text(AsObject(value)[s.tag]); tag != "" && tag == s.tags[i] {
			scores[i] += 1000
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	return order
}

func (s *Schema) affinity(value any) (score int) {
	members := AsObject(value)
	switch {
	case value == nil:
		return 0
	case members == nil && (AsList(value) != nil && s.Is(Array) || s.Fits(value)):
		return 1
	case members == nil || !s.Is(Object):
		return -1 << 20
	}
	for _, p := range s.properties {
		member, has := Lookup(members, p.Name)
		switch {
		case has && Text(member) != "" && p.Schema != nil && p.Schema.Enum != nil && !p.Schema.Fits(member):
			score -= 100
		case has:
			score += 4
		case p.Required:
			score--
		}
	}
	return score
}
