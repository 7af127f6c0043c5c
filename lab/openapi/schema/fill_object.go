package schema

import (
	"maps"
	"slices"

	"github.com/onceplane/onceplane/internal/naming"
)

// This file makes an object, member by member.

func (f *filling) object(s *Schema, m material) Members {
	given := AsObject(m.given)
	made := make(Members, len(s.properties))
	if given == nil && f.isSpent(m) {
		return made
	}
	respelt := s.undeclaredByFoldedName(given)
	for _, p := range s.properties {
		from := material{example: AsObject(m.example)[p.Name], whole: m.whole, depth: m.depth + 1, name: p.folded}
		from.given, from.isGiven = given[p.Name]
		if !from.isGiven {
			from.given, from.isGiven = respelt[p.folded]
		}
		if s.label.tags != nil && p.Name == s.label.member && from.example == nil && p.Schema.Sample() == nil {
			from.example = s.label.tags[0]
		}
		switch {
		case !p.belongsIn(f.Side) && (f.Side == Request || !p.Required):
			continue
		case !p.belongsIn(f.Side): // required and write-only: a stand-in, so that a password is not sent back
			from.given = nil
			from.isGiven = false
		case !from.isGiven && f.Side == Response && IsError(p.folded):
			from.given = Absent{}
		}
		if value, ok := f.fill(p.Schema, from, p.Required || len(made) < count(s.minProperties)); ok {
			made[p.Name] = value
		}
	}
	if !s.closed && (s.open || len(s.properties) == 0) {
		f.addOthers(s, m, made)
	}
	if s.rules != nil && !m.whole {
		return f.withinRules(s, m, made)
	}
	return made
}

// withinRules adds or removes one optional member that was not given, if that makes an object keep its rules.
func (f *filling) withinRules(s *Schema, m material, made Members) Members {
	if f.rules.firstBrokenRule(s, made) == nil {
		return made
	}
	for _, p := range slices.Backward(s.properties) {
		_, isGiven := Lookup(AsObject(m.given), p.Name)
		if isGiven || p.Required || !p.belongsIn(f.Side) || f.isSpent(m) {
			continue
		}
		other := maps.Clone(made)
		delete(other, p.Name)
		if len(other) == len(made) {
			other[p.Name], _ = f.fill(p.Schema, material{whole: true, depth: m.depth + 1, name: p.folded}, true)
		}
		if f.rules.firstBrokenRule(s, other) == nil && !f.rules.hasGivenUp() {
			return other
		}
	}
	return made
}

// undeclaredByFoldedName has the members whose exact names are no property's.
func (s *Schema) undeclaredByFoldedName(members Members) (undeclared Members) {
	for name, value := range members {
		if s.byName[name] != nil {
			continue
		}
		if undeclared == nil {
			undeclared = Members{}
		}
		undeclared[naming.Fold(name)] = value
	}
	return undeclared
}

// addOthers keeps the members of a map, such as labels.
func (f *filling) addOthers(s *Schema, m material, made Members) {
	others := AsObject(m.given)
	if others == nil {
		others = AsObject(m.example)
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		if s.Member(name) != nil {
			continue
		}
		if value, ok := f.keepGiven(s.additional, others[name], m.depth+1); ok {
			made[name] = value
		}
	}
	if len(made) < count(s.minProperties) {
		made["key"], _ = f.fill(s.additional, material{depth: m.depth + 1}, true)
	}
}

// keepGiven fits an optional member, and adds to it only what is required.
func (f *filling) keepGiven(s *Schema, given any, depth int) (any, bool) {
	return f.fill(s, material{given: given, isGiven: true, whole: true, depth: depth}, false)
}
