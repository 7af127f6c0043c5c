package mock

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

// An item is an object with its value decoded. One that is not stored is an example of the spec's, or is taken for granted.
type item struct {
	*objects.Object
	of      *openapi.Collection
	members schema.Members
	stored  bool
}

func load(c *openapi.Collection, o *objects.Object, stored bool) (*item, error) {
	value, err := schema.Decode(o.Value)
	if err != nil {
		return nil, fmt.Errorf("the stored object %s: %w", o.ID, err)
	}
	return &item{o, c, schema.AsObject(value), stored}, nil
}

func newItem(c *openapi.Collection, paths, ids []string, members schema.Members) *item {
	list := listIn(paths, c)
	o := &objects.Object{Resource: api.Resource{ID: join(list, ids...)}, List: list, Under: paths[c.Scope]}
	if c.Singleton {
		o.ID = "/" + strings.TrimPrefix(list, "/")
		o.List = strings.TrimSuffix(path.Dir(o.ID), "/") + "/"
	}
	return &item{Object: o, of: c, members: members}
}

// nameMembers are those by which an object may be asked for.
var nameMembers = []string{"unique_name", "name", "slug", "username", "identity"}

// save stores the item, whether or not it was stored before.
func (x *exchange) save(it *item) error {
	it.Value, it.Name = schema.Encode(it.members), ""
	for _, member := range nameMembers {
		if name, _ := schema.Lookup(it.members, member); it.Name == "" && len(schema.Text(name)) <= objects.MaxPath {
			it.Name = strings.ToValidUTF8(schema.Text(name), "")
		}
	}
	if it.stored {
		return objects.Save(x.tx, it.Object)
	}
	switch removed, err := objects.Kind.Find(x.tx, it.ID); {
	case err != nil:
		return err
	case removed != nil:
		if err := objects.Kind.Remove(x.tx, removed); err != nil {
			return err
		}
	}
	for _, above := range x.above {
		if above != nil && above.stored && !it.of.Home.Tracks { // the record of a delete outlives what was deleted
			it.Owner = above.ID
		}
	}
	if it.stored = true; x.fails && it.Ending != nil {
		x.tx.FailNextOperation("injected_failure") // each of them, as a server and its action
	}
	return objects.Add(x.tx, it.Object)
}

// withStrangers adds to an object of the schema the given members that the schema lacks. Another response, or a
// later spec, may have them.
func withStrangers(s *schema.Schema, made any, given schema.Members) schema.Members {
	members := maps.Clone(schema.AsObject(made))
	if members == nil {
		members = schema.Members{}
	}
	for name, value := range given {
		_, absent := value.(schema.Absent)
		if _, has := members[name]; !has && !absent && s.Member(name) == nil {
			members[name] = value
		}
	}
	return members
}

// imagine makes an object that no request has made. It is the same each time.
func (x *exchange) imagine(c *openapi.Collection, paths, ids []string, example any) *item {
	given := x.parentIDs(c)
	setIDs(c, given, ids)
	filler := schema.Filler{Now: x.tx.Sandbox.CreatedAt}
	it := newItem(c, paths, ids, withStrangers(c.Home.Item, filler.Fill(c.Home.Item, given, example), given))
	it.Status = core.Active
	return it
}

// mostExamples is how many of a list's examples are used.
const mostExamples = 200

// examples are what a collection starts with. That is nothing, unless no request can fill it.
func (x *exchange) examples(c *openapi.Collection, paths []string) (items []*item) {
	if !c.IsCatalogue() || c.Home.Item == nil {
		return nil
	}
	all := c.Home.Examples[:min(len(c.Home.Examples), mostExamples)]
	if len(all) == 0 {
		all = []any{c.Home.Example}
	}
	for i, example := range all {
		it := x.imagine(c, paths, nil, example)
		if c.Home.Item.IsScalar() && !c.Home.Item.Is(schema.Object) { // the list has only ids
			it.members = schema.Members{"id": x.filler.Fill(c.Home.Item, example, nil)}
		}
		ids := c.ExampleIDs(it.members, i)
		setIDs(c, it.members, ids)
		it.ID = join(it.List, ids...)
		if !slices.ContainsFunc(items, func(other *item) bool { return other.ID == it.ID }) {
			items = append(items, it)
		}
	}
	return items
}
