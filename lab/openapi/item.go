package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds what a collection's items look like, and which member is their id.

// findItem takes the item's schema from the operation that shows most of it.
func (c *Collection) findItem() {
	for _, role := range []Role{Get, List, Create, Update} {
		for _, op := range c.Operations {
			if item, example := c.itemIn(op); op.Role == role && (item.Is(schema.Object) || item.IsScalar() && role == List) {
				c.Item, c.Example = cmp.Or(c.Item, item), firstOf(c.Example, example)
			}
		}
	}
	if list := c.First(List); list != nil {
		at, _ := findList(list.Success.Schema, c.Noun, true)
		c.Examples = schema.AsList(list.Success.ExampleAt(at))
	}
	for _, role := range []Role{Create, Update} {
		if op := c.First(role); op != nil && c.Item == nil && op.Input().Is(schema.Object) {
			c.Item = op.Input()
		}
	}
}

func firstOf(value, other any) any {
	if value != nil {
		return value
	}
	return other
}

func (c *Collection) itemIn(op *Operation) (item *schema.Schema, example any) {
	r := op.Success
	if op.Role == List {
		at, _ := findList(r.Schema, c.Noun, true)
		at = op.correctedEnvelope(at)
		if examples := schema.AsList(r.ExampleAt(at)); len(examples) > 0 {
			example = examples[0]
		}
		return r.Schema.At(at...).Items(), example
	}
	if at, isInList := findListOfOne(r.Schema, c.Noun); isInList && op.fix.Envelope == nil {
		return r.Schema.At(at...).Items(), append(schema.AsList(r.ExampleAt(at)), nil)[0]
	}
	at := op.correctedEnvelope(findObject(r.Schema, c.Noun))
	return r.Schema.At(at...), r.ExampleAt(at)
}

// ExampleAt is part of the response's example, or else of its schema's.
func (r *Response) ExampleAt(at []string) any {
	example := firstOf(r.Example, r.Schema.Example())
	for _, name := range at {
		example = schema.AsObject(example)[name]
	}
	return example
}

func (v *survey) findIDs(c *Collection) {
	if c.Singleton {
		return
	}
	parameters := []string{""}
	for _, op := range slices.Backward(slices.Concat(c.Operations, v.under[c.steps.key()])) { // so that its own have the last word
		if len(op.steps) > c.Depth && op.steps[c.Depth].word == "" && op.steps.startsWith(c.steps) {
			parameters = []string{op.steps[c.Depth].parameter}
			for i := c.Depth + 1; op.Collection == c && i < len(op.steps) && op.steps[i].word == ""; i++ {
				parameters = append(parameters, op.steps[i].parameter)
			}
		}
	}
	if get := c.First(Get); get != nil && strings.HasSuffix(get.Path, "}.json") {
		c.Suffix = ".json"
	}
	for _, parameter := range parameters {
		id := ID{parameter, idMember(c.Item, c.Noun, parameter)}
		if slices.ContainsFunc(c.IDs, func(other ID) bool { return other.Member == id.Member }) {
			id.Member = ""
		}
		c.IDs = append(c.IDs, id)
	}
}

// idMember finds the member of an item that a path parameter stands for. The parameter may be empty.
func idMember(item *schema.Schema, noun, parameter string) string {
	words := naming.Words(parameter)
	var names []string
	for i := range words { // droplet_id, and then id
		if names = append(names, strings.Join(words[i:], "")); len(words) > 2 && words[len(words)-2] == "or" {
			names = append([]string{words[len(words)-3]}, names...)
		}
	}
	if last := noun[strings.LastIndex(noun, " ")+1:]; len(words) > 1 && words[len(words)-1] == "id" && slices.Contains(words, last) && item.Member("id") != nil {
		names = nil // an order's order_id beside its id is another's
	}
	names = slices.Concat(names, naming.IDWords(), []string{noun + "id", noun + "uuid"})
	if parameter != "" {
		names = append(names, "slug", "key", "name", noun+"name", "code", "label", "login", "username", "handle")
	}
	for _, name := range names {
		if p := item.Member(name); p != nil && (p.Schema == nil || p.Schema.IsScalar() && !p.Schema.Is(schema.Boolean)) {
			return p.Name
		}
	}
	return ""
}

func (v *survey) findParents(c *Collection) {
	for i, s := range c.steps[:c.Scope] {
		if s.word != "" {
			continue
		}
		noun := nounOf(c.steps[:i])
		for _, name := range []string{s.parameter, noun + "id", noun + "sid", noun + "uuid", noun + s.parameter} {
			p := c.Home.Item.Member(name)
			if p != nil && p.Schema.IsScalar() && !isOneOf(p.Name, []string{"id", "sid", "name"}) && !slices.ContainsFunc(c.IDs, func(id ID) bool { return id.Member == p.Name }) {
				c.Parents = append(c.Parents, Parent{p.Name, i})
				break
			}
		}
	}
}

// IDSchema is the schema of one of IDs: its member's, or else its path parameter's.
func (c *Collection) IDSchema(i int) *schema.Schema {
	member := c.Item.At(c.IDs[i].Member)
	for _, op := range c.Operations {
		if p := op.Parameter("path", c.IDs[i].Parameter); p != nil && (member == nil || member.Is(schema.String) && !member.IsNarrow() && p.Schema.IsNarrow()) {
			return p.Schema
		}
	}
	return member
}

// ExampleIDs are the ids of the nth example of a collection.
func (c *Collection) ExampleIDs(example schema.Members, n int) (ids []string) {
	for i, id := range c.Home.IDs {
		text := cmp.Or(schema.Text(example[id.Member]), schema.Text(example["id"]))
		if text == "" && n == 0 {
			text = schema.Text(c.Home.IDSchema(i).Sample())
		}
		ids = append(ids, cmp.Or(text, strconv.Itoa(n+1)))
	}
	return ids
}
