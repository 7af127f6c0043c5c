package mock

import (
	"maps"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file takes from a request the values that go into an object.

// given returns a copy of the request's values for one object. Those in an envelope join those beside it.
func (q *request) given() schema.Members {
	members := schema.Members{}
	var item *schema.Schema
	if q.Collection != nil {
		item = q.Collection.Home.Item
	}
	for name, value := range q.Upload {
		if item.Member(name) != nil {
			members[name] = value
		}
	}
	for p, value := range q.Values {
		if p.In == infer.InQuery && item.Member(p.Name) != nil {
			members[p.Name] = value
		}
	}
	body := schema.AsObject(q.Body)
	maps.Copy(members, body)
	if inner := schema.AsObject(body[q.Wrapper]); inner != nil && q.Wrapper != "" {
		delete(members, q.Wrapper)
		maps.Copy(members, inner)
	}
	if q.Key != nil && q.Key.In == infer.InBody && item.Member(q.Key.Name) == nil {
		delete(members, q.Key.Name)
	}
	return members
}

// givenEach returns the values of each object that a create makes. A request may ask for several, by a list of
// objects or of names. An empty list, with nothing beside it, asks for none.
func (q *request) givenEach() (all []schema.Members) {
	shared, several := q.given(), schema.AsList(q.Body)
	if q.Several != "" && shared[q.Several] != nil {
		several = schema.AsList(shared[q.Several])
		delete(shared, q.Several)
	}
	if several == nil || len(several) == 0 && len(shared) > 0 {
		return []schema.Members{shared}
	}
	for _, one := range several {
		members := maps.Clone(shared)
		if maps.Copy(members, schema.AsObject(one)); schema.AsObject(one) == nil {
			members["name"] = one
		}
		all = append(all, members)
	}
	return all
}
