package browse

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/resources/db/store"
)

// This file finds what the mock's objects have to do with each other. No spec says which members are references, so
// one object refers to another if it was made under that one, or if a member holds that one's id.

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
func (r reader) completeObject(d *Detail) error {
	found, _, err := r.readObjects(objectsWithIDs(d.ID), 1)
	if found == nil || err != nil {
		d.Inspected = nil // it stands for an example that has been deleted
		return err
	}
	o := found[0]
	d.Noun = o.brief.Type
	d.Listed = r.tallyOf(o.Object).Type
	d.ID = o.brief.ID
	d.Name = o.brief.Name
	d.Status = o.brief.Status
	d.Document = []byte(r.sandbox.Secrets().Hide(string(o.Value)))
	d.Undrawn = r.isActionOrJob(o)
	if d.RefersTo, err = r.targetsOfObject(o); err != nil {
		return err
	}
	d.ReferredBy, err = r.referrersOfObject(o)
	return err
}

func (r reader) targetsOfObject(o object) (links []Link, _ error) {
	all, err := r.tx.Store.Briefs(storedObjects())
	if err != nil {
		return nil, err
	}
	ids := []string{o.Under, o.Owner}
	for _, other := range all {
		if o.values[OwnID(other.ID)] != nil && len(ids) < maxValues {
			ids = append(ids, other.ID)
		}
	}
	targets, _, err := r.readObjects(objectsWithIDs(ids...), maxValues)
	for _, target := range targets {
		if field, ok := o.refersTo(target); ok && len(links) < MaxLinks {
			links = append(links, Link{target.brief, field})
		}
	}
	return links, err
}

func (r reader) referrersOfObject(o object) (links []Link, _ error) {
	query := storedObjects()
	ownID := strings.Trim(quoted(OwnID(o.ID)), `"`)
	query.DocumentLike = []store.Pattern{store.Containing(quoted(o.ID)), store.Containing(ownID)}
	sources, _, err := r.readObjects(query, maxObjectsDrawn)
	for _, source := range sources {
		if field, ok := source.refersTo(o); ok && len(links) < MaxLinks {
			links = append(links, Link{source.brief, field})
		}
	}
	return links, err
}
