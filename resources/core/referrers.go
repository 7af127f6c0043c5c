package core

import (
	"slices"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// Referrers lists the ids of the resources of a type that refer to id, oldest first. It is never nil.
func (tx *Tx) Referrers(id, resourceType string) ([]string, error) {
	referrers, err := tx.Store.Referrers(store.RefQuery{Target: id, NotField: heldField, Type: resourceType})
	ids := make([]string, len(referrers))
	for i, r := range referrers {
		ids[i] = r.ID
	}
	return slices.Compact(ids), err
}

// Referring returns the resources of this kind that refer to id, oldest first.
func (k *Kind[T]) Referring(tx *Tx, id string) ([]*T, error) {
	ids, err := tx.Referrers(id, k.Type)
	if err != nil {
		return nil, err
	}
	all := make([]*T, len(ids))
	for i, id := range ids {
		if all[i], err = k.Find(tx, id); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// FirstReferring returns the oldest resource of this kind that refers to id, or nil. The kind must have no
// parents. It does not go through many references of other kinds, such as a subnet's interfaces.
func (k *Kind[T]) FirstReferring(tx *Tx, id string) (*T, error) {
	first, err := tx.Store.FirstReferrer(id, k.Type, heldField)
	if first == "" {
		return nil, err
	}
	return k.Find(tx, first)
}

// checkUnused refuses, naming a blocker, if anything has a strong reference to the resource. That is the
// oldest one, unless there are many.
func (tx *Tx) checkUnused(resourceType string, m *api.Resource) error {
	blockers, err := tx.Store.Referrers(store.RefQuery{Target: m.ID, Strong: true, Among: store.ManyRefs})
	if len(blockers) == 0 {
		return err
	}
	oldest := blockers[0]
	return refusal.InUse.Errorf("The %s is in use by the %s. Delete that, or make it let go, first.",
		Describe(resourceType, m), Describe(oldest.Type, &api.Resource{ID: oldest.ID, Name: oldest.Name}))
}

// RefuseAttached is for a [Kind.CanDelete]: it refuses as [refusal.InUse], naming the holder, if the resource is
// attached to one. The advice is a sentence.
func (tx *Tx) RefuseAttached(resourceType string, m *api.Resource, holder Ref, advice string) error {
	if holder.ID == "" {
		return nil
	}
	e, err := tx.findByType(holder.Type, holder.ID)
	if e == nil {
		return err
	}
	return refusal.InUse.Errorf("The %s is attached to the %s. %s",
		Describe(resourceType, m), Describe(holder.Type, e.value.Meta()), advice)
}
