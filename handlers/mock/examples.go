package mock

import (
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
)

// This file makes the objects that exist before any request.

// assume makes an object that no request has made. It is the same each time.
func (x *exchange) assume(c *openapi.Collection, paths, ids []string, example any) *item {
	given := x.parentIDs(c)
	x.setIDs(c, paths, ids, given)
	filler := schema.Filler{Now: x.tx.Sandbox.CreatedAt}
	made := filler.Fill(c.Primary.Item, given, example)
	it := newItem(c, paths, ids, withUndeclared(c.Primary.Item, made, given))
	it.Status = core.Active
	return it
}

// maxExamples is how many of a list's examples are used.
const maxExamples = 200

// examples are what a collection starts with. That is nothing, unless no request can fill it.
func (x *exchange) examples(c *openapi.Collection, paths []string) (items []*item) {
	if !c.IsCatalogue() || c.Primary.Item == nil {
		return nil
	}
	all := c.Primary.Examples[:min(len(c.Primary.Examples), maxExamples)]
	if len(all) == 0 {
		all = []any{c.Primary.Example}
	}
	for i, example := range all {
		it := x.assume(c, paths, nil, example)
		if c.Primary.Item.IsScalar() && !c.Primary.Item.Is(schema.Object) { // the list has only ids
			it.members = schema.Members{"id": x.filler.Fill(c.Primary.Item, example, nil)}
		}
		ids := c.ExampleIDs(it.members, i)
		x.setIDs(c, paths, ids, it.members)
		it.ID = join(it.List, ids...)
		if indexOf(items, it.ID) < 0 {
			items = append(items, it)
		}
	}
	return items
}
