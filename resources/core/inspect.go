package core

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/api"
)

// An Inspected resource is one of any type, for people to look at.
type Inspected struct {
	api.Resource
	Service, Type string
	// Document is its JSON, with nothing masked. The members from Bulk on, if that is set, are its inner workings.
	Document []byte
	Bulk     string
	// Parent is the id of the resource under which it is listed, if there is one.
	Parent string
	Refs   []Ref
}

// Inspect returns the resource with this id, whatever its type, or nil if there is none.
func (tx *Tx) Inspect(id string) (*Inspected, error) {
	row, stored, err := tx.Store.Resource(id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tx.cloud.types, func(t resourceType) bool {
		return t.typeName() == row.Type || !stored && builtin(t, tx.Sandbox, id) != nil
	})
	if i < 0 {
		return nil, nil
	}
	t := tx.cloud.types[i]
	e, err := tx.find(t.anyKind, id)
	if e == nil {
		return nil, err
	}
	if err := t.gather(tx, e.value); err != nil {
		return nil, err
	}
	document, err := json.Marshal(e.value, json.Deterministic(true))
	return &Inspected{
		Resource: *e.value.Meta(), Service: t.service, Type: t.typeName(),
		Document: document, Bulk: t.bulkField(), Parent: t.parentOf(e.value), Refs: e.refs,
	}, err
}

// Types names every type of resource.
func (tx *Tx) Types() (names []string) {
	for _, t := range tx.cloud.types {
		names = append(names, t.typeName())
	}
	return names
}
