package openapi

import (
	"regexp"
	"slices"

	"github.com/jinzhu/inflection"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds where a request's body has the object.

// findWrappers sets Wrapper and Several.
func (op *Operation) findWrappers() {
	if op.Role != Create && op.Role != Update {
		return
	}
	c, all := op.Collection, op.Input().Members()
	for _, p := range all {
		isNamed := namesThe(p.Name, c.Noun)
		switch own := c.Home.Item.Member(p.Name); {
		case own != nil && (p.Schema == nil || !isSameKind(p.Schema, c.Home.Item)):
		case p.Schema.Is(schema.Object) && (isNamed || isSameKind(p.Schema, c.Home.Item) || isOneOf(p.Name, holderNames) && len(all) <= 3):
			op.Wrapper = p.Name
		case op.Role == Create && p.Schema.Is(schema.Array) && (p.Name == "names" || isNamed && p.Schema.Items().Is(schema.Object)):
			op.Several = p.Name
		}
	}
}

// MaySend reports whether the spec lets a request set a member of the object.
func (op *Operation) MaySend(member string) bool {
	input := op.Input()
	return slices.ContainsFunc([]*schema.Schema{input, input.Items(), input.At(op.Wrapper), input.At(op.Several).Items()}, func(s *schema.Schema) bool {
		p := s.Member(member)
		return p != nil && (p.Schema == nil || !p.Schema.ReadOnly || op.Role == Update)
	})
}

// FilteredBy returns the member of an item that a list's parameter is named for, or nil.
func (c *Collection) FilteredBy(parameter string) *schema.Property {
	name := notAName.ReplaceAllString(parameter, "")
	if p := c.Home.Item.Member(name); p != nil {
		return p
	}
	if p := c.Home.Item.Member(naming.Singular(name)); p != nil && naming.IsPlural(name) {
		return p
	}
	if p := c.Home.Item.Member(inflection.Plural(nameSuffix.ReplaceAllString(name, ""))); p != nil && p.Schema.Is(schema.Array) {
		return p
	}
	return nil
}

var (
	notAName   = regexp.MustCompile(`^filter[\[._]|\[\]$|\]$`)
	nameSuffix = regexp.MustCompile(`(?i)_?name$`)
)
