package browse

import (
	"cmp"
	"strings"

	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

// A Tally is how many resources a sandbox has of one type, or how many objects in one collection of a mock.
type Tally struct {
	// Type is a collection's path, such as /servers/{id}/backups. Its Service is the API's name.
	core.Tally
	// Noun is what one of them is called.
	Noun string
	// lists are the stored ones that have a collection's objects.
	lists []string
}

// Inventory counts what the sandbox has: the mocks' objects first, and then our own resources. No Count is 0.
func (b Browser) Inventory() ([]Tally, error) {
	return read(b, func(r reader) ([]Tally, error) {
		all, mockErr := r.tallyObjects()
		own, err := r.tx.Tallies()
		for _, t := range own {
			if t.Type != objects.Kind.Type && t.Count > 0 {
				all = append(all, Tally{Tally: t, Noun: t.Type})
			}
		}
		return all, cmp.Or(mockErr, err)
	})
}

// LatestResources is [core.Tx.LatestResources] for any [Tally] of the inventory.
func (b Browser) LatestResources(t Tally, q core.Query) (*core.Page[api.Resource], error) {
	return read(b, func(r reader) (*core.Page[api.Resource], error) {
		if strings.HasPrefix(t.Type, "/") || t.Type == objects.Kind.Type {
			return r.latestObjects(t, q)
		}
		return r.tx.LatestResources(t.Type, q)
	})
}

// A Collection is a tally under the name that [Browser.Collection] takes.
type Collection struct {
	core.Tally
	Name string
}

// Collections counts the resources of every type. The first [core.MaxTally] lists of the mock that have objects
// follow, by their paths.
func (b Browser) Collections() ([]Collection, error) {
	return read(b, func(r reader) (all []Collection, _ error) {
		tallies, ownErr := r.tx.Tallies()
		for _, t := range tallies {
			all = append(all, Collection{t, r.tx.CollectionOf(t.Type)})
		}
		query := storedObjects()
		query.ParentNotLike = store.Pattern{"", "/"} // that of a singleton
		lists, err := r.tx.Store.CountByParent(query, core.MaxTally)
		for _, list := range lists {
			tally := core.Tally{Service: "mock", Type: objects.Kind.Type, Count: list.Count}
			all = append(all, Collection{tally, secret.HideID(list.Parent)})
		}
		return all, cmp.Or(ownErr, err)
	})
}

// Collection is [core.Tx.Collection], or else a list of the mock. That is named by its path, with or without the
// spec's base, or by its last word, which stands for every list that ends so. So a mock's volumes hide our own, which
// volume still names.
func (b Browser) Collection(name string, q core.Query) (*core.Page[api.Resource], error) {
	return read(b, func(r reader) (*core.Page[api.Resource], error) {
		query := storedObjects()
		mayBeList := mayBeID(name) && len(b.mocks) > 0
		switch {
		case name == r.tx.CollectionOf(objects.Kind.Type):
		case mayBeList && strings.HasPrefix(name, "/"):
			list, err := b.mocks.StoredList(name)
			if err != nil {
				return nil, err
			}
			query.Parent = &list
		case mayBeList && b.mocks.HasListNamed(name):
			query.ParentLike = store.Pattern{"", "/" + name}
		default:
			return r.tx.Collection(name, q)
		}
		return r.pageOfObjects(query, q)
	})
}
