package schema

import (
	"maps"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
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
	key := choice{visit{schema: s, value: identityOf(m.given)}, identityOf(m.example), m.whole}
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
	for _, i := range f.order(s, m) {
		value, ok := build(s.Variants[i], m)
		if !ok {
			continue
		}
		if AsObject(m.given)[s.labels[i].member] == nil {
			value = s.withTag(i, value)
		}
		if !s.exclusive || m.given != nil { // another variant would lose what was given
			return f.withOtherVariants(s, m, value), true
		}
		if f.checker.countFitting(s.Variants, value) == 1 {
			return value, true
		}
		ambiguous = append(ambiguous, value)
		if len(ambiguous) == maxTries || f.steps > maxFillSteps {
			break
		}
	}
	return First(ambiguous), ambiguous != nil
}

// order is [Schema.rank], unless the nearest variant cannot hold a given member and another holds the whole object.
func (f *filling) order(s *Schema, m material) []int {
	order := s.rank(Or(m.given, m.example))
	if AsObject(m.given) == nil || !f.losesAMember(s.Variants[order[0]], m.given) {
		return order
	}
	candidates := s.candidates(m.given)
	holder := slices.IndexFunc(order, func(i int) bool {
		return slices.Contains(candidates, s.Variants[i]) && f.sent.fits(s.Variants[i], m.given)
	})
	if holder > 0 {
		order[0], order[holder] = order[holder], order[0]
	}
	return order
}

func (f *filling) losesAMember(s *Schema, given any) bool {
	for child := range s.children(given) {
		if child.value != nil && !f.sent.fits(child.schema, child.value) {
			return true
		}
	}
	return false
}

// withTag returns an object whose discriminator names the ith variant. It returns any other value as it is.
func (s *Schema) withTag(i int, value any) any {
	l := s.labels[i]
	p := s.Variants[i].byName[l.member]
	if p == nil || AsObject(value) == nil || l.tags == nil || !p.Schema.Fits(l.tags[0]) {
		return value
	}
	tagged := maps.Clone(AsObject(value))
	tagged[l.member] = l.tags[0]
	return tagged
}

// withOtherVariants adds the given members that only another choice has, if the value fits no worse then.
func (f *filling) withOtherVariants(s *Schema, m material, value any) any {
	made := AsObject(value)
	if made == nil || AsObject(m.given) == nil {
		return value
	}
	candidates := s.candidates(made)
	more := maps.Clone(made)
	for _, variant := range candidates {
		for _, p := range variant.properties {
			_, isMade := more[p.Name]
			given := AsObject(m.given)[p.Name]
			if isMade || given == nil || !p.belongsIn(f.Side) {
				continue
			}
			if Text(given) != "" { // a scalar stays as it is, even one that this choice would refuse
				more[p.Name] = given
			} else if member, ok := f.keepGiven(p.Schema, given, m.depth+1); ok {
				more[p.Name] = member
			}
		}
	}
	if len(more) == len(made) || !f.checker.fits(s, more) {
		return value
	}
	if s.exclusive && f.checker.countFitting(candidates, more) > f.checker.countFitting(candidates, made) {
		return value
	}
	return more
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
	for _, name := range slices.Backward(namesIn(value)) {
		folded[naming.Fold(name)] = AsObject(value)[name]
	}
	candidates := map[*Schema]bool{}
	for _, variant := range s.candidates(value) {
		candidates[variant] = true
	}
	order := make([]int, len(s.Variants))
	scores := make([]int, len(s.Variants))
	for i, variant := range s.Variants {
		order[i] = i
		scores[i] = variant.score(value, folded)
		if candidates[variant] {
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
	case members == nil && (AsList(value) != nil && s.Is(Array) || s.Holds(value)):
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
		case has && Text(member) != "" && p.Schema != nil && p.Schema.Enum != nil && !p.Schema.Holds(member):
			score += scoreWrongEnum
		case has:
			score += scoreMember
		case p.Required:
			score += scoreMissing
		}
	}
	return score
}
