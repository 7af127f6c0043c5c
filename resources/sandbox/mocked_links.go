package sandbox

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file finds what the mock's objects have to do with each other. No spec says which members are references, so
// one object refers to another if it was made under that one, or if a member holds that one's id.

const (
	// maxRead bounds the bytes of objects that one page of the console reads.
	maxRead = 16 << 20
	// maxValues is how many of an object's values are looked at.
	maxValues = 1000
	// maxMembers is how many members with the same value are.
	maxMembers = 20
)

// An object is one of the mock's, with its values by their text, each with the names of the members that have it.
type object struct {
	*objects.Object
	brief  Brief
	mock   *userapi.API // may be nil
	values map[string][]string
}

// storedObjects picks those that have not been deleted.
func storedObjects() store.ResourceQuery {
	return store.ResourceQuery{Type: objects.Kind.Type, NotStatus: objects.Removed}
}

func objectsWithIDs(ids ...string) store.ResourceQuery {
	query := storedObjects()
	query.IDs = ids
	return query
}

// readObjects returns the first so many of a query, or fewer if they are large, and whether there are more.
func (m *Manager) readObjects(tx *db.Tx, query store.ResourceQuery, most int) (all []object, more bool, err error) {
	query.Limit = most + 1
	query.MostBytes = maxRead
	rows, err := tx.Store.ResourceDocuments(query)
	secrets := m.secretsOf(tx.Sandbox.ID)
	for size := 0; len(all) < min(most, len(rows)) && size < maxRead; {
		document := rows[len(all)].JSON
		o := new(objects.Object)
		err = cmp.Or(err, json.Unmarshal(document, o))
		size += len(document)
		all = append(all, object{o, m.briefOf(tx.Sandbox.ID, o, secrets), m.mockOf(o.ID), valuesIn(o.Value)})
	}
	return all, len(all) < len(rows), err
}

func valuesIn(value []byte) map[string][]string {
	values := map[string][]string{}
	for in := jsontext.NewDecoder(bytes.NewReader(value)); len(values) < maxValues; {
		token, err := in.ReadToken()
		if err != nil {
			break
		}
		kind, length := in.StackIndex(in.StackDepth())
		isName := kind == '{' && length%2 == 1
		if isName || token.Kind() != '"' && token.Kind() != '0' || len(token.String()) > objects.MaxPath {
			continue
		}
		text := token.String()
		names := slices.DeleteFunc(slices.Collect(in.StackPointer().Tokens()), func(name string) bool {
			return strings.Trim(name, digits) == ""
		})
		field := strings.Join(names, ".")
		if len(values[text]) < maxMembers && !slices.Contains(values[text], field) {
			values[text] = append(values[text], field)
		}
	}
	return values
}

// OwnID is the id by which a client knows one of the mock's objects: the end of its path.
func OwnID(id string) string {
	own, _ := url.PathUnescape(path.Base(id)) // empty only in a state that was edited
	return own
}

// refersTo also returns the member that holds the id, if one does. A short id or a number is in many members by
// chance, so it counts only in one that is named after the target, in the same mock.
func (o object) refersTo(target object) (field string, refers bool) {
	id := OwnID(target.ID)
	nouns := strings.Split(target.brief.Type, "_")
	isDistinct := len(id) >= 8 && strings.ContainsAny(id, digits) && strings.Trim(id, digits) != ""
	if id == OwnID(o.ID) { // then it is the object's own, unless a member has the target's whole noun
		isDistinct = false
	} else {
		nouns = nouns[len(nouns)-1:]
	}
	for _, member := range o.values[id] {
		if isDistinct || o.mock == target.mock && isNamedAfter(member, nouns) {
			field = member
			break
		}
	}
	return field, o.ID != target.ID && (field != "" || o.Under == target.ID || o.Owner == target.ID)
}

const digits = "0123456789"

