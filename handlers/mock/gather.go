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
		return q.unspelt(paths) + c.Tail
	case c.IsView(): // it was not taken for one
		return paths[c.Scope] + c.Tail
	}
	return ""
}

// unspelt is the stored path up to the end of the operation's span, with all of that as one step.
func (q *request) unspelt(paths []string) string {
	return join(paths[q.Span.From], strings.Join(q.steps[q.Span.From:q.Span.To], "/"))
}

// findGathered returns the oldest of the gathered objects that has the id, or else the zero entry.
func (x *exchange) findGathered(c *openapi.Collection, paths []string, ids ...string) (objects.Entry, error) {
	all, err := x.gathered(c, paths)
	for _, entry := range all {
		if entry.ID == join(entry.List, ids...) {
			return entry, err
		}
	}
	return objects.Entry{}, err
}
