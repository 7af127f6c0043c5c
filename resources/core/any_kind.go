package core

import (
	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/db"
)

// anyKind is a [Kind] without its type parameter, for code that meets resources of any kind.
type anyKind interface {
	typeName() string
	quotaName() string
	bulkField() string
	hasParents() bool
	Count(*Tx) (int, error)
	blank() resource
	builtins(*db.Sandbox) []resource

	parentOf(resource) string
	refsOf(resource) []Ref
	claimOf(resource) string
	encode(resource) ([]byte, error)
	check(*Tx, *entry) error
	gather(*Tx, resource) error
	refresh(tx *Tx, id string, child bool) error
	// refreshed encodes the resource with the fields that follow from other resources computed anew.
	refreshed(*Tx, *entry) ([]byte, error)
}

func (k *Kind[T]) typeName() string  { return k.Type }
func (k *Kind[T]) quotaName() string { return k.Quota }
func (k *Kind[T]) bulkField() string { return k.Bulk }

func (k *Kind[T]) blank() resource { return asResource(new(T)) }

func (k *Kind[T]) builtins(sandbox *db.Sandbox) (all []resource) {
	if k.Builtin == nil {
		return nil
	}
	for _, r := range k.Builtin(sandbox) {
		m := meta(&r)
		m.Status = Active
		m.Version = 1
		m.CreatedAt = sandbox.CreatedAt
		m.UpdatedAt = sandbox.CreatedAt
		all = append(all, asResource(&r))
	}
	return all
}

// builtin returns nil if the kind has no built-in resource with the id.
func builtin(kind anyKind, sandbox *db.Sandbox, id string) resource {
	for _, r := range kind.builtins(sandbox) {
		if r.Meta().ID == id {
			return r
		}
	}
	return nil
}

// hasParents reports whether any row of the kind has a parent, as that of a built-in resource does.
func (k *Kind[T]) hasParents() bool { return k.Parent != nil || k.Builtin != nil }

func (k *Kind[T]) parentOf(r resource) string { return apply(k.Parent, r) }
func (k *Kind[T]) claimOf(r resource) string  { return apply(k.Claim, r) }

func (k *Kind[T]) refsOf(r resource) []Ref { return distinct(apply(k.Refs, r)) }

func apply[T, V any](hook func(*T) V, r resource) (v V) {
	if hook != nil {
		v = hook(any(r).(*T))
	}
	return v
}

func (k *Kind[T]) encode(r resource) ([]byte, error) {
	stored := any(r).(*T)
	if k.Strip != nil {
		stored = new(*stored)
		k.Strip(stored)
	}
	return json.Marshal(stored, json.Deterministic(true))
}

func (k *Kind[T]) gather(tx *Tx, r resource) error {
	if k.Gather == nil {
		return nil
	}
	return k.Gather(tx, any(r).(*T))
}

// refresh writes a resource again after something, which may be its child, has begun or ceased to refer to it.
func (k *Kind[T]) refresh(tx *Tx, id string, child bool) error {
	if k.Refresh == nil && k.Gather == nil {
		return nil
	}
	e, err := tx.find(k, id)
	switch {
	case e == nil || e.removing:
		return err
	case k.Refresh != nil:
		if err := k.Refresh(tx, valueOf[T](e)); err != nil {
			return err
		}
	case e.bumped:
		return nil
	}
	if child && k.Gather != nil {
		e.document = nil // it has changed, though not in what is stored
	}
	return tx.store(e)
}

func (k *Kind[T]) refreshed(tx *Tx, e *entry) ([]byte, error) {
	if k.Refresh == nil {
		return e.document, nil
	}
	r := new(*valueOf[T](e))
	if err := k.Refresh(tx, r); err != nil {
		return nil, err
	}
	return k.encode(asResource(r))
}
