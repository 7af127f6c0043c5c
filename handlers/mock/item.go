package mock

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/objects"
)

// An item is an object with its value decoded. One that is not stored is an example of the spec's, or is
// assumed to exist.
type item struct {
	*objects.Object
	of      *openapi.Collection
	members schema.Members
	stored  bool
}

func decodeItem(c *openapi.Collection, o *objects.Object, stored bool) (*item, error) {
	value, err := schema.Decode(o.Value)
	if err != nil {
		return nil, fmt.Errorf("the stored object %s: %w", o.ID, err)
	}
	it := &item{o, c, schema.AsObject(value), stored}
	if len(c.IDs) == 1 && c.IDs[0].Member != "" && it.id() == nil { // it was stored when another member was its id
		it.members[c.IDs[0].Member] = idValue(c, 0, it.lastStep())
	}
	return it, nil
}

// lastStep is the id at the end of the object's path.
func (it *item) lastStep() string {
	step, _ := url.PathUnescape(it.ID[strings.LastIndex(it.ID, "/")+1:]) // empty if a saved state has a bad one
	return step
}

func newItem(c *openapi.Collection, paths, ids []string, members schema.Members) *item {
	list := listIn(paths, c)
	o := &objects.Object{Resource: api.Resource{ID: join(list, ids...)}, List: list, Under: paths[c.Scope]}
	if c.Singleton {
		o.ID = "/" + strings.TrimPrefix(list, "/")
		o.List = folderOf(o.ID)
	}
	return &item{Object: o, of: c, members: members}
}

// nameMembers are those by which an object may be asked for.
var nameMembers = []string{"unique_name", "name", "slug", "username", "identity"}

// save stores the item, whether or not it was stored before.
func (x *exchange) save(it *item) error {
	it.Value = schema.Encode(it.members)
	it.Name = ""
	for _, member := range nameMembers {
		name := textOf(it.members, member)
		if it.Name == "" && len(name) <= objects.MaxPath {
			it.Name = strings.ToValidUTF8(name, "")
		}
	}
	if it.stored {
		return objects.Save(x.tx, it.Object)
	}
	if err := objects.Kind.RemoveIfPresent(x.tx, it.ID); err != nil { // what stands for a deleted example
		return err
	}
	for _, above := range x.above {
		if above != nil && above.stored && !it.of.Primary.HoldsJobs { // the record of a delete outlives what was deleted
			it.Owner = above.ID
		}
	}
	it.stored = true
	if x.fails && it.Ending != nil {
		x.tx.FailNextOperation("injected_failure") // each of them, as a server and its action
	}
	return objects.Add(x.tx, it.Object)
}
