package core

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Ref is a reference from one resource to another. One with no ID is none.
type Ref struct {
	// Field is where the caller wrote it, such as image_id.
	Field string
	Type  string
	ID    string
	// Weak lets the target be deleted. The target's [Kind.Release] must then clear the reference.
	Weak bool
	// Most, unless it is 0, is how many resources may have the same target in a field of this name. A target that
	// lists them, or takes them with it when it goes, needs such a limit to keep that work small.
	Most int
}

// AttachedTo is the reference from a volume or an interface to its instance. The two share one limit.
func AttachedTo(instanceID string) Ref {
	return Ref{Field: "instance_id", Type: "instance", ID: instanceID, Weak: true, Most: 200}
}

// Deref is the id in a nullable field, or empty.
func Deref(id *string) string {
	if id == nil {
		return ""
	}
	return *id
}

// Nullable is the value of a nullable field: nil for the zero value.
func Nullable[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Each returns a reference like ref to each of the ids.
func Each(ref Ref, ids []string) []Ref {
	refs := make([]Ref, len(ids))
	for i, id := range ids {
		ref.ID = id
		refs[i] = ref
	}
	return refs
}

// distinct drops the references without an id, and repeats.
func distinct(refs []Ref) (kept []Ref) {
	for _, ref := range refs {
		if ref.ID != "" && !slices.Contains(kept, ref) {
			kept = append(kept, ref)
		}
	}
	return kept
}

func without(refs, others []Ref) []Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(ref Ref) bool { return slices.Contains(others, ref) })
}

// Require refuses references to nothing, all at once, and then one to a resource that is not there to be
// used: still being created, being deleted, or in error.
func (tx *Tx) Require(refs ...Ref) error {
	var missing refusal.Fields
	var unusable error
	for _, ref := range distinct(refs) {
		e, err := tx.findByType(ref.Type, ref.ID)
		switch {
		case err != nil:
			return err
		case e == nil:
			missing.Add(ref.Field, "there is no %s with the id %q", noun(ref.Type), refusal.Excerpt(ref.ID))
		case unusable == nil && !e.fresh:
			unusable = checkUsable(ref.Type, e.value.Meta())
		}
	}
	return cmp.Or(refusal.Invalid(missing...), unusable)
}

// Follow returns the resource that a caller's reference names, and refuses as [Tx.Require] does.
func (k *Kind[T]) Follow(tx *Tx, ref Ref) (*T, error) {
	if ref.ID == "" {
		return nil, refusal.Invalidf(ref.Field, "is required")
	}
	if err := tx.Require(ref); err != nil {
		return nil, err
	}
	return k.Find(tx, ref.ID)
}

func checkUsable(resourceType string, m *api.Resource) error {
	switch m.Status {
	case Creating:
		return refusal.ResourceBusy.Errorf("The %s is still being created. Wait for its operation, then retry.",
			Describe(resourceType, m))
	case Deleting, Errored:
		return refusal.InvalidState.Errorf("The %s cannot be used: its status is %s.", Describe(resourceType, m), m.Status)
	}
	return nil
}

// relink replaces an entry's references, and refreshes each target that gained or lost one.
func (tx *Tx) relink(e *entry, refs []Ref) error {
	source := e.value.Meta().ID
	dropped := without(e.refs, refs)
	added := without(refs, e.refs)
	e.refs = refs
	if err := tx.unlink(source, dropped); err != nil {
		return err
	}
	if err := tx.link(source, added); err != nil {
		return err
	}
	for _, ref := range added {
		if err := tx.checkMost(e, ref); err != nil {
			return err
		}
	}
	for _, ref := range slices.Concat(dropped, added) {
		if err := tx.cloud.byName[ref.Type].refresh(tx, ref.ID, ref.ID == e.parent); err != nil {
			return err
		}
	}
	return nil
}

// checkMost refuses a reference, stored already, that is one too many for its [Ref.Most].
func (tx *Tx) checkMost(e *entry, ref Ref) error {
	if ref.Most == 0 {
		return nil
	}
	var count int
	var err error
	if ref.ID == e.parent { // this passes over whatever else refers to the parent
		count, err = tx.Store.CountResources(store.ListOf(e.kind.typeName(), ref.ID))
	} else {
		count, err = tx.Store.CountRefs(ref.ID, ref.Field)
	}
	if err != nil || count <= ref.Most {
		return err
	}
	return refusal.QuotaExceeded.Errorf(
		"The %s %s has no room for another %s: the limit is %s resources with the same %s. Remove one first.",
		noun(ref.Type), ref.ID, noun(e.kind.typeName()), humanize.Comma(int64(ref.Most)), ref.Field)
}

func (tx *Tx) link(source string, refs []Ref) error {
	for _, ref := range refs {
		if err := tx.Store.AddRef(store.Ref{Target: ref.ID, Source: source, Field: ref.Field, Weak: ref.Weak}); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) unlink(source string, refs []Ref) error {
	for _, ref := range refs {
		if err := tx.Store.DeleteRef(store.Ref{Target: ref.ID, Source: source, Field: ref.Field}); err != nil {
			return err
		}
	}
	return nil
}
