package console

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/sandbox"
)

// maxResourceKeys is how many of them the page shows. Its filter finds the others.
const maxResourceKeys = 50

type keyList struct {
	*core.Page[sandbox.Key]
	// ResourceKeys are the latest, and MoreResourceKeys counts the rest.
	ResourceKeys     []resourceKey
	MoreResourceKeys int
}

// A resourceKey is one that its API keeps with what the request made, as Azure does an Operation-Id. The key
// layer has no record of it, so it is read from the journal.
type resourceKey struct {
	Key, Name, Operation string
	Status               int
}

func keys(f *frame) (list keyList, err error) {
	wanted, err := f.Sandbox.SpellingOfKey(f.Asked("key"))
	if err != nil {
		return list, err
	}
	list.Page, err = f.Sandbox.Keys(f.listQuery(), core.NewestFirst, wanted)
	if err != nil || f.Asked("cursor") != "" {
		return list, err
	}
	seen := map[resourceKey]bool{}
	for _, e := range slices.Backward(f.Sandbox.Journal.Snapshot().Entries) {
		key := resourceKeyOf(&e)
		switch {
		case key.Key == "", seen[key], wanted != "" && !strings.EqualFold(key.Key, wanted):
		case len(list.ResourceKeys) == maxResourceKeys:
			list.MoreResourceKeys++
		default:
			list.ResourceKeys = append(list.ResourceKeys, key)
		}
		seen[key] = true
	}
	return list, nil
}

// resourceKeyOf returns the zero value unless the entry shows that the API has such a key.
func resourceKeyOf(e *journal.Entry) resourceKey {
	key := resourceKey{Key: e.Key, Name: e.KeyName, Operation: e.Operation.ID, Status: e.Status}
	switch {
	case !e.Operation.TakesKey(), e.Outcome != journal.Executed && e.Outcome != journal.Replayed, e.Status >= 400:
		return resourceKey{}
	case e.SecondKey != "":
		key.Key = e.SecondKey
		key.Name = e.SecondKeyName
	case e.Operation.Dialect == nil:
		key.Name = e.Operation.KeyName
	case e.KeyName == "":
		return resourceKey{}
	}
	return key
}
