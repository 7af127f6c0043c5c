package schema

import (
	"maps"
	"slices"
)

// KeepReadOnly returns a copy of a changed value whose read-only members are as in the old one, which may be nil. The
// schemas of the request come before this one. A nested id stays as it was sent, since it refers to another object.
func (s *Schema) KeepReadOnly(old, changed Members, request []*Schema) Members {
	return AsObject(s.keepReadOnly(old, changed, request, false))
}

var idNames = []string{"id", "uuid", "sid"}

func (s *Schema) keepReadOnly(old, changed any, request []*Schema, isNested bool) any {
	if s == nil && len(request) == 0 {
		return changed
	}
	switch changed := changed.(type) {
	case []any:
		request = partsOf(request, (*Schema).Items)
		items := make([]any, len(changed))
		for i, one := range changed {
			items[i] = s.Items().keepReadOnly(sameItem(AsList(old), i, one), one, request, true)
		}
		return items
	case Members:
		s = s.Picked(changed)
		request = partsOf(request, func(s *Schema) *Schema { return s.Picked(changed) })
		isKept := func(name string) bool {
			return s.isReadOnly(name, request) && (!isNested || !slices.Contains(idNames, name))
		}
		members := make(Members, len(changed))
		for name, value := range changed {
			if !isKept(name) {
				of := func(s *Schema) *Schema { return s.MemberSchema(name) }
				members[name] = of(s).keepReadOnly(AsObject(old)[name], value, partsOf(request, of), true)
			}
		}
		for name, value := range AsObject(old) {
			if isKept(name) {
				members[name] = value
			}
		}
		return members
	}
	return changed
}

// partsOf leaves out those that are nil.
func partsOf(schemas []*Schema, part func(*Schema) *Schema) (parts []*Schema) {
	for _, s := range schemas {
		if part(s) != nil {
			parts = append(parts, part(s))
		}
	}
	return parts
}

// sameItem returns the old item at a position, unless its id shows that it is another.
func sameItem(old []any, i int, changed any) any {
	if i >= len(old) || Text(AsObject(old[i])["id"]) != Text(AsObject(changed)["id"]) {
		return nil
	}
	return old[i]
}

// isReadOnly is false of a member that any variant lets a request set.
func (s *Schema) isReadOnly(name string, request []*Schema) bool {
	i := slices.IndexFunc(request, func(sent *Schema) bool { return sent.Member(name) != nil })
	if i >= 0 {
		s = request[i]
	}
	isWritable := func(s *Schema) bool { return s.Member(name) != nil && s.Member(name).belongsIn(Request) }
	return s.Member(name) != nil && !s.orAVariant(isWritable)
}

// KeepRequired returns a copy of a changed object that still has each required member that the old one had, at any
// depth. One that the change has removed is null if it may be, and otherwise as it was. [Filler.Fill] would put an
// example there.
func (s *Schema) KeepRequired(old, changed Members) Members {
	if s == nil || old == nil {
		return changed
	}
	kept := maps.Clone(changed)
	for _, p := range s.properties {
		before, had := old[p.Name]
		now := changed[p.Name]
		switch {
		case AsObject(now) != nil:
			kept[p.Name] = p.Schema.KeepRequired(AsObject(before), AsObject(now))
		case now != nil || !had || !p.Required:
		case p.Schema.keepsNull():
			kept[p.Name] = nil
		default:
			kept[p.Name] = before
		}
	}
	return kept
}
