package core

import (
	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/db/store"
)

// GetIn is [Kind.Get] for a resource that is addressed under its [Kind.Parent]. Under any other it is not found.
func (k *Kind[T]) GetIn(tx *Tx, parent, id string) (*T, error) {
	r, err := k.Get(tx, id)
	if err == nil && k.Parent(r) != parent {
		return nil, notFound(k.Type, id)
	}
	return r, err
}

// DeleteIn is [Kind.Delete] for a resource that is addressed under its [Kind.Parent].
func (k *Kind[T]) DeleteIn(tx *Tx, parent, id string) error {
	if _, err := k.GetIn(tx, parent, id); err != nil {
		return err
	}
	return k.Delete(tx, id)
}

// AllIn returns copies of all the resources under a parent, oldest first, for its [Kind.Gather]. A [Ref.Most]
// must bound them.
func (k *Kind[T]) AllIn(tx *Tx, parent string) ([]T, error) {
	documents, err := tx.Store.ResourceDocuments(store.ListOf(k.Type, parent))
	if err != nil {
		return nil, err
	}
	all := make([]T, len(documents))
	for i, document := range documents {
		if err := json.Unmarshal(document.JSON, &all[i]); err != nil {
			return nil, err
		}
		tx.gathered += len(document.JSON)
	}
	return all, nil
}

// RemoveReferring removes the resources of this kind that refer to id, for the [Kind.Release] of their owner.
func (k *Kind[T]) RemoveReferring(tx *Tx, id string) error {
	owned, err := k.Referring(tx, id)
	if err != nil {
		return err
	}
	for _, r := range owned {
		if err := k.Remove(tx, r); err != nil {
			return err
		}
	}
	return nil
}
