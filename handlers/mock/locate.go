package mock

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file finds the objects that a request's path names. One object may have several paths in the spec, as
// /sites/1/deploys/2 and /deploys/2. It is stored under that of its collection's home.

// join adds steps to a stored path. A dot is escaped where it would be a segment by itself.
func join(to string, steps ...string) string {
	for _, step := range steps {
		if step = url.PathEscape(step); strings.Trim(step, ".") == "" {
			step = strings.ReplaceAll(step, ".", "%2E")
		}
		to += "/" + step
	}
	return to
}

// listIn is the stored path of a collection's list, given those of the request's path.
func listIn(paths []string, c *openapi.Collection) string { return paths[c.Home.Scope] + c.Home.Tail }

// storedPaths gives each start of the request's path its stored one. It tells found of each object on the way, which
// may correct that object's path.
func (q *request) storedPaths(found func(c *openapi.Collection, paths []string) error) ([]string, error) {
	paths := make([]string, 1, len(q.steps)+1)
	for depth := 0; depth <= len(q.steps); depth++ {
		if depth > 0 {
			paths = append(paths, join(paths[depth-1], q.steps[depth-1]))
		}
		for _, c := range q.Chain {
			if c.ItemDepth() != depth {
				continue
			}
			paths[depth] = join(listIn(paths, c), q.steps[c.Depth:depth]...)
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

// walk finds the subject and the objects above it, and refuses if one that must exist does not.
func (x *exchange) walk() (err error) {
	x.paths, err = x.storedPaths(func(c *openapi.Collection, paths []string) error {
		it, err := x.find(c, paths, x.steps[c.Depth:c.ItemDepth()])
		if err != nil {
			return err
		}
		if it != nil {
			paths[c.ItemDepth()] = it.ID // the path may have had its name
		}
		if c == x.Subject() {
			return x.takeSubject(c, paths, it)
		}
		if x.above = append(x.above, it); it == nil && c.Home.Creatable && !x.isTakenForGranted(c) {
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
	canBeSeen := c.Home.Creatable || c.Home.First(openapi.Get) != nil || c.Home.First(openapi.List) != nil && c.IDs != nil && c.Home.IDs[0].Member != ""
	switch {
	case it != nil, x.Role == openapi.Create, x.Upserts:
		x.subject = it
	case c.Singleton || !canBeSeen || x.isTakenForGranted(c):
		x.subject = x.imagine(c, paths, x.steps[c.Depth:c.ItemDepth()], c.Example)
	default:
		return x.notFound(c)
	}
	return nil
}

// isTakenForGranted is true of an object that exists before any request, such as the account that the client signs in as.
func (x *exchange) isTakenForGranted(c *openapi.Collection) bool {
	user, _, _ := x.call.Request.BasicAuth()
	return c.AlwaysExists || c.Home.AlwaysExists || !c.Singleton && user == x.steps[c.ItemDepth()-1]
}

func (x *exchange) notFound(c *openapi.Collection) error {
	return noSuch(c, strings.Join(x.steps[c.Depth:c.ItemDepth()], "/"))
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
	if x.subject, err = x.find(c, x.paths, ids); x.subject == nil && err == nil {
		return noSuch(c, ids[0])
	}
	return err
}

// find looks for an object by its id, then by its name, then among the spec's examples. It returns nil if there is none.
func (x *exchange) find(c *openapi.Collection, paths, ids []string) (*item, error) {
	list := listIn(paths, c)
	id := join(list, ids...)
	stored, err := objects.Kind.Find(x.tx, id)
	if stored == nil && err == nil && len(ids) == 1 && (x.Role != openapi.Create || c != x.Collection) && takesName(c) {
		stored, err = objects.Named(x.tx, list, ids[0])
	}
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		examples := x.examples(c, paths)
		if i := slices.IndexFunc(examples, func(it *item) bool { return it.ID == id }); i >= 0 {
			return examples[i], nil
		}
		return nil, nil
	case stored.Status == objects.Removed:
		return nil, nil
	case c.Home != c && stored.Under != paths[c.Scope] && path.Dir(stored.Under) == path.Dir(paths[c.Scope]) && c.Scope > c.Home.Scope:
		return nil, nil // it is another parent's
	}
	return load(c, stored, true)
}

// takesName reports whether a name may stand in a path in place of the id. Where the id is a number it may not.
// Nor may it where the client picks the id, or one object's name would hide that another's id is free.
func takesName(c *openapi.Collection) bool {
	id := c.IDs[0]
	picked := id.Member != "" && !strings.HasSuffix(schema.Fold(id.Member), "id") || slices.ContainsFunc(c.Operations, func(op *openapi.Operation) bool {
		return op.Role == openapi.Create && op.NamesItem() || op.Upserts && op.Lists(http.StatusCreated)
	})
	if picked && !slices.Contains(naming.Words(id.Parameter), "or") {
		return false
	}
	for _, op := range c.Operations {
		if p := op.Parameter("path", id.Parameter); p != nil {
			return p.Schema.Is(schema.String) && p.Schema.Fits("a-name")
		}
	}
	return false
}
