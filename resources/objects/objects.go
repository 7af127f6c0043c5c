// Package objects stores what a client creates in the mock. An object is JSON under its path, and knows nothing of the
// spec, so a changed spec loses none. The package may import resources/core and below.
package objects

import (
	"cmp"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

// The limits on what is stored.
const (
	MaxPath  = 1100 // bytes of an id, and of a name
	MaxValue = 1 << 20
	// MaxOwned is how many objects one may have under it. They go with it, in one transaction.
	MaxOwned = 10_000
)

const objectType = "mock_object"

// Removed is the status of an object that stands in place of one of the spec's examples, once that is deleted.
const Removed = "removed"

// An Object has its path for its id, escaped and without the spec's base. Its JSON names are part of the stored format.
type Object struct {
	api.Resource
	// List is the path of the list that holds it. That of a singleton ends in a slash, so no list shows it.
	List string `json:"list"`
	// Under is the path of the object under which it was made, or that it is about. That need not exist.
	Under string `json:"under,omitzero"`
	// Owner is the id of the object that takes this one with it when it is deleted.
	Owner string `json:"owner,omitzero"`
	// Value is the object as the API has it.
	Value jsontext.Value `json:"value"`
	// Ending is nil unless its status is still to move.
	Ending *Ending `json:"ending,omitzero"`
}

// An Ending has the members that an object gets when its operation has succeeded, and when it has failed.
type Ending struct {
	Done   jsontext.Value `json:"done"`
	Failed jsontext.Value `json:"failed"`
}

// Kind is that of every object.
var Kind = newKind()

func newKind() *core.Machine[Object] {
	m := &core.Machine[Object]{Unlisted: true, Kind: &core.Kind[Object]{
		Type:   objectType,
		Parent: func(o *Object) string { return o.List },
		Refs: func(o *Object) []core.Ref {
			return []core.Ref{{Field: "owner", Type: objectType, ID: o.Owner, Weak: true, Most: MaxOwned}}
		},
	}}
	m.Release = func(tx *core.Tx, o *Object) error { return m.RemoveReferring(tx, o.ID) }
	m.Actions = map[string]core.Action[Object]{"create": {
		Through: core.Creating, To: core.Active,
		Finish: func(_ *core.Tx, o *Object, _ core.Step) error { return o.end(true) },
		Undo:   func(_ *core.Tx, o *Object, _ core.Step) error { return o.end(false) },
	}}
	return m
}

// Definitions are for [core.New].
func Definitions() []core.Definition {
	return []core.Definition{core.StateRules[Object]{Verify: (*Object).verify, Restore: checkOwner}.For(Kind)}
}

func (o *Object) end(succeeded bool) error {
	if o.Ending == nil { // the client has set the status itself
		return nil
	}
	patch := o.Ending.Failed
	if succeeded {
		patch = o.Ending.Done
	}
	var members, changed map[string]jsontext.Value
	if err := json.Unmarshal(o.Value, &members); err != nil {
		return err
	}
	if err := json.Unmarshal(patch, &changed); err != nil {
		return err
	}
	maps.Copy(members, changed)
	value, err := json.Marshal(members, json.Deterministic(true))
	o.Value = value
	o.Ending = nil
	return err
}

// Add stores a new object. One with an Ending starts its operation.
func Add(tx *core.Tx, o *Object) (err error) {
	if err := o.checkSize(); err != nil {
		return err
	}
	owner := o.Owner
	o.Owner = ""
	if o.Ending == nil { // or the core would refuse an owner that is still being created
		_, err = Kind.Add(tx, o)
	} else {
		_, err = Kind.Create(tx, o)
	}
	if err != nil || owner == "" {
		return err
	}
	o.Owner = owner
	return Kind.Save(tx, o)
}

// Save stores the changes to an object that the transaction has found.
func Save(tx *core.Tx, o *Object) error {
	if err := o.checkSize(); err != nil {
		return err
	}
	return Kind.Save(tx, o)
}

func (o *Object) checkSize() error {
	switch {
	case len(o.ID) > MaxPath:
		return refusal.BadRequest.Errorf(
			"The object's path would have %d bytes, and the mock's limit is %d.", len(o.ID), MaxPath)
	case len(o.Value) > MaxValue:
		return refusal.PayloadTooLarge.Errorf(
			"The object would have %d bytes, and the mock's limit is 1 MiB.", len(o.Value))
	}
	return nil
}

// verify checks an object of a saved state.
func (o *Object) verify() error {
	switch {
	case !strings.HasPrefix(o.ID, "/") || !strings.HasPrefix(o.ID, strings.TrimSuffix(o.List, "/")+"/"):
		return refusal.Invalidf("id", "must be a path under the list %q", refusal.Excerpt(o.List))
	case o.Value.Kind() != '{' || len(o.Value) > MaxValue:
		return refusal.Invalidf("value", "must be a JSON object of at most 1 MiB")
	case o.Ending != nil && (o.Ending.Done.Kind() != '{' || o.Ending.Failed.Kind() != '{'):
		return refusal.Invalidf("ending", "must have the objects done and failed")
	}
	return nil
}

// checkOwner keeps out a ring of owners, whose delete would never end.
func checkOwner(tx *core.Tx, o *Object) error {
	own, ownErr := Position(tx, o.ID)
	owner, err := Position(tx, o.Owner)
	err = cmp.Or(ownErr, err)
	if err == nil && owner >= own {
		return refusal.Invalidf("owner", "must come earlier in the file than what it owns")
	}
	return err
}
