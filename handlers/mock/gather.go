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
	under := paths[c.Primary.Scope]
	if c.Primary.Gathers != nil {
		return objects.Entries(x.tx, under, "/"+path.Base(own), func(list string) bool {
			return list == own || x.isGathered(c.Primary, strings.TrimPrefix(list, paths[0]))
		})
	}
	former := formerList(paths, c)
	if former == "" {
		return nil, nil
	}
	count, err := objects.Count(x.tx, former)
	if count == 0 {
		return nil, err
	}
	return objects.Entries(x.tx, under, "", func(list string) bool { return list == own || list == former })
}

func (x *exchange) isGathered(wide *openapi.Collection, list string) bool {
	primaries := x.spec.PrimariesOf(list)
	return len(primaries) > 0 && slices.Contains(wide.Gathers, primaries[0])
}

// formerList is where a view has stored its objects, if it was not taken for one at the time. It is empty for a
// collection that cannot have such objects.
func formerList(paths []string, c *openapi.Collection) string {
	if !c.IsView() || !c.Has(openapi.Create) {
		return ""
	}
	return paths[c.Scope] + c.Tail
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
