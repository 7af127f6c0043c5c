package schema

import "maps"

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
		switch now := changed[p.Name]; {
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
