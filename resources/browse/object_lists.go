package browse

import (
	"cmp"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file counts and lists the mock's objects by the collections of its spec.

// tallyOf returns an empty tally of the object's collection. Those for which no spec has a place share one.
func (b Browser) tallyOf(o *objects.Object) Tally {
	collections := b.mocks.Collections(o)
	if collections == nil {
		return Tally{Tally: core.Tally{Service: "other", Type: objects.Kind.Type}, Noun: objects.Kind.Type}
	}
	mock := b.mocks.Of(o.ID)
	counted := core.Tally{Service: mock.Label.API, Type: mock.Folder + collections[0].Path}
	return Tally{Tally: counted, Noun: collections[0].Noun}
}

// tallyObjects has the database count each list, and reads no id but those of singletons.
func (r reader) tallyObjects() ([]Tally, error) {
	counts, err := r.tx.Store.CountByParent(storedObjects(), math.MaxInt32)
	if err != nil {
		return nil, err
	}
	byType := map[string]Tally{}
	add := func(id, list string, count int) {
		t := r.tallyOf(&objects.Object{Resource: api.Resource{ID: id}, List: list})
		if begun, ok := byType[t.Type]; ok {
			t = begun
		}
		t.Count += count
		t.lists = append(t.lists, list)
		byType[t.Type] = t
	}
	var listsOfSingletons []string
	for _, c := range counts {
		if strings.HasSuffix(c.Parent, "/") {
			listsOfSingletons = append(listsOfSingletons, c.Parent)
		} else {
			add(c.Parent+"/", c.Parent, c.Count)
		}
	}
	singletons, err := r.briefsIn(listsOfSingletons, storedObjects())
	for _, row := range singletons {
		add(row.ID, row.Parent, 1)
	}
	return slices.SortedFunc(maps.Values(byType), func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Type, b.Type))
	}), err
}

// briefsIn narrows a query to some lists. An index finds the rows of one list, but not those of several.
func (r reader) briefsIn(lists []string, query store.ResourceQuery) ([]store.Brief, error) {
	if len(lists) == 0 {
		return nil, nil
	}
	if len(lists) == 1 {
		query.Parent = &lists[0]
		return r.tx.Store.Briefs(query)
	}
	_, ending := path.Split(lists[0])
	if xslices.All(lists, func(list string) bool { return strings.HasSuffix(list, "/"+ending) }) {
		query.ParentLike = store.Pattern{"", "/" + ending}
	}
	wanted := map[string]bool{}
	for _, list := range lists {
		wanted[list] = true
	}
	query.Limit = 0
	rows, err := r.tx.Store.Briefs(query)
	return slices.DeleteFunc(rows, func(row store.Brief) bool { return !wanted[row.Parent] }), err
}

// plainWords are stored as they are shown: JSON does not escape them, and they hold no mask.
var plainWords = regexp.MustCompile(`^[\w -]+$`)

// candidates picks at least the objects that a page may show of the tally's lists.
func (t Tally) candidates(q core.Query, window store.Window) store.ResourceQuery {
	query := storedObjects().In(window)
	if plainWords.MatchString(q.Name) {
		query.Names = []store.Pattern{{q.Name}}
	}
	if plainWords.MatchString(q.Status) {
		query.DocumentLike = []store.Pattern{store.Containing(`"` + q.Status + `"`)}
	}
	isShared := slices.ContainsFunc(t.lists, func(list string) bool { return strings.HasSuffix(list, "/") })
	if q.Name != "" || q.Status != "" || isShared {
		query.Limit = 0 // since some may not be shown
	}
	return query
}

// latestObjects returns a page of a collection, newest first and masked. Each has its own status, which the query's
// is held against.
func (r reader) latestObjects(t Tally, q core.Query) (*core.Page[api.Resource], error) {
	page, err := core.NewPage[api.Resource](q, core.NewestFirst)
	if err != nil {
		return nil, err
	}
	rows, err := r.briefsIn(t.lists, t.candidates(q, page.Window()))
	if err != nil {
		return nil, err
	}
	var entries []objects.Entry
	for _, row := range slices.Backward(rows) {
		entries = append(entries, objects.Entry{ID: row.ID})
	}
	secrets := r.sandbox.Secrets()
	for listed, err := range objects.ScanEntries(r.tx, entries, true) {
		if err != nil {
			return nil, err
		}
		shown := r.mocks.Show(listed.Object, secrets)
		fits := r.tallyOf(listed.Object).Type == t.Type && q.Picks(&shown)
		if fits && !page.Add(listed.Position, shown) {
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