// isNamedAfter is true of pet, petId, petid, owner.pet_ids and pets.id for a pet, and not of carpet or petCount.
func isNamedAfter(member string, noun []string) bool {
	words := naming.Words(member)
	for _, suffix := range append(naming.IDWords(), "", "name", "key", "ref", "slug", "number") {
		wanted := strings.Join(noun, "") + suffix
		ending := ""
		for _, word := range slices.Backward(words) {
			ending = naming.Singular(word) + ending
			if ending == wanted {
				return true
			}
		}
	}
	return false
}

// completeObject makes a detail of the object as its API has it.
func (m *Manager) completeObject(tx *core.Tx, d *Detail) error {
	found, _, err := m.readObjects(tx.Tx, objectsWithIDs(d.ID), 1)
	if found == nil || err != nil {
		d.Inspected = nil // it stands for an example that has been deleted
		return err
	}
	o := found[0]
	d.Noun = o.brief.Type
	d.Listed = m.tallyOf(o.Object).Type
	d.ID = o.brief.ID
	d.Name = o.brief.Name
	d.Status = o.brief.Status
	d.Document = []byte(m.secretsOf(tx.Sandbox.ID).Hide(string(o.Value)))
	d.Undrawn = m.isActionOrJob(o)

	ids := []string{o.Under, o.Owner}
	all, err := tx.Store.Briefs(storedObjects())
	for _, other := range all {
		if o.values[OwnID(other.ID)] != nil && len(ids) < maxValues {
			ids = append(ids, other.ID)
		}
	}
	targets, _, targetErr := m.readObjects(tx.Tx, objectsWithIDs(ids...), maxValues)
	for _, target := range targets {
		if field, refers := o.refersTo(target); refers && len(d.RefersTo) < MaxLinks {
			d.RefersTo = append(d.RefersTo, Link{target.brief, field})
		}
	}
	naming := storedObjects()
	naming.DocumentLike = []store.Pattern{store.Containing(quoted(o.ID)), store.Containing(strings.Trim(quoted(OwnID(o.ID)), `"`))}
	sources, _, sourceErr := m.readObjects(tx.Tx, naming, MaxObjectsDrawn)
	for _, source := range sources {
		if field, refers := source.refersTo(o); refers && len(d.ReferredBy) < MaxLinks {
			d.ReferredBy = append(d.ReferredBy, Link{source.brief, field})
		}
	}
	return cmp.Or(err, targetErr, sourceErr)
}

// isActionOrJob is true of an action or a job, which the picture leaves out as it does our own operations.
func (m *Manager) isActionOrJob(o object) bool {
	collections := m.collectionsOf(o.Object)
	return collections != nil && collections[0].HoldsJobs
}

// An Object is one of the mock's in a [Topology].
type Object struct {
	Brief
	// To are the ids of the objects that it refers to. The one that it was made under comes first.
	To []string
}

func (m *Manager) addObjects(tx *core.Tx, t *Topology) error {
	all, more, err := m.readObjects(tx.Tx, storedObjects(), MaxObjectsDrawn)
	t.MoreObjects = more
	all = slices.DeleteFunc(all, m.isActionOrJob)
	byID := map[string]object{}
	byOwnID := map[string][]object{}
	for _, o := range all {
		byID[o.ID] = o
		byOwnID[OwnID(o.ID)] = append(byOwnID[OwnID(o.ID)], o)
	}
	for _, o := range all {
		drawn := Object{Brief: o.brief}
		candidates := []object{byID[o.Under], byID[o.Owner]}
		for _, text := range slices.Sorted(maps.Keys(o.values)) {
			candidates = append(candidates, byOwnID[text][:min(len(byOwnID[text]), MaxLinks)]...)
		}
		for _, target := range candidates {
			if target.Object == nil || len(drawn.To) == MaxLinks || slices.Contains(drawn.To, target.brief.ID) {
				continue
			}
			if _, refers := o.refersTo(target); refers {
				drawn.To = append(drawn.To, target.brief.ID)
			}
		}
		t.Objects = append(t.Objects, drawn)
	}
	return err
}
