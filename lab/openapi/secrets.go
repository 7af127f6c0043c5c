package openapi

import (
	"slices"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Traffic has the schemas in which the objects of some collections are sent and shown. Its zero value is that of
// objects which no spec describes.
type Traffic struct{ sent, shown []*schema.Schema }

// TrafficOf gathers it from every operation that is about the collections, or that tells of them.
func (s *Spec) TrafficOf(primaries []*Collection) Traffic {
	isAmong := func(c *Collection) bool { return c != nil && slices.Contains(primaries, c.Primary) }
	var t Traffic
	for _, primary := range primaries {
		t.sent = append(t.sent, primary.Item)
	}
	for _, op := range s.Operations {
		concerned := isAmong(op.Subject())
		for _, r := range []*Response{op.Success, op.CreatedResponse()} {
			if r == nil {
				continue
			}
			if isAmong(op.Subject()) {
				t.shown = append(t.shown, r.objectSchemas()...)
			}
			for _, other := range r.Related {
				if isAmong(other.Of) {
					concerned = true
					t.shown = append(t.shown, other.Of.Primary.Item)
				}
			}
		}
		if concerned {
			t.sent = append(t.sent, op.objectSchemas()...)
		}
	}
	return t
}

func (r *Response) objectSchemas() (all []*schema.Schema) {
	if r.HasObject {
		all = append(all, r.Schema.At(r.Object...))
	}
	if r.HasList {
		all = append(all, r.Schema.At(r.List...).Items())
	}
	return all
}

func (op *Operation) objectSchemas() (all []*schema.Schema) {
	for _, body := range op.Bodies {
		s := body.Schema
		all = append(all, s, s.Items(), s.At(op.Wrapper), s.At(op.Batch).Items())
	}
	return all
}

// DropSecrets deletes from a stored value, at any depth, each member that no response shows and that is secret: the
// spec marks it writeOnly or as a password, or it has a secret's name. It reports whether there was one.
func (t Traffic) DropSecrets(value any) (dropped bool) {
	list := schema.AsList(value)
	if list != nil {
		items := t.descend((*schema.Schema).Items)
		for _, item := range list {
			dropped = items.DropSecrets(item) || dropped
		}
		return dropped
	}
	members := schema.AsObject(value)
	for name, member := range members {
		inner := t.descend(func(s *schema.Schema) *schema.Schema { return s.MemberSchema(name) })
		if inner.isUnshownSecret(name) {
			delete(members, name)
			dropped = true
		} else {
			dropped = inner.DropSecrets(member) || dropped
		}
	}
	return dropped
}

func (t Traffic) isUnshownSecret(name string) bool {
	if slices.ContainsFunc(t.sent, isMarkedSecret) {
		return !slices.ContainsFunc(t.shown, func(s *schema.Schema) bool { return s != nil })
	}
	return len(t.shown) == 0 && secret.IsName(name)
}

func isMarkedSecret(s *schema.Schema) bool {
	isMarked := func(s *schema.Schema) bool { return s != nil && (s.WriteOnly || s.Format == "password") }
	return isMarked(s) || isMarked(s.Items())
}

// descend returns the traffic of a part of the value. In shown, nil stands for a response that shows whatever is stored.
func (t Traffic) descend(part func(*schema.Schema) *schema.Schema) (inner Traffic) {
	for _, s := range t.sent {
		for _, whole := range withVariants(s) {
			inner.sent = xslices.AddNew(inner.sent, withVariants(part(whole))...)
		}
	}
	for _, s := range t.shown {
		for _, whole := range withVariants(s) {
			shown := part(whole)
			showsAll := len(whole.Members()) == 0 && len(withVariants(whole)) == 1
			if shown != nil && !shown.WriteOnly || shown == nil && showsAll {
				inner.shown = xslices.AddNew(inner.shown, shown)
			}
		}
	}
	return inner
}

func withVariants(s *schema.Schema) []*schema.Schema {
	if s == nil {
		return []*schema.Schema{nil}
	}
	return slices.Concat([]*schema.Schema{s}, s.Variants, s.Subtypes())
}
