package mock

import (
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file decides which of the stored objects a list shows.

// isInView reports whether an object of the primary is in the list that the request names, as one server's actions are.
func (x *exchange) isInView(it *item) bool {
	c := x.Collection
	scope := x.paths[c.Scope]
	if c.Scope == c.Primary.Scope {
		return !c.Primary.HoldsJobs || strings.HasPrefix(it.Under, folderOf(scope+c.Tail))
	}
	parents := x.parentIDs(c)
	for name, id := range parents {
		if schema.Text(it.members[name]) != schema.Text(id) {
			return it.Under == scope
		}
	}
	return it.Under == scope || len(parents) > 0 || c.IsCatalogue()
}

// filters has a test for each parameter, and each member of a search's body, that is named as a member of the items.
func (x *exchange) filters() (tests []func(*item) bool) {
	sent := copyOf(schema.AsObject(x.Body))
	maps.Copy(sent, x.valuesIn(infer.InQuery))
	maps.Copy(sent, schema.AsObject(sent["filter"]))
	for name, value := range sent {
		test := x.filter(name, value)
		if test != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// filter returns nil unless the value narrows the list down.
func (x *exchange) filter(name string, value any) func(*item) bool {
	member := x.Collection.FilteredBy(name)
	wanted := texts(value)
	if member == nil || x.Paging.Has(name) || len(wanted) == 0 {
		return nil
	}
	if slices.Contains(wanted, "all") && !slices.Contains(member.Schema.Words(), "all") {
		return nil
	}
	return func(it *item) bool {
		value := it.members[member.Name]
		if value == nil && member.Schema.Is(schema.Boolean) { // a flag that the mock left out
			value = false
		}
		return slices.ContainsFunc(texts(value), func(has string) bool { return slices.Contains(wanted, has) })
	}
}

// texts are the words by which a value can be matched: itself, its items, or an object's id and name.
func texts(value any) (all []string) {
	values := schema.AsList(value)
	if values == nil {
		values = []any{value}
	}
	for _, one := range values {
		members := schema.AsObject(one)
		for _, scalar := range []any{one, members["id"], members["slug"], members["name"]} {
			if schema.Text(scalar) != "" {
				all = append(all, schema.Text(scalar))
			}
		}
	}
	return all
}
