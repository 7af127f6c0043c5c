package core

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

// builtinParent is the parent of a built-in resource's row, which keeps it out of the query for a page.
const builtinParent = "(builtin)"

// A resource is a pointer to a struct that embeds [api.Resource].
type resource interface{ Meta() *api.Resource }

func asResource[T any](r *T) resource { return any(r).(resource) }
func meta[T any](r *T) *api.Resource  { return asResource(r).Meta() }
func valueOf[T any](e *entry) *T      { return any(e.value).(*T) }

// A row is what the database has of a resource.
type row struct {
	stored    bool // there is one
	parent    string
	operation string // the id of the running operation, if any
	document  []byte
}

// An entry is a resource that a transaction has in hand, and what its row says.
type entry struct {
	row
	kind  anyKind
	value resource
	name  string
	refs  []Ref
	claim string

	fresh      bool // this transaction made it
	incidental bool // see [Kind.Incidental]
	bumped     bool // this transaction has raised its version
	removing   bool
	carried    bool // its row is written later; see [carried]
}

// find returns nil if the sandbox has no resource of this kind with this id.
func (tx *Tx) find(kind anyKind, id string) (*entry, error) {
	if e, ok := tx.loaded[id]; ok {
		if e == nil || e.kind != kind {
			return nil, nil
		}
		return e, nil
	}
	stored, _, err := tx.Store.Resource(id)
	if err != nil {
		return nil, err
	}
	e := &entry{kind: kind, row: row{parent: stored.Parent, operation: stored.Operation, document: stored.Document}}
	e.stored = stored.Type == kind.typeName()
	if e.stored {
		e.value = kind.blank()
		err = e.reload()
	} else {
		e.value = builtin(kind, tx.Sandbox, id)
		e.row = row{parent: builtinParent}
	}
	if e.value == nil {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the stored %s %s: %w", kind.typeName(), id, err)
	}
	e.name = e.value.Meta().Name
	e.refs = kind.refsOf(e.value)
	e.claim = kind.claimOf(e.value)
	tx.loaded[id] = e
	return e, nil
}

// findByType is find for a resource that is known only by a reference or an operation.
func (tx *Tx) findByType(resourceType, id string) (*entry, error) {
	t, ok := tx.cloud.byName[resourceType]
	if !ok {
		return nil, fmt.Errorf("no resource has the type %q", resourceType)
	}
	return tx.find(t.anyKind, id)
}

func (tx *Tx) entryOf(r resource) (*entry, error) {
	e := tx.loaded[r.Meta().ID]
	if e != nil && e.value == r {
		return e, nil
	}
	return nil, errors.New("the resource did not come from this transaction's Get, Find or Add")
}

// reload makes the value what a later read will give: empty lists, for one, where it had nil.
func (e *entry) reload() error {
	if e.carried { // its document is out of date
		return nil
	}
	return json.Unmarshal(e.document, e.value)
}

// store writes an entry's row and references.
func (tx *Tx) store(e *entry) error {
	m := e.value.Meta()
	if !e.bumped {
		if err := tx.recordWrite(e); err != nil {
			return err
		}
		tx.Changes.Resources = append(tx.Changes.Resources, m.ID)
		m.Version++
		m.UpdatedAt = tx.Now
		e.bumped = true
	}
	if e.carried {
		return nil
	}
	err := tx.takeClaim(e)
	if err != nil {
		return err
	}
	if e.document, err = e.kind.encode(e.value); err != nil {
		return err
	}
	if e.stored {
		err = tx.Store.UpdateResource(e.asRow(), m.Name != e.name)
	} else {
		if e.fresh {
			e.parent = e.kind.parentOf(e.value)
		}
		err = tx.Store.AddResource(e.asRow())
	}
	if err != nil {
		return err
	}
	e.stored = true
	e.name = m.Name
	return tx.relink(e, e.kind.refsOf(e.value))
}

func (e *entry) asRow() store.Resource {
	m := e.value.Meta()
	return store.Resource{
		Brief: store.Brief{ID: m.ID, Type: e.kind.typeName(), Parent: e.parent, Name: m.Name, Status: m.Status},
		Claim: e.claim, Operation: e.operation, Document: e.document,
	}
}

func (tx *Tx) recordWrite(e *entry) error {
	if tx.settling {
		return nil
	}
	verb := Created
	if e.incidental {
		verb = Updated
	}
	if !e.fresh {
		now, err := e.kind.encode(e.value)
		if err != nil {
			return err
		}
		verb = Updated
		if bytes.Equal(now, e.document) {
			verb = Unchanged
		}
	}
	tx.Record(verb, e.kind.typeName(), e.value.Meta().ID)
	return nil
}

func (tx *Tx) remove(e *entry) error {
	id := e.value.Meta().ID
	if err := tx.Store.DeleteResource(id); err != nil {
		return err
	}
	tx.loaded[id] = nil
	tx.Changes.Resources = append(tx.Changes.Resources, id)
	tx.Record(Deleted, e.kind.typeName(), id)
	return tx.relink(e, nil)
}

// Touch raises the version of a resource of any kind, as a write by someone else would. It reports
// whether there is such a resource.
func (tx *Tx) Touch(id string) (bool, error) {
	for _, t := range tx.cloud.types {
		e, err := tx.find(t.anyKind, id)
		if err != nil {
			return false, err
		}
		if e != nil {
			return true, tx.store(e)
		}
	}
	return false, nil
}
