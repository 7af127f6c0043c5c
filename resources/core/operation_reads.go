package core

import (
	"cmp"
	"slices"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Operation returns an operation of the cloud API, or a [refusal.NotFound].
func (tx *Tx) Operation(id string) (*api.Operation, error) {
	row, _, err := tx.Store.Operation(id)
	if !row.Listed || row.Forgotten(tx.Now) {
		return nil, cmp.Or(err, notFound("operation", id))
	}
	j, err := decodeJob(row)
	if err != nil {
		return nil, err
	}
	return tx.show(j), nil
}

// Operations returns a page of the cloud API's operations.
func (tx *Tx) Operations(q Query) (*Page[api.Operation], error) {
	page, err := NewPage[api.Operation](q, OldestFirst)
	if err != nil {
		return nil, err
	}
	err = page.Take(tx.operationRows(page, q, true))
	for i := range page.Items {
		page.Items[i].URL = tx.Request.OperationsURL + page.Items[i].ID
	}
	return page, err
}

// LatestOperations returns a page of the operations of every API, newest first.
func (tx *Tx) LatestOperations(q Query) (*Page[api.Operation], error) {
	page, err := NewPage[api.Operation](q, NewestFirst)
	if err != nil {
		return nil, err
	}
	// The indexes keep the cloud API's operations apart from the others, so each gives a page of its own.
	var rows []store.Document
	for _, listed := range []bool{true, false} {
		some, err := tx.operationRows(page, q, listed)
		if err != nil {
			return nil, err
		}
		rows = append(rows, some...)
	}
	slices.SortFunc(rows, func(a, b store.Document) int { return cmp.Compare(b.Seq, a.Seq) })
	return page, page.Take(rows, nil)
}

func (tx *Tx) operationRows(page *Page[api.Operation], q Query, listed bool) ([]store.Document, error) {
	query := store.OperationQuery{Window: page.Window(), Listed: listed, Now: tx.Now, Status: q.Status}
	return tx.Store.OperationDocuments(query)
}
