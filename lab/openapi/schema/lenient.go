package schema

import (
	"encoding/json"
	"maps"
)

// asMeant returns a request's value as its sender meant it. It drops each read-only member, and each null that stands
// for a member that need not be there. It also quotes a number that stands for "an id or a name": specs call that a
// string, and their own SDKs send the id as it is.
func (s *Schema) asMeant(value any) any {
	switch typed := value.(type) {
	case json.Number:
		if s != nil && s.idOrName && !s.Fits(value) {
			return typed.String()
		}
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = s.Items().asMeant(item)
		}
		return items
	case Members:
		s = s.Picked(value)
		members := make(Members, len(typed))
		for name, member := range typed {
			p := s.Member(name)
			switch {
			case s.isReadOnly(name, nil):
			case p == nil && member != nil:
				members[name] = s.Others().asMeant(member)
			case p != nil && (member != nil || p.Required):
				members[name] = p.Schema.asMeant(member)
			}
		}
		return members
	}
	return value
}

// belongsIn is false of a read-only member in a request, and of a write-only one in a response.
func (p *Property) belongsIn(side Side) bool {
	return p.Schema == nil || side == Request && !p.Schema.ReadOnly || side == Response && !p.Schema.WriteOnly
}

// excuses reports whether a member is the other side's to send.
func (c *checker) excuses(s *Schema, name string) bool {
	return s.byName[name] != nil && !s.byName[name].belongsIn(c.side)
}

// inPlace holds a value of s to a further schema, such as that under then. That one may require a member which only s
// marks as read-only or write-only, so such a member gets [Absent] for a stand-in.
func (c *checker) inPlace(s, further *Schema, value any) demand {
	for _, p := range further.Members() {
		_, isSent := AsObject(value)[p.Name]
		if p.Required && !isSent && AsObject(value) != nil && c.excuses(s, p.Name) {
			members := maps.Clone(AsObject(value))
			members[p.Name] = Absent{}
			value = members
		}
	}
	return demand{schema: further, value: value}
}
