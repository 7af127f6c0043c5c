package sandbox

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/outbox"
)

// Tallies counts the sandbox's resources of every type.
func (s *Sandbox) Tallies() ([]core.Tally, error) { return survey(s, (*core.Tx).Tallies) }

// LatestResources is [core.Tx.LatestResources].
func (s *Sandbox) LatestResources(resourceType string, q core.Query) (*core.Page[api.Resource], error) {
	return survey(s, func(tx *core.Tx) (*core.Page[api.Resource], error) { return tx.LatestResources(resourceType, q) })
}

// LatestOperations is [core.Tx.LatestOperations].
func (s *Sandbox) LatestOperations(q core.Query) (*core.Page[api.Operation], error) {
	return survey(s, func(tx *core.Tx) (*core.Page[api.Operation], error) { return tx.LatestOperations(q) })
}

// LatestMessages is [outbox.Latest].
func (s *Sandbox) LatestMessages(q core.Query) (*core.Page[outbox.Message], error) {
	return survey(s, func(tx *core.Tx) (*core.Page[outbox.Message], error) { return outbox.Latest(tx, q) })
}

// LatestKeys is [Sandbox.Keys], newest first.
func (s *Sandbox) LatestKeys(q core.Query, only string) (*core.Page[Key], error) {
	page, err := core.NewestFirst[Key](q)
	if err != nil {
		return nil, err
	}
	return page, s.fillKeys(page, only)
}

func survey[T any](s *Sandbox, query func(*core.Tx) (T, error)) (found T, err error) {
	err = s.read(func(tx *core.Tx) error {
		found, err = query(tx)
		return err
	})
	return found, err
}
