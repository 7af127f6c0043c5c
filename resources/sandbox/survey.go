package sandbox

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/objects"
)

// Tallies counts the sandbox's resources of every type.
func (s *Sandbox) Tallies() ([]core.Tally, error) { return readValue(s, (*core.Tx).Tallies) }

// LatestResources is [core.Tx.LatestResources].
func (s *Sandbox) LatestResources(resourceType string, q core.Query) (*core.Page[api.Resource], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[api.Resource], error) {
		page, err := tx.LatestResources(resourceType, q)
		if err == nil && resourceType == objects.Kind.Type {
			s.maskObjects(page.Items)
		}
		return page, err
	})
}

// LatestOperations is [core.Tx.LatestOperations].
func (s *Sandbox) LatestOperations(q core.Query) (*core.Page[api.Operation], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[api.Operation], error) { return tx.LatestOperations(q) })
}

func readValue[T any](s *Sandbox, query func(*core.Tx) (T, error)) (found T, err error) {
	err = s.read(func(tx *core.Tx) error {
		found, err = query(tx)
		return err
	})
	return found, err
}
