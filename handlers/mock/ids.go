package mock

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file gives an object its id, and those of its parents.

// picksID reports whether the request of a create says what the id is to be.
func (q *request) picksID() bool {
	each, _ := q.givenEach() // none if it is to be refused
	lacksID := func(given schema.Members) bool { return q.pickedIDs(q.Collection, given) == nil }
	return len(each) > 0 && !slices.ContainsFunc(each, lacksID)
}

// pickedIDs returns nil unless the request has them all, in members that the spec lets it send.
func (q *request) pickedIDs(c *openapi.Collection, given schema.Members) (ids []string) {
	for _, id := range c.IDs {
		text := ""
		for _, name := range []string{id.Member, id.Parameter} {
			value, _ := schema.Lookup(given, name)
			isZero := value == schema.Int(0) || value == "0" && c.Primary.Item.At(name).IsQuotedInteger()
			if name != "" && q.MaySend(name) && !isZero { // a client that cannot leave it out sends 0
				text = cmp.Or(text, schema.Text(value))
			}
		}
		if id.Member == "" && q.MaySend("metadata") {
			text = cmp.Or(text, schema.Text(schema.AsObject(given["metadata"])[id.Parameter]))
		}
		if c.IDIsName() {
			text = cmp.Or(q.sentID(), c.IDInName(text))
		}
		if text == "" {
			return nil
		}
		ids = append(ids, text)
	}
	return ids
}

// sentID is the value of the operation's IDField. It may be empty.
func (q *request) sentID() string {
	if q.IDField == "" || !q.Collection.HasFullNames {
		return ""
	}
	return cmp.Or(schema.Text(q.valuesIn(infer.InQuery)[q.IDField]), schema.Text(schema.AsObject(q.Body)[q.IDField]))
}

// checkPathIDs is for a path that names a new object. Elsewhere an id that is malformed is one that is not found.
func (q *request) checkPathIDs() error {
	for _, id := range q.Collection.IDs {
		p := q.Parameter(infer.InPath, id.Parameter)
		if p == nil {
			continue
		}
		flaw := p.Schema.Check(q.Values[p], schema.Request)
		if flaw != nil {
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
			example := schema.AsObject(c.Primary.Example)[id.Member]
			ids[i] = schema.Text(c.Primary.IDSchema(i).UniqueLike(x.random, example))
			if c.HasFullNames {
				ids[i] = uuid.NewString()
			}
			if len(ids) > 1 {
				ids[i] = cmp.Or(textOf(given, id.Member), ids[i])
			}
		}
		taken, err := objects.Position(x.tx, join(list, ids...))
		if taken == 0 && !slices.Contains(ids, "") {
			return ids, err
		}
	}
	return nil, refusal.QuotaExceeded.Errorf(
		"The spec allows a %s few ids, and they are in use. Delete one first.", c.Noun)
}

// setIDs writes the ids of an item's path into the members that stand for them.
func (q *request) setIDs(c *openapi.Collection, paths, ids []string, members schema.Members) {
	for i, text := range ids {
		name := c.IDs[i].Member
		sent := textOf(members, name)
		switch {
		case name == "" && (c.Primary.Item.IsScalar() || c.Primary.Item == nil):
			members["id"] = text
		case name == "":
		case c.IDIsName() && sent != "" && (c.IDInName(sent) == text || q.sentID() != "" && c.IDInName(sent) == sent):
		case c.HasFullNames:
			set(members, name, fullName(c, paths, c.IDInName(text)))
		default:
			set(members, name, idValue(c, i, text))
		}
	}
}

// idValue gives one of an item's ids the type of its member, or else of its path parameter.
func idValue(c *openapi.Collection, i int, text string) any {
	member := c.Primary.Item.At(c.IDs[i].Member)
	if member == nil && i < len(c.Primary.IDs) {
		member = c.Primary.IDSchema(i)
	}
	return member.FromText(text)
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
		members[parent.Member] = c.Primary.Item.At(parent.Member).FromText(text)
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
