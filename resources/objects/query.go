package objects

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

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

// A batch has so many objects, and so many characters of each. A longer object is read by itself, so that a scan
// holds little at a time.
const (
	batchSize = 200
	batchHead = 16 << 10
)

// Scan reads a list in batches. It expects to be stopped after so many objects, unless that is 0.
func Scan(tx *core.Tx, list string, r Range, expected int) iter.Seq2[Listed, error] {
	query := store.ListOf(objectType, list)
	query.Window = store.Window{Descending: r.Descending, After: r.After, Skip: r.Skip}
	return scan(tx, query, expected)
}

func scan(tx *core.Tx, start store.ResourceQuery, expected int) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		query := start
		query.Limit = min(cmp.Or(expected, batchSize), batchSize)
		query.Head = batchHead
		for {
			rows, err := tx.Store.ResourceDocuments(query)
			if err != nil {
				yield(Listed{}, err)
				return
			}
			for _, row := range rows {
				if !yield(readRow(tx, query, row)) {
					return
				}
				query.After = row.Seq
				query.Skip = 0
			}
			if len(rows) < query.Limit {
				return
			}
			query.Limit = batchSize
		}
	}
}

// An Entry says where an object is.
type Entry struct {
	ID, List, Name string
	Position       int64
}

// Entries returns, oldest first, the objects of some of the lists that are under a path and have an ending. It asks
// once about each of those lists whether it is wanted.
func Entries(tx *core.Tx, under, ending string, isWanted func(list string) bool) (entries []Entry, err error) {
	rows, err := tx.Store.Briefs(store.ResourceQuery{Type: objectType, ParentLike: store.Pattern{under, ending}})
	wanted := map[string]bool{}
	for _, row := range rows {
		if _, ok := wanted[row.Parent]; !ok {
			wanted[row.Parent] = strings.HasPrefix(row.Parent, under+"/") && isWanted(row.Parent)
		}
		if wanted[row.Parent] {
			entries = append(entries, Entry{row.ID, row.Parent, row.Name, row.Seq})
		}
	}
	return entries, err
}

// ScanEntries reads in batches the objects that [Entries] has found.
func ScanEntries(tx *core.Tx, entries []Entry, descending bool) iter.Seq2[Listed, error] {
	batches := slices.Collect(slices.Chunk(entries, batchSize-1)) // so that one query is seen to have found them all
	if descending {
		slices.Reverse(batches)
	}
	return func(yield func(Listed, error) bool) {
		for _, batch := range batches {
			query := store.ResourceQuery{Type: objectType, Window: store.Window{Descending: descending}}
			for _, entry := range batch {
				query.IDs = append(query.IDs, entry.ID)
			}
			for listed, err := range scan(tx, query, 0) {
				if !yield(listed, err) {
					return
				}
			}
		}
	}
}

// readRow decodes the first row of a query. If the row may have been cut short, it reads that again in full.
func readRow(tx *core.Tx, query store.ResourceQuery, row store.Document) (Listed, error) {
	if len(row.JSON) >= batchHead {
		query.Limit = 1
		query.Head = 0
		whole, err := tx.Store.ResourceDocuments(query)
		if len(whole) == 0 {
			return Listed{}, cmp.Or(err, errors.New("an object has gone from its list within a transaction"))
		}
		row = whole[0]
	}
	listed := Listed{&Object{}, row.Seq}
	return listed, json.Unmarshal(row.JSON, listed.Object)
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

// FindByName returns the oldest object of that name in a list, or nil.
func FindByName(tx *core.Tx, list, name string) (*Object, error) {
	named := store.ListOf(objectType, list)
	named.Names = []store.Pattern{{name}}
	named.Limit = 1
	found, err := tx.Store.Briefs(named)
	if len(found) == 0 {
		return nil, err
	}
	return Kind.Find(tx, found[0].ID)
}
