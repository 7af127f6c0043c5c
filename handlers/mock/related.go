package mock

import (
	"maps"
	"net/http"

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
	x.referTo(x.subject, c.Item, given)
	if c.HoldsJobs {
		maps.Copy(given, schema.Members{"command": x.Name, "kind": x.Name, "rel": x.Verb()})
		x.finishJob(c, given)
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
	return it, x.saveNew(it)
}

// finishJob ends a job that says only whether it is done. Its response is the object that it is about.
func (x *exchange) finishJob(c *openapi.Collection, given schema.Members) {
	if c.Lifecycle != nil || !c.Item.At("done").Is(schema.Boolean) {
		return
	}
	given["done"] = true
	if x.subject != nil && x.Role != openapi.Delete && len(c.Item.At("response").Members()) <= 1 {
		given["response"] = x.present(x.subject)
	}
}

// referTo adds the members by which an object of a schema says which other it is about. Those that are given stay.
func (x *exchange) referTo(subject *item, s *schema.Schema, given schema.Members) {
	for name, value := range x.referencesIn(s, subject) {
		if _, ok := schema.Lookup(given, name); !ok {
			given[name] = value
		}
	}
}

// referencesIn returns the members of a schema that refer to an object, which may be nil.
func (x *exchange) referencesIn(s *schema.Schema, it *item) schema.Members {
	if it == nil || it.of.Singleton {
		return nil
	}
	id := schema.Or(it.id(), it.lastStep())
	return openapi.Reference{Noun: it.of.Noun, ID: id, Name: it.Name, URL: x.urlOf(it)}.In(s)
}
