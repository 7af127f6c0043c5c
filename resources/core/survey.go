package core

import (
	"cmp"
	"math"
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// MaxTally is where a [Tally] stops counting, so that it costs no more in a larger sandbox.
const MaxTally = 1000

// A Tally is how many resources of one type a sandbox has stored.
type Tally struct {
	Service, Type string
	// Count is at most one past [MaxTally].
	Count int
}

// InService files definitions under the name of their service, which is how a [Tally] shows them.
func InService(name string, definitions []Definition) []Definition {
	filed := make([]Definition, len(definitions))
	for i, definition := range definitions {
		filed[i] = inService{definition, name}
	}
	return filed
}

type inService struct {
	Definition
	service string
}

// Tallies counts the resources of every type, in the order in which the cloud was given the types. A
// built-in resource counts once the sandbox has changed it.
func (tx *Tx) Tallies() ([]Tally, error) {
	tallies := make([]Tally, len(tx.cloud.types))
	for i, t := range tx.cloud.types {
		count, err := tx.Store.CountResources(store.ResourceQuery{Type: t.Type, Window: store.Window{Limit: MaxTally + 1}})
		if err != nil {
			return nil, err
		}
		tallies[i] = Tally{t.Service, t.Type, count}
	}
	return tallies, nil
}

// NewestFirst is [NewPage] for a list that starts at its latest item.
func NewestFirst[T any](q Query) (*Page[T], error) {
	page, err := NewPage[T](q)
	if err != nil {
		return nil, err
	}
	page.falling = true
	if q.Cursor == "" {
		page.last = math.MaxInt64
	}
	return page, nil
}

// LatestResources returns a page of the stored resources of one type, newest first. It gives only the
// fields that all resources have, so never a secret.
func (tx *Tx) LatestResources(resourceType string, q Query) (*Page[api.Resource], error) {
	definition := tx.cloud.definitions[resourceType]
	if definition == nil {
		return nil, refusal.NotFound.Errorf("There is no type of resource named %q.", refusal.Excerpt(resourceType))
	}
	page, err := NewestFirst[api.Resource](q)
	if err != nil {
		return nil, err
	}
	return page, page.Take(tx.Store.ResourceDocuments(q.narrow(allOf(definition.storage())).In(page.Window())))
}

// LatestOperations returns a page of the operations of every API, newest first.
func (tx *Tx) LatestOperations(q Query) (*Page[api.Operation], error) {
	page, err := NewestFirst[api.Operation](q)
	if err != nil {
		return nil, err
	}
	// The indexes keep the cloud API's operations apart from the others, so each gives a page of its own.
	var rows []store.Document
	for _, listed := range []bool{true, false} {
		some, err := tx.Store.OperationDocuments(store.OperationQuery{Window: page.Window(), Listed: listed, Now: tx.Now, Status: q.Status})
		if err != nil {
			return nil, err
		}
		rows = append(rows, some...)
	}
	slices.SortFunc(rows, func(a, b store.Document) int { return cmp.Compare(b.Seq, a.Seq) })
	return page, page.Take(rows, nil)
}
