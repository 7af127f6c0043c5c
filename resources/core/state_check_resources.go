package core

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/resources/db/store"
)

// The bytes of what a row's indexes hold. PostgreSQL takes about 2,700 in one entry.
const (
	maxIndexed = 1100
	maxStatus  = 100
	maxClaim   = 2600
)

// readResources decodes each resource, and checks what needs no other.
func (c *stateCheck) readResources() {
	for _, known := range c.cloud.types {
		for _, r := range known.builtins(c.Sandbox) {
			c.builtins[r.Meta().ID] = known.anyKind
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.state.Resources)) {
		list := "resources." + refusal.Excerpt(name)
		known, ok := c.cloud.byName[name]
		if !ok {
			message := suggest.Unknown("type of resource", name, slices.Sorted(maps.Keys(c.cloud.byName)))
			c.at(list, func() error { return refusal.Invalidf("", "%s", message) })
			continue
		}
		for i, document := range c.state.Resources[name] {
			path := fmt.Sprint(list, ".", i)
			c.at(path, func() error { return c.readResource(path, known.anyKind, document) })
			c.state.Resources[name][i] = nil // a large state is in memory several times as it is
		}
	}
}

func (c *stateCheck) readResource(path string, kind anyKind, document jsontext.Value) error {
	e := &entry{kind: kind, value: kind.blank()}
	if err := refusal.Decode(document, e.value); err != nil {
		return err
	}
	m := e.value.Meta()
	m.Version = cmp.Or(m.Version, 1)
	m.CreatedAt = cmp.Or(m.CreatedAt, c.Now).UTC()
	m.UpdatedAt = cmp.Or(m.UpdatedAt, m.CreatedAt).UTC()
	if err := c.verify(e); err != nil {
		return err
	}
	if err := c.checkID(kind, m.ID); err != nil {
		return err
	}
	secret := c.cloud.byName[kind.typeName()].secret
	if secret != nil && *secret(e.value) != "" {
		return refusal.Invalidf("", "holds a secret; leave that empty, since each sandbox makes its own")
	}
	e.parent = kind.parentOf(e.value)
	if c.builtins[m.ID] != nil {
		e.parent = builtinParent
	} else if e.parent == builtinParent || len(e.parent) > maxIndexed || !store.IsText(e.parent) {
		return refusal.Invalidf("", "cannot be listed under %q", refusal.Excerpt(e.parent))
	}
	e.refs = kind.refsOf(e.value)
	c.entries = append(c.entries, e)
	c.loaded[m.ID] = e
	c.paths[m.ID] = path
	return nil
}

// verify holds a resource against its schema and the rules on its own fields, and encodes it.
func (c *stateCheck) verify(e *entry) (err error) {
	m := e.value.Meta()
	whole, err := json.Marshal(e.value, json.Deterministic(true))
	if err != nil { // a time that has left the years 0 to 9999 on its way to UTC
		return refusal.Invalidf("", "cannot be stored: %v", errors.Unwrap(err))
	}
	if e.document, err = e.kind.encode(e.value); err != nil {
		return err
	}
	field, _ := difference(whole, e.document)
	if field != "" {
		return refusal.Invalidf(field, "must be empty, since each is a resource of its own")
	}
	wrong := c.schemas(e.kind.typeName(), e.document)
	if err := refusal.Gather(checkText("id", m.ID, maxIndexed), refusal.Invalid(wrong...)); err != nil {
		return err
	}
	switch {
	case m.Version < 1 || m.Version > 1<<53:
		return refusal.Invalidf("version", "must be from 1 to 2^53")
	case len(m.Name) > maxIndexed:
		return refusal.Invalidf("name", "is over the limit of %d bytes", maxIndexed)
	}
	if err := checkText("status", m.Status, maxStatus); err != nil {
		return err
	}
	verify := c.cloud.byName[e.kind.typeName()].verify
	if verify != nil {
		return verify(e.value)
	}
	return nil
}

func checkText(field, text string, most int) error {
	switch {
	case text == "":
		return refusal.Invalidf(field, "is required")
	case len(text) > most || !store.IsText(text):
		return refusal.Invalidf(field, "must have at most %d bytes, and no NUL", most)
	}
	return nil
}

// checkID refuses an id that is taken, since a reference names its target by the id alone.
func (c *stateCheck) checkID(kind anyKind, id string) error {
	builtin := c.builtins[id]
	switch {
	case c.paths[id] != "":
		return refusal.Invalidf("id", "%s has this id too", c.paths[id])
	case builtin != nil && builtin != kind:
		return refusal.Invalidf("id", "a built-in %s has this id", noun(builtin.typeName()))
	}
	return nil
}

// storeResources writes the rows, and refuses a reference to nothing and a claim that is taken.
func (c *stateCheck) storeResources() {
	c.eachEntry(func(e *entry) error {
		m := e.value.Meta()
		machine := c.cloud.byName[e.kind.typeName()].machine
		if machine != nil && e.operation == "" && machine.needsOperation(e.value) {
			return refusal.Invalidf("status",
				"%s lasts only while an operation runs, and operations has none for this resource", m.Status)
		}
		if err := c.checkTargets(e.refs); err != nil {
			return err
		}
		if len(e.kind.claimOf(e.value)) > maxClaim {
			return refusal.Invalidf("", "has a unique value that is over the limit of %d bytes", maxClaim)
		}
		if err := c.takeClaim(e); err != nil {
			return err
		}
		e.stored = true
		return cmp.Or(c.Store.AddResource(e.asRow()), c.link(m.ID, e.refs))
	})
}

// checkTargets is [Tx.Require] for references that were made earlier: their targets may be in any status.
func (tx *Tx) checkTargets(refs []Ref) error {
	err := tx.Require(refs...)
	if refusal.Conflict.Matches(err) {
		return nil
	}
	return err
}

// checkResources runs the rules that look at other resources.
func (c *stateCheck) checkResources() {
	counted := map[Ref]bool{}
	c.eachEntry(func(e *entry) error {
		for _, ref := range e.refs {
			if counted[ref] {
				continue
			}
			counted[ref] = true
			if err := c.checkMost(e, ref); err != nil {
				return err
			}
		}
		if err := e.kind.check(c.Tx, e); err != nil {
			return err
		}
		restore := c.cloud.byName[e.kind.typeName()].restore
		if restore != nil {
			if err := restore(c.Tx, e); err != nil {
				return err
			}
		}
		refreshed, err := e.kind.refreshed(c.Tx, e)
		if err != nil {
			return err
		}
		field, value := difference(e.document, refreshed)
		if field != "" {
			return refusal.Invalidf(field, "must be %s, which is what refers to this %s", value, noun(e.kind.typeName()))
		}
		return c.keepDefaults(e)
	})
}

// keepDefaults stores what [Kind.Check] has filled in.
func (c *stateCheck) keepDefaults(e *entry) error {
	document, err := e.kind.encode(e.value)
	if err != nil || bytes.Equal(document, e.document) {
		return err
	}
	e.document = document
	return c.Store.UpdateResource(e.asRow(), true)
}

// difference names a member in which two encodings of a resource differ, and its value in the second.
func difference(first, second []byte) (field string, value jsontext.Value) {
	if bytes.Equal(first, second) {
		return "", nil
	}
	var a, b map[string]jsontext.Value
	_ = json.Unmarshal(first, &a) // both were encoded from structs
	_ = json.Unmarshal(second, &b)
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if !bytes.Equal(a[name], b[name]) {
			return name, b[name]
		}
	}
	return "", nil
}
