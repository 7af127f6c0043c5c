package mock

import (
	"maps"
	"net/http"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/core"
)

func (x *exchange) create() error {
	each, err := x.givenEach()
	if err != nil {
		return err
	}
	if x.subject == nil {
		x.response = x.Made()
	}
	if len(each) == 0 {
		if x.response.HasList {
			x.put(x.response.List, []any{})
		}
		return nil
	}
	var made []any
	for _, given := range each {
		it, err := x.createOne(given)
		if err != nil {
			return err
		}
		x.subject, made = it, append(made, x.view(it))
	}
	x.locate("Location", x.subject)
	if x.response.HasList && (len(made) > 1 || !x.response.HasObject) {
		x.put(x.response.List, made)
	} else {
		x.show(x.subject)
	}
	return nil
}

func (x *exchange) createOne(given schema.Members) (it *item, err error) {
	c := x.Collection
	var existing *item
	ids := x.pickedIDs(c, given)
	switch {
	case x.NamesItem():
		ids, existing = x.steps[c.Depth:c.ItemDepth()], x.subject
		if existing == nil {
			err = x.checkPathIDs()
		}
	case ids == nil:
		ids, err = x.freshIDs(c, listIn(x.paths, c), given)
	default:
		existing, err = x.find(c, x.paths, ids)
	}
	switch {
	case err != nil:
		return nil, err
	case existing != nil && x.Method == http.MethodPost && x.Lists(http.StatusConflict):
		return nil, refusal.Conflict.Errorf("There is a %s with the id %q already.", c.Noun, refusal.Excerpt(ids[len(ids)-1]))
	case existing != nil:
		x.record(core.Updated, c.Noun, existing.ID)
		return existing, x.change(existing, replaced(c.Home.Item, existing.members, given))
	}
	if c.Home.Tracks && len(x.above) > 0 {
		maps.Copy(given, about(x.above[len(x.above)-1]))
	}
	it = x.build(c, x.paths, ids, given, x.ownExample())
	x.addShownOnce(it, given)
	x.record(core.Created, c.Noun, it.ID)
	return it, x.start(it)
}

// ownExample is the example of the object that the operation makes: the collection's, or else its own response's.
func (x *exchange) ownExample() any {
	if x.Collection.Home.Example != nil || !x.response.HasObject {
		return x.Collection.Home.Example
	}
	return x.response.ExampleAt(x.response.Object)
}

// build makes a new object, which is not yet stored.
func (x *exchange) build(c *openapi.Collection, paths, ids []string, given schema.Members, example any) *item {
	s := c.Home.Item
	for _, name := range []string{"id", "uuid", "sid"} { // beside an id of another name, they are still unique
		if _, has := schema.Lookup(given, name); !has && s.At(name).IsScalar() {
			given[name] = s.At(name).UniqueLike(x.random, schema.AsObject(example)[name])
		}
	}
	for name, value := range x.parentIDs(c) {
		set(given, name, value)
	}
	setIDs(c, given, ids)
	ending := x.begin(c.Home, given)
	it := newItem(c, paths, ids, withStrangers(s, x.filler.Fill(s, given, example), given))
	it.Ending = ending
	return it
}

// addShownOnce adds the members that only the create's response has, such as a secret.
func (x *exchange) addShownOnce(it *item, given schema.Members) {
	shown := x.response.Schema.At(x.response.Object...)
	if !x.response.HasObject || shown == it.of.Home.Item {
		return
	}
	for _, p := range shown.Members() {
		if _, sent := schema.Lookup(given, p.Name); sent || it.of.Home.Item.Member(p.Name) != nil {
			continue
		}
		if value, ok := x.filler.Member(p, schema.AsObject(x.response.ExampleAt(x.response.Object))[p.Name]); ok {
			it.members[p.Name] = value
		}
	}
}

// start stores a new object. If it stands for work, the client is to follow that.
func (x *exchange) start(it *item) error {
	if it.Ending != nil && it.of.Home.Tracks && x.call.Entry.Handle == "" {
		x.call.Entry.Handle = it.ID[len(it.List)+1:]
	}
	return x.save(it)
}
