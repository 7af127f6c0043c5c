package core

import (
	"cmp"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// CollectionOf is the name of all the resources of a type, such as floating_ips. It is that of their quota, if they
// have one.
func (tx *Tx) CollectionOf(resourceType string) string {
	return cmp.Or(tx.cloud.byName[resourceType].quotaName(), inflection.Plural(resourceType))
}

// Collection returns a page of stored resources, oldest first, with only the fields that all have. The name is a
// collection's or a type's, with hyphens or underscores.
func (tx *Tx) Collection(name string, q Query) (*Page[api.Resource], error) {
	page, err := NewPage[api.Resource](q, OldestFirst)
	if err != nil {
		return nil, err
	}
	spelt := strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	var known []string
	for _, t := range tx.cloud.types {
		collection := tx.CollectionOf(t.typeName())
		if spelt == collection || spelt == t.typeName() {
			return page, page.Take(tx.Store.ResourceDocuments(allOf(t).In(page.Window())))
		}
		known = append(known, collection)
	}
	return nil, refusal.Invalidf("collection", "%s", suggest.Unknown("collection", name, known))
}

// allOf picks the stored resources of a kind, under any parent.
func allOf(kind anyKind) store.ResourceQuery {
	if kind.hasParents() {
		return store.ResourceQuery{Type: kind.typeName()}
	}
	return store.ListOf(kind.typeName(), "") // which an index has in order
}

// LatestResources returns a page of the stored resources of one type, newest first. It gives only the
// fields that all resources have, so never a secret.
func (tx *Tx) LatestResources(resourceType string, q Query) (*Page[api.Resource], error) {
	t, ok := tx.cloud.byName[resourceType]
	if !ok {
		return nil, refusal.NotFound.Errorf("There is no type of resource named %q.", refusal.Excerpt(resourceType))
	}
	page, err := NewPage[api.Resource](q, NewestFirst)
	if err != nil {
		return nil, err
	}
	return page, page.Take(tx.Store.ResourceDocuments(q.narrow(allOf(t)).In(page.Window())))
}

// MaxTally is where a [Tally] stops counting, so that it costs no more in a larger sandbox.
const MaxTally = 1000

// A Tally is how many resources of one type a sandbox has stored.
type Tally struct {
	Service, Type string
	// Count is at most one past [MaxTally].
	Count int
}

// Tallies counts the resources of every type, in the order in which the cloud was given the types. A
// built-in resource counts once the sandbox has changed it.
func (tx *Tx) Tallies() ([]Tally, error) {
	tallies := make([]Tally, len(tx.cloud.types))
	for i, t := range tx.cloud.types {
		count, err := tx.Store.CountResources(store.ResourceQuery{Type: t.typeName()}.In(store.Window{Limit: MaxTally + 1}))
		if err != nil {
			return nil, err
		}
		tallies[i] = Tally{t.service, t.typeName(), count}
	}
	return tallies, nil
}
