package mock

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file finds the objects that a request's path names. One object may have several paths in the spec, as
// /sites/1/deploys/2 and /deploys/2. It is stored under that of its collection's primary.

// join adds steps to a stored path. A dot is escaped where it would be a segment by itself.
func join(to string, steps ...string) string {
	for _, step := range steps {
		step = url.PathEscape(step)
		if strings.Trim(step, ".") == "" {
			step = strings.ReplaceAll(step, ".", "%2E")
		}
		to += "/" + step
	}
	return to
}

// folderOf is a stored path up to its last slash.
func folderOf(stored string) string { return strings.TrimSuffix(path.Dir(stored), "/") + "/" }

// listIn is the stored path of a collection's list, given those of the request's path.
func listIn(paths []string, c *openapi.Collection) string {
	return paths[c.Primary.Scope] + c.Primary.Tail
}

// storedPaths gives each start of the request's path its stored one. It tells found of each object on the way, which
// may correct that object's path.
func (q *request) storedPaths(found func(c *openapi.Collection, paths []string) error) ([]string, error) {
	paths := make([]string, 1, len(q.steps)+1)
	paths[0] = q.folder
	for depth := 0; depth <= len(q.steps); depth++ {
		if depth > 0 {
			paths = append(paths, join(paths[depth-1], q.steps[depth-1]))
		}
		for _, c := range q.Chain {
			if c.ItemDepth() != depth {
				continue
			}
			paths[depth] = join(listIn(paths, c), q.idsOf(c)...)
			if err := found(c, paths); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
}

// addresses are the request's list and object, for the journal.
func (q *request) addresses() (list, object string) {
	paths, _ := q.storedPaths(func(*openapi.Collection, []string) error { return nil })
	c := q.Subject()
	switch {
	case c == nil:
		return paths[len(paths)-1], ""
	case slices.Contains(q.Chain, c):
		object = paths[c.ItemDepth()]
	}
	return listIn(paths, c), object
}

// findObjects finds the subject and the objects above it, and refuses if one that must exist does not.
func (x *exchange) findObjects() (err error) {
	x.paths, err = x.storedPaths(func(c *openapi.Collection, paths []string) error {
		it, err := x.find(c, paths, x.idsOf(c))
		if err != nil {
			return err
		}
		if it != nil && c.Primary.Gathers == nil {
			paths[c.ItemDepth()] = it.ID // the path may have had its name
		}
		if c == x.Subject() {
			return x.takeSubject(c, paths, it)
		}
		x.above = append(x.above, it)
		if it == nil && c.Primary.Creatable && !x.isAssumed(c) {
			return x.notFound(c)
		}
		return nil
	})
	if err == nil && x.Role == openapi.Update && !x.NamesItem() {
		return x.findByBody()
	}
	return err
}

func (x *exchange) takeSubject(c *openapi.Collection, paths []string, it *item) error {
	listsIDs := c.Primary.Has(openapi.List) && c.IDs != nil && c.Primary.IDs[0].Member != ""
	canBeSeen := c.Primary.Creatable || c.Primary.Has(openapi.Get) || listsIDs
	switch {
	case it != nil, x.Role == openapi.Create, x.Upserts:
		x.subject = it
	case c.Singleton || !canBeSeen || x.isAssumed(c):
		x.subject = x.assume(c, paths, x.idsOf(c), c.Example)
	default:
		return x.notFound(c)
	}
	return nil
}

// isAssumed is true of an object that exists before any request, such as the account that the client signs in as.
func (x *exchange) isAssumed(c *openapi.Collection) bool {
	user, _, _ := x.call.Request.BasicAuth()
	return c.AlwaysExists || c.Primary.AlwaysExists || !c.Singleton && user == x.steps[c.ItemDepth()-1]
}

// idsOf are the values in the request's path that name an item of a collection on it.
func (q *request) idsOf(c *openapi.Collection) []string { return q.steps[c.Depth:c.ItemDepth()] }

func (x *exchange) notFound(c *openapi.Collection) error {
	return noSuch(c, strings.Join(x.idsOf(c), "/"))
}

func noSuch(c *openapi.Collection, id string) error {
	return refusal.NotFound.Errorf("There is no %s with the id %q.", c.Noun, refusal.Excerpt(id))
}

// findByBody is for a PUT to a collection, whose body says which item it is for.
func (x *exchange) findByBody() (err error) {
	c := x.Collection
	ids := x.pickedIDs(c, x.given())
	if ids == nil {
		return refusal.Invalidf(c.IDs[0].Member, "is required, to say which %s to update", c.Noun)
	}
	x.subject, err = x.find(c, x.paths, ids)
	if x.subject == nil && err == nil {
		return noSuch(c, ids[0])
	}
	return err
}

// find looks for an object by its id, then by its name, then among the spec's examples. It may return nil.
func (x *exchange) find(c *openapi.Collection, paths, ids []string) (*item, error) {
	id := join(listIn(paths, c), ids...)
	stored, err := objects.Kind.Find(x.tx, id)
	if stored == nil && err == nil {
		stored, err = x.findElsewhere(c, paths, ids)
	}
	parent := paths[c.Scope]
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		examples := x.examples(c, paths)
		i := indexOf(examples, id)
		if i >= 0 {
			return examples[i], nil
		}
		return nil, nil
	case stored.Status == objects.Removed:
		return nil, nil
	case c.Scope > c.Primary.Scope && stored.Under != parent && path.Dir(stored.Under) == path.Dir(parent):
		return nil, nil // it is another parent's
	}
	return decodeItem(c, stored, true)
}

// findElsewhere looks for an object that is not stored at the path that its id gives. It may return nil.
func (x *exchange) findElsewhere(c *openapi.Collection, paths, ids []string) (*objects.Object, error) {
	entry, err := x.findGathered(c, paths, ids...)
	if err != nil {
		return nil, err
	}
	if entry.ID != "" {
		return objects.Kind.Find(x.tx, entry.ID)
	}
	if x.Span.To > 0 && x.Span.To == c.ItemDepth() {
		former, err := objects.Kind.Find(x.tx, x.pathWithSpanJoined(paths))
		if former != nil || err != nil {
			return former, err
		}
	}
	list := listIn(paths, c)
	switch {
	case len(ids) != 1:
	case c.IDIsName() && c.IDInName(ids[0]) != ids[0]:
		return objects.FindByName(x.tx, list, ids[0])
	case (x.Role != openapi.Create || c != x.Collection) && c.TakesName():
		return objects.FindByName(x.tx, list, ids[0])
	case c.IDIsName(): // it may be stored under the whole of its name
		return objects.Kind.Find(x.tx, join(list, fullName(c, paths, ids[0])))
	}
	return nil, nil
}

func fullName(c *openapi.Collection, paths []string, id string) string {
	return c.Primary.FullName(strings.TrimPrefix(listIn(paths, c), paths[0]), id)
}
