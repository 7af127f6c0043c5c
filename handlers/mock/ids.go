package mock

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file gives an object its id, and those of its parents.

// picksID reports whether the request of a create says what the id is to be.
func (q *request) picksID() bool {
	bodies, _ := q.givenEach() // none if it is to be refused
	return len(bodies) > 0 && !slices.ContainsFunc(bodies, func(given schema.Members) bool { return q.pickedIDs(q.Collection, given) == nil })
}

// pickedIDs returns nil unless the request has them all, in members that the spec lets it send.
func (q *request) pickedIDs(c *openapi.Collection, given schema.Members) (ids []string) {
	for _, id := range c.IDs {
		text := ""
		for _, name := range []string{id.Member, id.Parameter} {
			if value, _ := schema.Lookup(given, name); text == "" && name != "" && q.MaySend(name) && value != schema.Int(0) { // 0 is what a client sends that cannot leave it out
				text = schema.Text(value)
			}
		}
		if id.Member == "" && q.MaySend("metadata") {
			text = cmp.Or(text, schema.Text(schema.AsObject(given["metadata"])[id.Parameter]))
		}
		if text == "" {
			return nil
		}
		ids = append(ids, text)
	}
	return ids
}

// checkPathIDs is for a path that names a new object. Elsewhere an id that is malformed is one that is not found.
func (q *request) checkPathIDs() error {
	for p, value := range q.Values {
		if p.In != "path" || !slices.ContainsFunc(q.Collection.IDs, func(id openapi.ID) bool { return id.Parameter == p.Name }) {
			continue
		}
		if flaw := p.Schema.Check(value, schema.Request); flaw != nil {
			return refusal.Invalidf(p.Name, "%s", flaw.Message)
		}
	}
	return nil
}

// freshIDs draws ids that no object of the list has.
func (x *exchange) freshIDs(c *openapi.Collection, list string, given schema.Members) ([]string, error) {
	const tries = 100
	for range tries {
		ids := make([]string, len(c.IDs))
		for i, id := range c.IDs {
			if value, _ := schema.Lookup(given, id.Member); len(ids) > 1 && schema.Text(value) != "" {
				ids[i] = schema.Text(value)
				continue
			}
			ids[i] = schema.Text(c.Home.IDSchema(i).UniqueLike(x.random, schema.AsObject(c.Home.Example)[id.Member]))
		}
		if taken, err := objects.Position(x.tx, join(list, ids...)); taken == 0 && !slices.Contains(ids, "") {
			return ids, err
		}
	}
	return nil, refusal.QuotaExceeded.Errorf("The spec allows a %s few ids, and they are in use. Delete one first.", c.Noun)
}

// setIDs writes the ids of a path into the members that stand for them.
func setIDs(c *openapi.Collection, members schema.Members, ids []string) {
	for i, text := range ids {
		if name := c.IDs[i].Member; name != "" {
			set(members, name, c.Home.Item.At(name).FromText(text))
		} else if c.Home.Item.IsScalar() || c.Home.Item == nil {
			members["id"] = text
		}
	}
}

// set replaces a member, however its name was spelt.
func set(members schema.Members, name string, value any) {
	folded := schema.Fold(name)
	for other := range members {
		if schema.Fold(other) == folded {
			delete(members, other)
		}
	}
	members[name] = value
}

// parentIDs are the members by which an object names the objects above it, such as site_id.
func (x *exchange) parentIDs(c *openapi.Collection) schema.Members {
	members := schema.Members{}
	for _, parent := range c.Parents {
		if parent.Step >= len(x.steps) { // it is the object that this request makes
			continue
		}
		text := x.steps[parent.Step]
		for _, above := range append(slices.Clone(x.above), x.subject) {
			if above != nil && len(above.of.IDs) == 1 && above.of.Depth == parent.Step && above.id() != nil {
				text = fmt.Sprint(above.id()) // the path may have had its name
			}
		}
		members[parent.Member] = c.Home.Item.At(parent.Member).FromText(text)
	}
	return members
}

// id is the value of the item's id member, or nil.
func (it *item) id() any {
	if len(it.of.IDs) == 0 {
		return nil
	}
	return it.members[it.of.IDs[len(it.of.IDs)-1].Member]
}
