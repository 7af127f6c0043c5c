package sandbox

import (
	"cmp"
	"strings"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

// A Tally is how many resources a sandbox has of one type, or how many objects in one collection of a mock.
type Tally struct {
	// Type is a collection's path, such as /servers/{id}/backups. Its Service is the API's name.
	core.Tally
	// Noun is what one of them is called.
	Noun string
}

// Inventory counts what the sandbox has: the mocks' objects first, and then our own resources. No Count is 0.
func (s *Sandbox) Inventory() ([]Tally, error) {
	return readValue(s, func(tx *core.Tx) ([]Tally, error) {
		all, mockErr := s.manager.tallyCollections(tx)
		own, err := tx.Tallies()
		for _, t := range own {
			if t.Type != objects.Kind.Type && t.Count > 0 {
				all = append(all, Tally{t, t.Type})
			}
		}
		return all, cmp.Or(mockErr, err)
	})
}

// LatestResources is [core.Tx.LatestResources] for the Type of any [Tally].
func (s *Sandbox) LatestResources(resourceType string, q core.Query) (*core.Page[api.Resource], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[api.Resource], error) {
		if strings.HasPrefix(resourceType, "/") || resourceType == objects.Kind.Type {
			return s.latestObjects(tx, resourceType, q)
		}
		return tx.LatestResources(resourceType, q)
	})
}
