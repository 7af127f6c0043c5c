package objects

import (
	"iter"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Range is part of a list. Its zero value is all of it, oldest first.
type Range struct {
	// After is the position that it starts behind, or 0.
	After      int64
	Skip       int
	Descending bool
}

// A Listed object is a copy. To change it, find it.
type Listed struct {
	*Object
	// Position is above 0, and higher for a newer object.
	Position int64
}

// Scan reads a list in batches, the first of the given size.
func Scan(tx *core.Tx, list string, r Range, batch int) iter.Seq2[Listed, error] {
	const largestBatch = 200
	return func(yield func(Listed, error) bool) {
		w := store.Window{Descending: r.Descending, After: r.After, Skip: r.Skip, Limit: max(1, min(batch, largestBatch))}
		for ; ; w.Skip, w.Limit = 0, largestBatch {
			rows, err := tx.Store.ResourceDocuments(store.ListOf(objectType, list).In(w))
			if err != nil {
				yield(Listed{}, err)
				return
			}
			for _, row := range rows {
				listed := Listed{&Object{}, row.Seq}
				if w.After = row.Seq; !yield(listed, json.Unmarshal(row.JSON, listed.Object)) {
					return
				}
			}
			if len(rows) < w.Limit {
				return
			}
		}
	}
}

// Count is how many objects a list has.
func Count(tx *core.Tx, list string) (int, error) {
	return tx.Store.CountResources(store.ListOf(objectType, list))
}

// Position is 0 for an object that is not stored.
func Position(tx *core.Tx, id string) (int64, error) {
	row, _, err := tx.Store.Resource(id)
	return row.Seq, err
}

// Named returns the oldest object of that name in a list, or nil.
func Named(tx *core.Tx, list, name string) (*Object, error) {
	named := store.ListOf(objectType, list)
	named.Names, named.Limit = []store.Pattern{{name}}, 1
	found, err := tx.Store.Briefs(named)
	if len(found) == 0 {
		return nil, err
	}
	return Kind.Find(tx, found[0].ID)
}
