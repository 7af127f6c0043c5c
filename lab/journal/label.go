package journal

import "strings"

// A Label says which API an operation belongs to.
type Label struct {
	API string
	// Qualifies puts the API's name in front of each ID, as in "mail POST /send". It is set where the user has
	// several APIs.
	Qualifies bool
}

// ID returns that of the operation which its API calls own.
func (l Label) ID(own string) string {
	if !l.Qualifies {
		return own
	}
	return l.API + " " + own
}

// Label returns the one that the operation was made with.
func (o *Operation) Label() Label { return Label{API: o.API, Qualifies: o.Qualified} }

// OwnID is the ID without the API's name.
func (o *Operation) OwnID() string { return strings.TrimPrefix(o.ID, o.Label().ID("")) }

// Namespace is equal for operations whose paths, ids and tags can mean the same thing. Each of the user's several
// APIs has one of its own. The emulator's APIs share their resources, and so have one together.
func (o *Operation) Namespace() string {
	if !o.Qualified {
		return ""
	}
	return o.API
}

// IsNamed is [Names] for this operation.
func (o *Operation) IsNamed(name string) bool { return Names(name, o.API, o.ID) }

// OwnID takes the API's name off the front of an operation's ID, if it is there.
func OwnID(api, id string) string {
	rest, hasName := strings.CutPrefix(id, api)
	own, hasSpace := strings.CutPrefix(rest, " ")
	if !hasName || !hasSpace {
		return id
	}
	return own
}

// Names reports whether a name that a user wrote means an API's operation. It may have the API's name in front or not.
func Names(name, api, id string) bool { return OwnID(api, name) == OwnID(api, id) }

// Spellings returns the names that mean an API's operation, its ID first.
func Spellings(api, id string) []string {
	own := OwnID(api, id)
	if own != id {
		return []string{id, own}
	}
	return []string{id, api + " " + id}
}
