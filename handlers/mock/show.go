package mock

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file puts a stored object into the reply.

// linkMembers are those in which a job has its own URL.
var linkMembers = []string{"url", "href", "self", "selfLink"}

// present is an object as a response shows it: with nothing added that the next read would lack.
func (x *exchange) present(it *item) any {
	primary := it.of.Primary
	if !primary.HoldsJobs && primary.TagMember == "" {
		return schema.Whole{Value: it.members}
	}
	members := maps.Clone(it.members)
	if primary.TagMember != "" {
		members[primary.TagMember] = string(x.tag(it))
	}
	for _, name := range linkMembers {
		old, _ := schema.Lookup(members, name)
		if primary.HoldsJobs && schema.AsObject(old) == nil && !primary.IsSetByClients(name) {
			set(members, name, x.urlOf(it))
		}
	}
	return schema.Whole{Value: members}
}

func (x *exchange) urlOf(it *item) string {
	return x.call.BaseURL + it.of.URLPath(strings.TrimPrefix(it.ID, x.folder))
}

// summarize is an object as a list shows it, where that has a shape of its own. What the object has in another form is
// put into the list's: its name as names, a state with details as one word, and a time as the list writes times.
func (x *exchange) summarize(it *item) any {
	shown := x.present(it)
	s := x.response.Schema.At(x.response.List...).Items()
	if s == it.of.Primary.Item {
		return shown
	}
	for _, p := range s.Members() {
		value := it.members[p.Name]
		one := it.members[naming.Singular(p.Name)]
		status, _ := schema.Lookup(schema.AsObject(value), "status")
		instant, notATime := time.Parse(time.RFC3339, schema.Text(value))
		switch {
		case value == nil && schema.Text(one) != "" && p.Schema.Items().IsScalar():
			shown = with(shown, []string{p.Name}, []any{one})
		case status != nil && p.Schema.IsScalar():
			shown = with(shown, []string{p.Name}, status)
		case notATime == nil && p.Schema.IsNumeric():
			number, _ := p.Schema.Time(instant) // nil if it can hold none
			shown = with(shown, []string{p.Name}, number)
		}
	}
	return shown
}

// offerURL sets a header with the object's URL, if that can be read.
func (x *exchange) offerURL(header string, it *item) {
	if it.of.Primary.Has(openapi.Get) || x.response.Header(header) != nil {
		x.header.Set(header, x.urlOf(it))
	}
}

// show answers about an object, which may be nil. A response that has no room for it gets the request's values.
func (x *exchange) show(it *item) {
	if it != nil && (x.response.HasObject || x.IfMatch != nil || x.response.Header("ETag") != nil) {
		x.header.Set("ETag", string(x.tag(it)))
	}
	r := x.response
	switch {
	case it != nil && r.HasObject && r.Schema.At(r.Object...).IsScalar() && it.id() != nil:
		x.put(r.Object, it.id())
	case it != nil && r.HasObject:
		x.put(r.Object, x.present(it))
		for name, value := range x.idsIn(r.Schema.At(r.Object...), it) {
			if it.of.Primary.Item.Member(name) == nil {
				x.put(append(slices.Clone(r.Object), name), value)
			}
		}
	case it != nil && r.HasList:
		x.put(r.List, []any{x.present(it)})
	case r.Schema.Is(schema.Object), r.IsUntyped() && r.ExampleAt(nil) == nil:
		x.put(nil, x.echo(it))
	}
}

// idsIn returns the members by which a response may name an object that it does not show, such as order_id.
func (x *exchange) idsIn(s *schema.Schema, it *item) schema.Members {
	isNotOfTheItem := func(p *schema.Property) bool { return !it.of.Primary.Item.Has(p.Name) }
	if it == nil || !slices.ContainsFunc(s.Members(), isNotOfTheItem) {
		return nil
	}
	members := schema.Members{}
	if x.Role.Writes() {
		x.referTo(it, s, members)
		sent := x.given()
		maps.DeleteFunc(members, func(name string, _ any) bool { return sent[name] != nil })
	}
	if it.id() == nil {
		return members
	}
	for _, name := range []string{it.of.Noun + "id", it.of.Noun + it.of.IDs[len(it.of.IDs)-1].Member} {
		members[spellingIn(s, name)] = it.id()
		members[spellingIn(s, name+"s")] = []any{it.id()}
	}
	return declaredIn(s, members)
}

// echo is what a response repeats of the request. It has an id of its own, unless it is a create's.
func (x *exchange) echo(it *item) schema.Members {
	s := x.response.Schema
	given := x.valuesIn(infer.InPath)
	if x.Role.Writes() {
		if s.At("id").IsScalar() {
			given["id"] = s.At("id").UniqueLike(x.random, schema.AsObject(x.response.ExampleAt(nil))["id"])
		}
		maps.Copy(given, x.given())
	}
	if x.Role == openapi.Create && it.id() != nil {
		given["id"] = it.id()
		given["ids"] = []any{it.id()}
	}
	maps.Copy(given, x.idsIn(s, it))
	return declaredIn(s, given)
}
