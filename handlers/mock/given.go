package mock

import (
	"maps"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file takes from a request the values that go into an object.

// valuesIn returns the parameters that were sent in the path, or in the query.
func (q *request) valuesIn(in string) schema.Members {
	members := schema.Members{}
	for p, value := range q.Values {
		if p.In == in {
			members[p.Name] = value
		}
	}
	return members
}

// itemSchema is nil for an operation that works on no collection.
func (q *request) itemSchema() *schema.Schema {
	if q.Collection == nil {
		return nil
	}
	return q.Collection.Primary.Item
}

// besideBody returns the values for an object that are in the query, or that describe an upload.
func (q *request) besideBody() schema.Members {
	members := copyOf(q.Upload)
	maps.Copy(members, q.valuesIn(infer.InQuery))
	onlySharesName := func(name string, value any) bool { // as ?version=7 is beside a member Version: {Index}
		s := q.itemSchema().At(name)
		return q.Role == openapi.Update && schema.Text(value) != "" && s.Is(schema.Object) && !s.IsScalar()
	}
	maps.DeleteFunc(members, onlySharesName)
	return declaredIn(q.itemSchema(), members)
}

// given returns a copy of the request's values for one object. Those in an envelope join those beside it.
func (q *request) given() schema.Members {
	members := q.besideBody()
	body := schema.AsObject(q.Body)
	maps.Copy(members, body)
	inner := schema.AsObject(body[q.Wrapper])
	if inner != nil && q.Wrapper != "" {
		delete(members, q.Wrapper)
		maps.Copy(members, inner)
	}
	if q.Part != "" && body != nil {
		members[q.Part] = declaredIn(q.itemSchema().At(q.Part), maps.Clone(body))
	}
	if q.Key != nil && q.Key.In == infer.InBody && q.itemSchema().Member(q.Key.Name) == nil {
		delete(members, q.Key.Name)
	}
	return members
}

// The limits on what one request creates.
const (
	maxCreated      = 1000
	maxCreatedBytes = 16 << 20 // of the values that they share, counted for each
)

// givenEach returns the values of each object that a create makes. A request may ask for several, by a list of
// objects or of names. An empty list, with nothing beside it, asks for none.
func (q *request) givenEach() (all []schema.Members, err error) {
	shared := q.given()
	several := schema.AsList(q.Body)
	if q.Batch != "" && shared[q.Batch] != nil {
		several = schema.AsList(shared[q.Batch])
		delete(shared, q.Batch)
	}
	switch {
	case several == nil, len(several) == 0 && len(shared) > 0:
		return []schema.Members{shared}, nil
	case len(several) > maxCreated:
		const tooMany = "The request would create %d objects, and the mock's limit is %d."
		return nil, refusal.BadRequest.Errorf(tooMany, len(several), maxCreated)
	case len(several)*len(schema.Encode(shared)) > maxCreatedBytes:
		const tooLarge = "The request would copy its values into %d objects, and pass the mock's limit of 16 MiB."
		return nil, refusal.PayloadTooLarge.Errorf(tooLarge, len(several))
	}
	for _, one := range several {
		members := maps.Clone(shared)
		maps.Copy(members, schema.AsObject(one))
		if schema.AsObject(one) == nil {
			members["name"] = one
		}
		all = append(all, members)
	}
	return all, nil
}
