package core

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db"
)

// Statuses that the core gives a meaning.
const (
	Creating = "creating"
	Active   = "active"
	Deleting = "deleting"
	Errored  = "error"
)

// A Kind describes one type of resource, and gives it get, list, add, patch, tags and delete. T embeds
// [api.Resource] and is stored as JSON. Only Type is required.
type Kind[T any] struct {
	// Type is the resource_type, in snake_case. It is stored, so it never changes.
	Type string
	// Quota is the name of the sandbox quota that counts these resources.
	Quota string
	// Incidental is for the record of something that has an [Effect] of its own, such as a charge. Adding
	// one counts as [Updated], so that a repeat is not taken for two duplicates.
	Incidental bool
	// Builtin are the resources that every sandbox has without creating them. They are listed first,
	// cannot be deleted, and are stored only once a sandbox has changed them.
	Builtin func(*db.Sandbox) []T

	// Parent is the id of the resource under whose path this one is listed; see [Kind.ListIn].
	Parent func(*T) string
	// Refs are the other resources that this one refers to. A new one must exist and be usable, and
	// unless it is weak it keeps its target from being deleted.
	Refs func(*T) []Ref
	// Claim is something that only one resource in a sandbox may have, worded for a message: `the bucket
	// name "logs"`. It is stored, so its wording never changes. Empty claims nothing.
	Claim func(*T) string
	// UniqueName refuses a name that another resource of this kind has.
	UniqueName bool
	// Tags points at the resource's tags, if it has any.
	Tags func(*T) *api.Tags
	// Bulk is the JSON name of the first of the fields, last in T, that may be too large for a list; see [Search.Brief].
	// Such a resource may be saved late, so only its own operations may read it while operations end.
	Bulk string

	// Check runs on a new or patched resource, to fill in defaults and refuse what the schema cannot.
	Check func(*Tx, *T) error
	// Refresh recomputes the fields that list what refers to the resource, whenever that changes.
	Refresh func(*Tx, *T) error
	// Gather fills in, whenever the resource is read, the fields that repeat its children. Strip empties them
	// in the copy that is stored. So a new child raises the version, and costs the same however many there are.
	Gather func(*Tx, *T) error
	Strip  func(*T)
	// CanDelete may refuse a delete. What refers to the resource is checked after it.
	CanDelete func(*Tx, *T) error
	// Release runs as the resource goes, and lets go of whatever refers to it weakly.
	Release func(*Tx, *T) error
}

// Find returns the resource, or nil if there is none.
func (k *Kind[T]) Find(tx *Tx, id string) (*T, error) {
	e, err := tx.find(k, id)
	if e == nil {
		return nil, err
	}
	return valueOf[T](e), k.gather(tx, e.value)
}

// GetMeta is [Kind.Get] for a rule that needs only the fields that every resource has. It gathers nothing.
func (k *Kind[T]) GetMeta(tx *Tx, id string) (*api.Resource, error) {
	e, err := tx.find(k, id)
	if e == nil {
		return nil, cmp.Or(err, notFound(k.Type, id))
	}
	return e.value.Meta(), nil
}

// Get returns the resource or a [refusal.NotFound].
func (k *Kind[T]) Get(tx *Tx, id string) (*T, error) {
	r, err := k.Find(tx, id)
	if r == nil || err != nil {
		return nil, cmp.Or(err, notFound(k.Type, id))
	}
	return r, nil
}

// GetIfMatch is [Kind.Get] and then [Tx.CheckPrecondition], for a write that acts on the resource.
func (k *Kind[T]) GetIfMatch(tx *Tx, id string) (*T, error) {
	r, err := k.Get(tx, id)
	if err != nil {
		return nil, err
	}
	return r, tx.CheckPrecondition(meta(r))
}

func notFound(resourceType, id string) error {
	return refusal.NotFound.Errorf("There is no %s with the id %q in this project.", noun(resourceType), refusal.Excerpt(id))
}

// Add stores a new resource and returns it. Its id defaults to a new UUID and its status to active.
func (k *Kind[T]) Add(tx *Tx, r *T) (*T, error) {
	e, err := k.admit(tx, r, Active)
	if err != nil {
		return nil, err
	}
	if err := tx.store(e); err != nil {
		return nil, err
	}
	return r, e.reload()
}

// admit checks a new resource and makes its entry.
func (k *Kind[T]) admit(tx *Tx, r *T, status string) (*entry, error) {
	m := meta(r)
	if m.ID == "" {
		m.ID = uuid.NewString()
	}
	m.Status = cmp.Or(m.Status, status)
	m.CreatedAt = tx.Now
	e := &entry{kind: k, value: asResource(r), fresh: true, incidental: k.Incidental}
	if err := k.check(tx, e); err != nil {
		return nil, err
	}
	if err := tx.checkQuota(k); err != nil {
		return nil, err
	}
	tx.loaded[m.ID] = e
	return e, nil
}

// check holds what a caller wrote to the rules: its tags, its new references, then the kind's own.
func (k *Kind[T]) check(tx *Tx, e *entry) error {
	r := valueOf[T](e)
	if k.Tags != nil {
		if err := checkTags(*k.Tags(r)); err != nil {
			return err
		}
	}
	if err := tx.Require(without(k.refsOf(e.value), e.refs)...); err != nil {
		return err
	}
	if k.Check != nil {
		if err := k.Check(tx, r); err != nil {
			return err
		}
	}
	if k.UniqueName {
		return tx.checkNameFree(k.Type, meta(r))
	}
	return nil
}

// checkTags says what an OpenAPI 3.0 schema cannot: how long a map's keys may be.
func checkTags(tags api.Tags) error {
	var wrong refusal.Fields
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if key == "" || utf8.RuneCountInString(key) > 255 {
			wrong.Add("tags."+refusal.Excerpt(key), "a tag's key must have 1 to 255 characters")
		}
	}
	return refusal.Invalid(wrong...)
}

// Save stores the changes to a resource that this transaction got or added. It checks nothing that
// [Tx.Require] would.
func (k *Kind[T]) Save(tx *Tx, r *T) error {
	e, err := tx.entryOf(asResource(r))
	if err != nil {
		return err
	}
	return tx.store(e)
}

// Update gets a resource, lets change alter it, checks it as a caller's input and saves it.
func (k *Kind[T]) Update(tx *Tx, id string, change func(*T) error) (*T, error) {
	r, err := k.GetIfMatch(tx, id)
	if err != nil {
		return nil, err
	}
	e := tx.loaded[id]
	if err := change(r); err != nil {
		return nil, err
	}
	if err := k.check(tx, e); err != nil {
		return nil, err
	}
	if err := tx.store(e); err != nil {
		return nil, err
	}
	if err := e.reload(); err != nil {
		return nil, err
	}
	return r, k.gather(tx, e.value)
}

// Patch applies a merge patch (RFC 7396) that has passed its schema. Null gives a field its zero value,
// which Check may replace with a default.
func (k *Kind[T]) Patch(tx *Tx, id string, patch []byte) (*T, error) {
	return k.Update(tx, id, func(r *T) error { return json.Unmarshal(patch, r) })
}

// ReplaceTags replaces all of a resource's tags.
func (k *Kind[T]) ReplaceTags(tx *Tx, id string, tags api.Tags) (*T, error) {
	return k.Update(tx, id, func(r *T) error {
		*k.Tags(r) = tags
		return nil
	})
}
