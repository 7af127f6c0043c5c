package schema

import "slices"

// Grow adds a member to each object within the value that could gain one in a later version of the API. That is one
// with named members: in a map, a new member would be data. The value still fits its schema.
func (s *Schema) Grow(value any, name string, added any) {
	for _, item := range AsList(value) {
		s.Items().Grow(item, name, added)
	}
	members := AsObject(value)
	for own, member := range members {
		if p := s.Member(own); p != nil {
			p.Schema.Grow(member, name, added)
		} else {
			s.Others().Grow(member, name, added)
		}
	}
	if members != nil && len(s.Members()) > 0 && !s.isFixed() && !slices.ContainsFunc(s.Variants, (*Schema).isFixed) {
		members[name] = added
	}
}

// isFixed reports whether a new member would break the schema, or pass for an entry of a map.
func (s *Schema) isFixed() bool {
	return s.closed || s.most != nil || s.additional != nil || s.Variants == nil && s.Is(Object) && len(s.properties) == 0
}
