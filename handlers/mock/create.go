package mock

import (
	"maps"
	"net/http"
	"reflect"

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
		x.response = x.CreatedResponse()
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
		x.subject = it
		made = append(made, x.present(it))
	}
	x.offerURL("Location", x.subject)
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
	given = c.Primary.Item.KeepReadOnly(x.besideBody(), given, x.SentSchemas())
	if err := x.checkChanged(c.Primary.Item, nil, given); err != nil {
		return nil, err
	}
	switch {
	case x.NamesItem():
		ids = x.idsOf(c)
		existing = x.subject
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
	case existing != nil && x.Method == http.MethodPost && x.HasStatus(http.StatusConflict):
		id := refusal.Excerpt(ids[len(ids)-1])
		return nil, refusal.Conflict.Errorf("There is a %s with the id %q already.", c.Noun, id)
	case existing != nil:
		x.record(core.Updated, c.Noun, existing.ID)
		return existing, x.change(existing, replaced(c.Primary.Item, existing.members, given))
	}
	sent := maps.Clone(given)
	if c.Primary.HoldsJobs && len(x.above) > 0 {
		x.referTo(x.above[len(x.above)-1], c.Primary.Item, given)
	}
	it = x.build(c, x.paths, ids, given, x.ownExample())
	isSetByServer := func(name string, value any) bool { return !reflect.DeepEqual(given[name], value) }
	maps.DeleteFunc(sent, isSetByServer)
	x.noteLost(it, sent)
	x.addShownOnce(it, given)
	x.record(core.Created, c.Noun, it.ID)
	return it, x.saveNew(it)
}

// ownExample is the example of the object that the operation makes: the collection's, or else its own response's.
func (x *exchange) ownExample() any {
	if x.Collection.Primary.Example != nil || !x.response.HasObject {
		return x.Collection.Primary.Example
	}
	return x.response.ExampleAt(x.response.Object)
}

// build makes a new object, which is not yet stored.
func (x *exchange) build(c *openapi.Collection, paths, ids []string, given schema.Members, example any) *item {
	s := c.Primary.Item
	for _, name := range []string{"id", "uuid", "sid"} { // beside an id of another name, they are still unique
		_, has := schema.Lookup(given, name)
		if !has && s.At(name).IsScalar() {
			given[name] = s.At(name).UniqueLike(x.random, schema.AsObject(example)[name])
		}
	}
	for name, value := range x.parentIDs(c) {
		set(given, name, value)
	}
	x.setIDs(c, paths, ids, given)
	ending := x.beginLifecycle(c.Primary, given)
	it := newItem(c, paths, ids, withUndeclared(s, x.filler.Fill(s, given, example), given))
	it.Ending = ending
	return it
}

// addShownOnce adds the members that only the create's response has, such as a secret.
func (x *exchange) addShownOnce(it *item, given schema.Members) {
	shown := x.response.Schema.At(x.response.Object...)
	if !x.response.HasObject || shown == it.of.Primary.Item {
		return
	}
	example := schema.AsObject(x.response.ExampleAt(x.response.Object))
	for _, p := range shown.Members() {
		_, sent := schema.Lookup(given, p.Name)
		if sent || it.of.Primary.Item.Member(p.Name) != nil {
			continue
		}
		if value, ok := x.filler.Member(p, example[p.Name]); ok {
			it.members[p.Name] = value
		}
	}
}

// saveNew stores a new object. If it is a job, the client is to follow that.
func (x *exchange) saveNew(it *item) error {
	if it.Ending != nil && it.of.Primary.HoldsJobs && x.call.Entry.Handle == "" {
		x.call.Entry.Handle = it.ID[len(it.List)+1:]
	}
	return x.save(it)
}
