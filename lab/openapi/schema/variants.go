package schema

import (
	"maps"
	"slices"
)

// maxTries is how many variants are tried, for a made-up value that fits a oneOf exactly once.
const maxTries = 4

// A choice is a given list or object, with all else that decides what a schema's variants make of it.
type choice struct {
	visit
	example identity
	whole   bool
}

type outcome struct {
	value any
	ok    bool
}

// fitVariant is [filling.fit] for a schema that has variants.
func (f *filling) fitVariant(s *Schema, m material) (any, bool) {
	key := choice{visit{s, identityOf(m.given)}, identityOf(m.example), m.whole}
	if key.value.length == 0 {
		return f.choose(s, m, f.fit)
	}
	result, known := f.chosen[key]
	if !known {
		if f.chosen == nil {
			f.chosen = map[choice]outcome{}
		}
		result.value, result.ok = f.choose(s, m, f.fit)
		f.chosen[key] = result
	}
	return result.value, result.ok
}

// choose makes the value by the variant that is nearest to the material.
func (f *filling) choose(s *Schema, m material, build func(*Schema, material) (any, bool)) (any, bool) {
	var ambiguous []any // each fits no variant, or several
	for _, i := range s.rank(Or(m.given, m.example)) {
		value, ok := build(s.Variants[i], m)
		if !ok {
			continue
		}
		if AsObject(m.given)[s.discriminator] == nil {
			value = s.withTag(i, value)
		}
		if !s.exclusive {
			return f.withOtherVariants(s, m, value), true
		}
		if m.given != nil || f.fitsOnce(s, value) { // another variant would lose what was given
			return value, true
		}
		ambiguous = append(ambiguous, value)
		if len(ambiguous) == maxTries || f.steps > maxFillSteps {
			break
		}
	}
	return First(ambiguous), ambiguous != nil
}

// withTag returns an object whose discriminator names the ith variant. It returns any other value as it is.
func (s *Schema) withTag(i int, value any) any {
	p := s.Variants[i].byName[s.discriminator]
	if p == nil || AsObject(value) == nil || s.tags[i] == "" || !p.Schema.Fits(s.tags[i]) {
		return value
	}
	tagged := maps.Clone(AsObject(value))
	tagged[s.discriminator] = s.tags[i]
	return tagged
}

// withOtherVariants adds the given members that only another choice of an anyOf has, if the value still fits then.
func (f *filling) withOtherVariants(s *Schema, m material, value any) any {
	made := AsObject(value)
	if made == nil || AsObject(m.given) == nil {
		return value
	}
	more := maps.Clone(made)
	for _, p := range s.Members() {
		_, isMade := made[p.Name]
		given := AsObject(m.given)[p.Name]
		if isMade || given == nil || !p.belongsIn(f.Side) {
			continue
		}
		if member, ok := f.keepGiven(p.Schema, given, m.depth+1); ok {
			more[p.Name] = member
		}
	}
	if len(more) == len(made) || !f.checker.fits(s, more) {
		return value
	}
	return more
}

func (f *filling) fitsOnce(s *Schema, value any) bool {
	fitting := 0
	for _, variant := range s.Variants {
		if f.checker.fits(variant, value) {
			fitting++
		}
	}
	return fitting == 1
}

// What counts for and against a variant, when the nearest to a value is sought.
const (
	scoreTagged    = 1000
	scoreMember    = 4
	scoreSameType  = 1
	scoreMissing   = -1
	scoreWrongEnum = -100
	scoreWrongType = -1 << 20
)

// rank orders the indexes of the variants, the one that keeps most of the value first. It looks one level deep.
func (s *Schema) rank(value any) []int {
	folded := Members{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(AsObject(value)))) {
		folded[Fold(name)] = AsObject(value)[name]
	}
	tag := Text(AsObject(value)[s.discriminator])
	order := make([]int, len(s.Variants))
	scores := make([]int, len(s.Variants))
	for i, variant := range s.Variants {
		order[i] = i
		scores[i] = variant.score(value, folded)
		if tag != "" && tag == s.tags[i] {
			scores[i] += scoreTagged
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	return order
}

// score also takes the value's members by their folded names.
func (s *Schema) score(value any, folded Members) (score int) {
	members := AsObject(value)
	switch {
	case value == nil:
		return 0
	case members == nil && (AsList(value) != nil && s.Is(Array) || s.Fits(value)):
		return scoreSameType
	case members == nil || !s.Is(Object):
		return scoreWrongType
	}
	for _, p := range s.properties {
		member, has := members[p.Name]
		if !has {
			member, has = folded[p.folded]
		}
		switch {
		case has && Text(member) != "" && p.Schema != nil && p.Schema.Enum != nil && !p.Schema.Fits(member):
			score += scoreWrongEnum
		case has:
			score += scoreMember
		case p.Required:
			score += scoreMissing
		}
	}
	return score
}
