package openapi

import (
	"cmp"
	"regexp"

	"github.com/jinzhu/inflection"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds what a collection's items look like.

// findItem takes the item's schema from the operation that shows most of it.
func (c *Collection) findItem() {
	for _, role := range []Role{Get, List, Create, Update} {
		for _, op := range xslices.Where(c.Operations, func(op *Operation) bool { return op.Role == role }) {
			item, example := c.itemIn(op)
			if !item.Is(schema.Object) && (!item.IsScalar() || role != List) {
				continue
			}
			if c.Item == nil || isFree(c.Item) && hasID(item, c.Noun) {
				c.Item = item
			}
			c.Example = schema.Or(c.Example, example)
		}
	}
	c.untyped = isFree(c.Item)
	if c.Has(List) {
		r := c.First(List).Success
		at, _ := findList(r.Schema, c.Noun, true)
		c.Examples = schema.AsList(r.ExampleAt(at))
	}
	for _, role := range []Role{Create, Update} {
		if isFree(c.Item) && c.Has(role) && c.First(role).Input().Is(schema.Object) {
			c.Item = c.First(role).Input()
		}
	}
	tag := cmp.Or(c.Item.Member("etag"), c.Item.Member("@odata.etag"))
	if tag != nil && tag.Schema.Is(schema.String) {
		c.TagMember = tag.Name
	}
}

func (c *Collection) itemIn(op *Operation) (item *schema.Schema, example any) {
	r := op.Success
	at, isInList := findListOfOne(r.Schema, c.Noun)
	if op.Role == List {
		at, _ = findList(r.Schema, c.Noun, true)
		at = op.correctedEnvelope(at)
	} else if !isInList || op.correction.Envelope != nil {
		at = op.correctedEnvelope(findObject(r.Schema, c.Noun))
		return r.Schema.At(at...), r.ExampleAt(at)
	}
	return r.Schema.At(at...).Items(), schema.First(r.ExampleAt(at))
}

// ExampleAt is part of the response's example, or else of its schema's.
func (r *Response) ExampleAt(at []string) any {
	example := schema.Or(r.Example, r.Schema.Example())
	for _, name := range at {
		example = schema.AsObject(example)[name]
	}
	return example
}

var (
	filterSyntax = regexp.MustCompile(`^filter[\[._]|\[\]$|\]$`)
	nameSuffix   = regexp.MustCompile(`(?i)_?name$`)
)

// FilteredBy returns the member of an item that a list's parameter is named for, or nil.
func (c *Collection) FilteredBy(parameter string) *schema.Property {
	item := c.Primary.Item
	name := filterSyntax.ReplaceAllString(parameter, "")
	list := item.Member(inflection.Plural(nameSuffix.ReplaceAllString(name, ""))) // as tags is for tag_name
	if list != nil && !list.Schema.Is(schema.Array) {
		list = nil
	}
	return cmp.Or(item.Member(name), item.Member(naming.Singular(name)), list)
}
