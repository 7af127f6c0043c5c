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

// CollectionOf is the name of all the resources of a type, such as floating_ips. It is that of their quota, if they have one.
func (c *Cloud) CollectionOf(resourceType string) string {
	return cmp.Or(c.definitions[resourceType].storage().quotaName(), inflection.Plural(resourceType))
}

// Collection returns a page of stored resources, oldest first, with only the fields that all have. The name is a
// collection's or a type's, with hyphens or underscores.
func (tx *Tx) Collection(name string, q Query) (*Page[api.Resource], error) {
	page, err := NewPage[api.Resource](q)
	if err != nil {
		return nil, err
	}
	var known []string
	for _, t := range tx.cloud.types {
		collection := tx.cloud.CollectionOf(t.Type)
		if spelt := strings.ToLower(strings.ReplaceAll(name, "-", "_")); spelt == collection || spelt == t.Type {
			return page, page.Take(tx.Store.ResourceDocuments(allOf(tx.cloud.definitions[t.Type].storage()).In(page.Window())))
		}
		known = append(known, collection)
	}
	return nil, refusal.Invalidf("collection", "%s", suggest.Unknown("collection", name, known))
}

// allOf picks the stored resources of a kind, under any parent.
func allOf(kind storage) store.ResourceQuery {
	if kind.hasParents() {
		return store.ResourceQuery{Type: kind.typeName()}
	}
	return store.ListOf(kind.typeName(), "") // which an index has in order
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
