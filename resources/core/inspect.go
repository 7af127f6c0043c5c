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

// inspectable is a [Kind] without its type parameter.
type inspectable interface {
	inspect(tx *Tx, id string) (*Inspected, error)
}

// Inspect returns the resource with this id, whatever its type, or nil if there is none.
func (tx *Tx) Inspect(id string) (*Inspected, error) {
	row, stored, err := tx.Store.Resource(id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tx.cloud.types, func(t Tally) bool {
		return t.Type == row.Type || !stored && tx.cloud.definitions[t.Type].storage().builtin(tx.Sandbox, id) != nil
	})
	if i < 0 {
		return nil, nil
	}
	found, err := tx.cloud.definitions[tx.cloud.types[i].Type].storage().(inspectable).inspect(tx, id)
	if found != nil {
		found.Service = tx.cloud.types[i].Service
	}
	return found, err
}

func (k *Kind[T]) inspect(tx *Tx, id string) (*Inspected, error) {
	r, err := k.Find(tx, id)
	if r == nil || err != nil {
		return nil, err
	}
	found := &Inspected{Resource: *meta(r), Type: k.Type, Bulk: k.Bulk, Parent: k.parentOf(asResource(r)), Refs: k.refsOf(asResource(r))}
	found.Document, err = json.Marshal(r, json.Deterministic(true))
	return found, err
}

// Types names every type of resource.
func (tx *Tx) Types() (names []string) {
	for _, t := range tx.cloud.types {
		names = append(names, t.Type)
	}
	return names
}
