package browse

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/mocked"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file counts and lists the mock's objects by the collections of its spec.

// tallyOf returns an empty tally of the object's collection. Those for which no spec has a place share one.
func (b Browser) tallyOf(o *objects.Object) Tally {
	collections := b.mocks.Collections(o)
	if collections == nil {
		return Tally{core.Tally{Service: "other", Type: objects.Kind.Type}, objects.Kind.Type}
	}
	mock := b.mocks.Of(o.ID)
	return Tally{core.Tally{Service: mock.Label.API, Type: mock.Folder + collections[0].Path}, collections[0].Noun}
}

// objectsByCollection returns where each object is, oldest first.
func (r reader) objectsByCollection() (map[Tally][]objects.Entry, error) {
	rows, err := r.tx.Store.Briefs(storedObjects())
	byCollection := map[Tally][]objects.Entry{}
	byList := map[string]Tally{}
	for _, row := range rows {
		o := &objects.Object{Resource: api.Resource{ID: row.ID}, List: row.Parent}
		tally, isKnown := byList[mocked.ListOf(o)]
		if !isKnown {
			tally = r.tallyOf(o)
			byList[mocked.ListOf(o)] = tally
		}
		byCollection[tally] = append(byCollection[tally], objects.Entry{ID: row.ID, List: row.Parent, Position: row.Seq})
	}
	return byCollection, err
}

func (r reader) tallyObjects() (all []Tally, err error) {
	byCollection, err := r.objectsByCollection()
	for tally, entries := range byCollection {
		tally.Count = len(entries)
		all = append(all, tally)
	}
	slices.SortFunc(all, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Type, b.Type))
	})
	return all, err
}

// latestObjects returns a page of a collection, newest first and masked. Each has its own status, which the query's
// is held against.
func (r reader) latestObjects(collection string, q core.Query) (*core.Page[api.Resource], error) {
	page, err := core.NewPage[api.Resource](q, core.NewestFirst)
	if err != nil {
		return nil, err
	}
	byCollection, err := r.objectsByCollection()
	if err != nil {
		return nil, err
	}
	cursor, _ := page.Wanted()
	var entries []objects.Entry
	for tally, all := range byCollection {
		if tally.Type == collection {
			entries = slices.DeleteFunc(all, func(e objects.Entry) bool { return e.Position >= cursor })
		}
	}
	secrets := r.sandbox.Secrets()
	for listed, err := range objects.ScanEntries(r.tx, entries, true) {
		if err != nil {
			return nil, err
		}
		shown := r.mocks.Show(listed.Object, secrets)
		if q.Picks(&shown) && !page.Add(listed.Position, shown) {
			break
		}
	}
	return page, nil
}

// pageOfObjects returns a page of those that the query finds, oldest first.
func (r reader) pageOfObjects(query store.ResourceQuery, q core.Query) (*core.Page[api.Resource], error) {
	stored, err := core.NewPage[objects.Object](q, core.OldestFirst)
	if err == nil {
		err = stored.Take(r.tx.Store.ResourceDocuments(query.In(stored.Window())))
	}
	if err != nil {
		return nil, err
	}
	page := &core.Page[api.Resource]{NextCursor: stored.NextCursor}
	secrets := r.sandbox.Secrets()
	for i := range stored.Items {
		page.Items = append(page.Items, r.mocks.Show(&stored.Items[i], secrets))
	}
	return page, nil
}
