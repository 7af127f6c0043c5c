package mock

import (
	"maps"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
)

// storeRelated stores the other objects that the response tells of, such as the action that a create has started,
// so that the client can read them.
func (x *exchange) storeRelated() error {
	if x.Role == openapi.Create && x.subject == nil { // an empty batch
		return nil
	}
	paths := x.paths
	if x.subject != nil && x.Role == openapi.Create && !x.NamesItem() {
		for range x.Collection.IDs {
			paths = append(paths, x.subject.ID)
		}
	}
	for _, related := range x.response.Related {
		it, err := x.findRelated(related, paths)
		if err != nil {
			return err
		}
		if related.InList {
			x.put(related.At, []any{x.present(it)})
		} else {
			x.put(related.At, x.present(it))
		}
		if related.Of.HoldsJobs && x.header.Get("Operation-Location") == "" {
			x.offerURL("Operation-Location", it)
		}
		isAcceptedJob := related.Of.HoldsJobs && len(related.At) == 0 && x.response.Status == http.StatusAccepted
		if isAcceptedJob || x.header.Get("Location") == "" && x.Role == openapi.Action {
			x.offerURL("Location", it)
		}
	}
	return nil
}

// findRelated returns the object that the request refers to or, if it refers to none, a new one.
func (x *exchange) findRelated(related openapi.Related, paths []string) (*item, error) {
	c := related.Of
	given := x.given()
	id := textOf(given, c.Noun+" "+c.IDs[0].Member)
	if id != "" && !c.HoldsJobs {
		it, err := x.find(c, paths, []string{id})
		if it != nil || err != nil {
			return it, err
		}
	}
	if c.HoldsJobs || x.Role != openapi.Action { // then the request's values are the subject's
		given = schema.Members{}
	}
	maps.Copy(given, referenceTo(x.subject))
	if c.HoldsJobs {
		maps.Copy(given, schema.Members{"command": x.Name, "kind": x.Name, "rel": x.Verb()})
	}
	ids, err := x.freshIDs(c, listIn(paths, c), nil)
	if err != nil {
		return nil, err
	}
	it := x.build(c, paths, ids, declaredIn(c.Item, given), c.Example)
	if x.subject != nil {
		it.Under = x.subject.ID
	}
	if !c.HoldsJobs {
		x.record(core.Created, c.Noun, it.ID)
	}
	return it, x.start(it)
}

// referenceTo returns the members by which one object says which other it is about.
func referenceTo(subject *item) schema.Members {
	if subject == nil || subject.id() == nil {
		return nil
	}
	id := subject.id()
	noun := strings.ReplaceAll(subject.of.Noun, " ", "_")
	named := schema.Members{"id": id, "type": noun}
	return schema.Members{
		"resource_id": id, "target_id": id, "entity_id": id, noun + "_id": id,
		"resource_type": noun, "target_type": noun, "entity_type": noun,
		"resource": named, "resources": []any{named},
	}
}
