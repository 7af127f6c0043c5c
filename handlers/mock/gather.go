package mock

import (
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file is for a collection whose objects are stored in more than one list.

// gathered returns all that such a collection has, oldest first. It returns nil for any other, or if there are none.
func (x *exchange) gathered(c *openapi.Collection, paths []string) ([]objects.Entry, error) {
	own := listIn(paths, c)
	if c.Primary.Gathers != nil {
		return objects.Entries(x.tx, paths[c.Primary.Scope], "/"+path.Base(own), func(list string) bool {
			return list == own || x.isGathered(c.Primary, strings.TrimPrefix(list, paths[0]))
		})
	}
	if isNamedList(c) {
		return x.withFormerItem(own)
	}
	former := x.formerList(paths, c)
	if former == "" {
		return nil, nil
	}
	count, err := objects.Count(x.tx, former)
	if count == 0 {
		return nil, err
	}
	return objects.Entries(x.tx, paths[0], "", func(list string) bool { return list == own || list == former })
}

// isOneList reports whether all of the collection's objects are sure to be in its own list.
func (x *exchange) isOneList(c *openapi.Collection) bool {
	return c.Gathers == nil && !isNamedList(c) && x.formerList(x.paths, c) == ""
}

func isNamedList(c *openapi.Collection) bool {
	return c.Tail == "" && c.Scope > 0 && c.Has(openapi.List)
}

// withFormerItem is for a list that a parameter names. An object has the list's own path, if it was stored when that
// was taken for an item's.
func (x *exchange) withFormerItem(list string) ([]objects.Entry, error) {
	position, err := objects.Position(x.tx, list)
	if position == 0 {
		return nil, err
	}
	entries, err := objects.Entries(x.tx, "", list, func(other string) bool { return other == list })
	return slices.Insert(entries, 0, objects.Entry{ID: list, List: list, Position: position}), err
}

func (x *exchange) isGathered(wide *openapi.Collection, list string) bool {
	primaries := x.spec.PrimariesOf(list)
	return len(primaries) > 0 && slices.Contains(wide.Gathers, primaries[0])
}

// formerList is where a collection's objects are, if they were stored when the spec was understood in another way. It is
// empty for one that cannot have such objects.
func (q *request) formerList(paths []string, c *openapi.Collection) string {
	switch {
	case !c.Has(openapi.Create):
	case q.Span.To > 0 && q.Span.To == c.Scope:
		return q.pathWithSpanJoined(paths) + c.Tail
	case c.IsView(): // it was not taken for one
		return paths[c.Scope] + c.Tail
	}
	return ""
}

// pathWithSpanJoined is the stored path up to the end of the operation's span, with all of that as one step.
func (q *request) pathWithSpanJoined(paths []string) string {
	return join(paths[q.Span.From], strings.Join(q.steps[q.Span.From:q.Span.To], "/"))
}

// findGathered returns the oldest of the gathered objects that has the id, or else the zero entry. Of several ids, the
// last is the object's name, and the others tell its parent's list from those of other parents.
func (x *exchange) findGathered(c *openapi.Collection, paths []string, ids ...string) (found objects.Entry, err error) {
	if len(ids) == 0 {
		return found, nil
	}
	all, err := x.gathered(c, paths)
	parent := join("", ids[:len(ids)-1]...) + "/"
	for _, entry := range all {
		isNamed := len(ids) > 1 && entry.Name == ids[len(ids)-1]
		if entry.ID == join(entry.List, ids...) || isNamed && strings.Contains(entry.List, parent) {
			return entry, err
		}
		if isNamed && found.ID == "" {
			found = entry
		}
	}
	return found, err
}
