package schema

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
)

// This file finds where a request may say more than a response can hold.

// Lost returns the dotted paths of the members whose sent values [Filler.Fill] has dropped or replaced. A value that
// is still there in another form, as 7 is in "7" or in {"id": 7}, is not lost. Nor is one that no response has room for.
func (s *Schema) Lost(sent, made Members) (paths []string) {
	s = s.Picked(made)
	for _, name := range namesIn(sent) {
		p := s.Member(name)
		if p == nil && s.Others() == nil || p != nil && !p.belongsIn(Response) {
			continue
		}
		kept := made[name]
		if p != nil {
			kept = Or(kept, made[p.Name])
		}
		for _, inner := range s.MemberSchema(name).lostIn(sent[name], kept) {
			paths = append(paths, strings.TrimSuffix(name+"."+inner, "."))
		}
	}
	return paths
}

// lostIn is [Schema.Lost] for any value. The empty path is the value itself.
func (s *Schema) lostIn(sent, made any) (paths []string) {
	isSameAs := func(sent, made any) bool {
		return Text(made) != "" && naming.Fold(Text(sent)) == naming.Fold(Text(made))
	}
	isNamedBy := func(member string) bool { return isSameAs(sent, AsObject(made)[member]) }
	items := xslices.Without(AsList(sent), func(item any) bool { return item == nil })
	switch {
	case Text(sent) != "" && sent == made, Text(sent) == "" && len(items)+len(AsObject(sent)) == 0: // the same, or no value
		return nil
	case AsObject(sent) != nil && AsObject(made) != nil:
		return s.Lost(AsObject(sent), AsObject(made))
	case items != nil && len(AsList(made)) == len(AsList(sent)):
		items = AsList(sent)
	case items != nil && len(AsList(made)) == len(items):
	case isSameAs(Or(AsObject(sent)["id"], sent), made), slices.ContainsFunc(namesIn(made), isNamedBy):
		return nil
	default:
		return []string{""}
	}
	for i, item := range items {
		paths = append(paths, s.itemAt(i).lostIn(item, AsList(made)[i])...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Narrower returns the names of the members for which a request's schema allows a value that this one does not.
func (s *Schema) Narrower(request *Schema) []string {
	return s.narrower(request, map[[2]*Schema]bool{})
}

// narrower takes the verdicts of [Schema.covers] so far.
func (s *Schema) narrower(request *Schema, verdicts map[[2]*Schema]bool) (names []string) {
	for _, sent := range request.Members() {
		shown := s.Member(sent.Name)
		isShown := shown != nil && shown.belongsIn(Response)
		if isShown && sent.belongsIn(Request) && !shown.Schema.covers(sent.Schema, verdicts) {
			names = append(names, sent.Name)
		}
	}
	return names
}

// covers reports whether the schema holds every value of the other. It goes by the keywords that shape a value.
func (s *Schema) covers(other *Schema, verdicts map[[2]*Schema]bool) bool {
	if s == nil || other == nil || s == other {
		return s == nil || s == other
	}
	pair := [2]*Schema{s, other}
	verdict, known := verdicts[pair]
	if known || len(verdicts) > maxFillSteps {
		return verdict
	}
	verdicts[pair] = true // for a schema that contains itself
	switch {
	case other.Variants != nil:
		verdict = !slices.ContainsFunc(other.Variants, func(v *Schema) bool { return !s.covers(v, verdicts) })
	case other.Enum != nil:
		verdict = !slices.ContainsFunc(other.Enum, func(value any) bool { return Text(value) != "" && !s.Holds(value) })
	case s.Variants != nil:
		verdict = slices.ContainsFunc(s.Variants, func(v *Schema) bool { return v.covers(other, verdicts) })
	default:
		verdict = s.coversOwnLevel(other) && s.items.covers(other.items, verdicts) && s.narrower(other, verdicts) == nil
	}
	verdicts[pair] = verdict
	return verdict
}

func (s *Schema) coversOwnLevel(other *Schema) bool {
	lacks := func(kind string) bool { return !s.Is(kind) && (kind != Integer || !s.Is(Number)) }
	reaches := func(own, others *float64, direction float64) bool {
		return own == nil || others != nil && (*own-*others)*direction >= 0
	}
	hasTypes := s.types == nil || other.types != nil && !slices.ContainsFunc(other.types, lacks)
	hasForm := (s.pattern == nil || s.pattern == other.pattern) &&
		(checkedFormats()[s.Format] == nil || s.Format == other.Format)
	return s.Enum == nil && hasTypes && hasForm &&
		reaches(s.maximum, other.maximum, 1) && reaches(s.minimum, other.minimum, -1) &&
		reaches(s.maxLength, other.maxLength, 1) && reaches(s.maxItems, other.maxItems, 1) &&
		(count(s.minLength) <= max(1, count(other.minLength)))
}
