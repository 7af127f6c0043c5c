package core

import (
	"github.com/onceplane/onceplane/internal/refusal"
)

// Delete removes a resource at once, unless it is in use.
func (k *Kind[T]) Delete(tx *Tx, id string) error {
	r, err := k.GetIfMatch(tx, id)
	if err != nil {
		return err
	}
	if err := k.deletable(tx, r); err != nil {
		return err
	}
	return k.Remove(tx, r)
}

func (k *Kind[T]) deletable(tx *Tx, r *T) error {
	m := meta(r)
	if tx.loaded[m.ID].parent == builtinParent {
		return refusal.InvalidState.Errorf("The %s is built in, and cannot be deleted.", Describe(k.Type, m))
	}
	if k.CanDelete != nil {
		if err := k.CanDelete(tx, r); err != nil {
			return err
		}
	}
	return tx.checkUnused(k.Type, m)
}

// Remove deletes a resource without asking whether it may go: for one that goes with its owner. An
// operation that is running on it is superseded.
func (k *Kind[T]) Remove(tx *Tx, r *T) error {
	e, err := tx.entryOf(asResource(r))
	if err != nil {
		return err
	}
	if err := tx.supersede(e); err != nil {
		return err
	}
	e.removing = true
	if k.Release != nil {
		if err := k.Release(tx, r); err != nil {
			return err
		}
	}
	return tx.remove(e)
}

// RemoveIfPresent is [Kind.Remove] for the resource with the id, if there is one.
func (k *Kind[T]) RemoveIfPresent(tx *Tx, id string) error {
	r, err := k.Find(tx, id)
	if r == nil || err != nil {
		return err
	}
	return k.Remove(tx, r)
}
