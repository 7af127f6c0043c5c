package openapi

import (
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds where a request's body has the object.

// findWrappers sets Wrapper, Batch and Part.
func (op *Operation) findWrappers() {
	if op.Role != Create && op.Role != Update {
		return
	}
	item := op.Collection.Primary.Item
	members := op.Input().Members()
	for _, p := range members {
		isNamed := namesThe(p.Name, op.Collection.Noun)
		isItem := isSameKind(p.Schema, item)
		switch {
		case item.Member(p.Name) != nil && !isItem: // it is one of the object's own members
		case p.Schema.Is(schema.Object) && (isNamed || isItem || isOneOf(p.Name, holderNames) && len(members) <= 3):
			op.Wrapper = p.Name
		case op.Role != Create || !p.Schema.Is(schema.Array):
		case p.Name == "names" || isNamed && p.Schema.Items().Is(schema.Object):
			op.Batch = p.Name
		}
	}
	if op.Wrapper != "" || overlap(op.Input(), item) > 0.5 {
		return
	}
	part := xslices.First(item.Members(), func(p *schema.Property) bool {
		isBody := overlap(p.Schema, op.Input()) > 0.8 && overlap(op.Input(), p.Schema) > 0.8
		return isBody && op.Input().Member(p.Name) == nil
	})
	if part != nil {
		op.Part = part.Name
	}
}

// SentSchemas are those in which its request may have the object's members. Some may be nil.
func (op *Operation) SentSchemas() []*schema.Schema {
	input := op.Input()
	return []*schema.Schema{input.At(op.Wrapper), input.At(op.Batch).Items(), input, input.Items()}
}

// MaySend reports whether the spec lets a request set a member of the object.
func (op *Operation) MaySend(member string) bool {
	input := op.Input()
	if input != nil && isFree(input) && op.Collection != nil && op.Collection.Primary.untyped {
		return true
	}
	return slices.ContainsFunc(op.SentSchemas(), func(s *schema.Schema) bool {
		p := s.Member(member)
		return p != nil && (p.Schema == nil || !p.Schema.ReadOnly || op.Role == Update)
	})
}
