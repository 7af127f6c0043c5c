package mock

import (
	"maps"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
)

// makeMentioned stores the other objects that the response tells of, such as the action that a create has started,
// so that the client can read them.
func (x *exchange) makeMentioned() error {
	if x.Role == openapi.Create && x.subject == nil { // an empty batch
		return nil
	}
	paths := x.paths
	if x.subject != nil && x.Role == openapi.Create && !x.NamesItem() {
		for range x.Collection.IDs {
			paths = append(paths, x.subject.ID)
		}
	}
	for _, mention := range x.response.Mentions {
		it, err := x.mentioned(mention, paths)
		if err != nil {
			return err
		}
		if mention.InList {
			x.put(mention.At, []any{x.view(it)})
		} else {
			x.put(mention.At, x.view(it))
		}
		if mention.Of.Tracks && x.header.Get("Operation-Location") == "" {
			x.locate("Operation-Location", it)
		}
		if x.response.Status == http.StatusAccepted && mention.Of.Tracks && len(mention.At) == 0 || x.header.Get("Location") == "" && x.Role == openapi.Action {
			x.locate("Location", it)
		}
	}
	return nil
}

// mentioned returns the object that the request refers to or, if it refers to none, a new one.
func (x *exchange) mentioned(mention openapi.Mention, paths []string) (*item, error) {
	c, given := mention.Of, x.given()
	if id, _ := schema.Lookup(given, c.Noun+" "+c.IDs[0].Member); schema.Text(id) != "" && !c.Tracks {
		if it, err := x.find(c, paths, []string{schema.Text(id)}); it != nil || err != nil {
			return it, err
		}
	}
	if c.Tracks || x.Role != openapi.Action { // then the request's values are the subject's
		given = schema.Members{}
	}
	if maps.Copy(given, about(x.subject)); c.Tracks {
		given["command"], given["kind"], given["rel"] = x.Name, x.Name, x.Verb()
	}
	maps.DeleteFunc(given, func(name string, _ any) bool { return c.Item.Member(name) == nil })
	ids, err := x.freshIDs(c, listIn(paths, c), nil)
	if err != nil {
		return nil, err
	}
	it := x.build(c, paths, ids, given, c.Example)
	if x.subject != nil {
		it.Under = x.subject.ID
	}
	if !c.Tracks {
		x.record(core.Created, c.Noun, it.ID)
	}
	return it, x.start(it)
}

// about returns the members by which one object says which other it is about.
func about(subject *item) schema.Members {
	if subject == nil || subject.id() == nil {
		return nil
	}
	id, noun := subject.id(), strings.ReplaceAll(subject.of.Noun, " ", "_")
	named := schema.Members{"id": id, "type": noun}
	return schema.Members{
		"resource_id": id, "target_id": id, "entity_id": id, noun + "_id": id, "resource_type": noun, "target_type": noun, "entity_type": noun,
		"resource": named, "resources": []any{named},
	}
}
