package mock

import (
	"maps"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file works on an object's members, whose names a request may spell in another way than the schema.

// copyOf is never nil.
func copyOf(members schema.Members) schema.Members {
	copied := make(schema.Members, len(members))
	maps.Copy(copied, members)
	return copied
}

// set replaces a member, however its name was spelt.
func set(members schema.Members, name string, value any) {
	folded := naming.Fold(name)
	for other := range members {
		if naming.Fold(other) == folded {
			delete(members, other)
		}
	}
	members[name] = value
}

// replaced keeps the members that the request leaves out, since most of those are the server's.
func replaced(s *schema.Schema, old, given schema.Members) schema.Members {
	members := maps.Clone(old)
	for name, value := range given {
		members[spellingIn(s, name)] = value
	}
	return members
}

// merged applies a merge patch (RFC 7396) whose names may be spelt in another way than the object's.
func merged(s *schema.Schema, old, patch schema.Members) schema.Members {
	members := copyOf(old)
	for name, value := range patch {
		name = spellingIn(s, name)
		switch {
		case value == nil:
			delete(members, name)
		case schema.AsObject(value) != nil:
			members[name] = merged(nil, schema.AsObject(old[name]), schema.AsObject(value)) // it may be a map
		default:
			members[name] = value
		}
	}
	return members
}

// spellingIn is a member's name as the schema has it. Any other name stays, since in a map two spellings are two keys.
func spellingIn(s *schema.Schema, name string) string {
	p := s.Member(name)
	if p != nil {
		return p.Name
	}
	return name
}

// withUndeclared adds to an object of the schema the given members that the schema lacks. Another response, or a
// later spec, may have them.
func withUndeclared(s *schema.Schema, made any, given schema.Members) schema.Members {
	members := copyOf(schema.AsObject(made))
	for name, value := range given {
		_, absent := value.(schema.Absent)
		_, has := members[name]
		if !has && !absent && s.Member(name) == nil {
			members[name] = value
		}
	}
	return members
}

// properties returns those of the names that the schema has.
func properties(s *schema.Schema, names []string) (found []*schema.Property) {
	for _, name := range names {
		p := s.Member(name)
		if p != nil && p.Schema != nil {
			found = append(found, p)
		}
	}
	return found
}

// declaredIn removes the members that the schema lacks, and returns the rest.
func declaredIn(s *schema.Schema, members schema.Members) schema.Members {
	maps.DeleteFunc(members, func(name string, _ any) bool { return s.Member(name) == nil })
	return members
}

// textOf is a scalar member, however its name is spelt. It is empty if there is none.
func textOf(members schema.Members, name string) string {
	value, _ := schema.Lookup(members, name)
	return schema.Text(value)
}
