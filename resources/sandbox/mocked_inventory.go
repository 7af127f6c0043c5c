package sandbox

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file counts and lists the mock's objects by the collections of its spec.

// tallyOf returns an empty tally of the object's collection. Those for which no spec has a place share one.
func (m *Manager) tallyOf(o *objects.Object) Tally {
	collections := m.collectionsOf(o)
	if collections == nil {
		return Tally{core.Tally{Service: "other", Type: objects.Kind.Type}, objects.Kind.Type}
	}
	mock := m.mockOf(o.ID)
	return Tally{core.Tally{Service: mock.Label.API, Type: mock.Folder + collections[0].Path}, collections[0].Noun}
}

// objectsByCollection returns where each object is, oldest first.
func (m *Manager) objectsByCollection(tx *core.Tx) (map[Tally][]objects.Entry, error) {
	rows, err := tx.Store.Briefs(storedObjects())
	byCollection := map[Tally][]objects.Entry{}
	byList := map[string]Tally{}
	for _, row := range rows {
		o := &objects.Object{Resource: api.Resource{ID: row.ID}, List: row.Parent}
		tally, isKnown := byList[listOf(o)]
		if !isKnown {
			tally = m.tallyOf(o)
			byList[listOf(o)] = tally
		}
		byCollection[tally] = append(byCollection[tally], objects.Entry{ID: row.ID, List: row.Parent, Position: row.Seq})
	}
	return byCollection, err
}

func (m *Manager) tallyCollections(tx *core.Tx) (all []Tally, err error) {
	byCollection, err := m.objectsByCollection(tx)
	for tally, entries := range byCollection {
		tally.Count = len(entries)
		all = append(all, tally)
	}
	slices.SortFunc(all, func(a, b Tally) int { return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Type, b.Type)) })
	return all, err
}

// latestObjects returns a page of a collection, newest first and masked. Each has its own status, which the query's
// is held against.
func (s *Sandbox) latestObjects(tx *core.Tx, collection string, q core.Query) (*core.Page[api.Resource], error) {
	page, err := core.NewPage[api.Resource](q, core.NewestFirst)
	if err != nil {
		return nil, err
	}
	byCollection, err := s.manager.objectsByCollection(tx)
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
	secrets := s.manager.secretsOf(s.ID)
	for listed, err := range objects.ScanEntries(tx, entries, true) {
		if err != nil {
			return nil, err
		}
		shown := s.manager.shownAs(listed.Object, secrets)
		fits := cmp.Or(q.Name, shown.Name) == shown.Name && cmp.Or(q.Status, shown.Status) == shown.Status
		if fits && !page.Add(listed.Position, shown) {
			break
		}
	}
	return page, nil
}
