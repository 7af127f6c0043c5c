package sandbox

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// CollectionOf is [core.Cloud.CollectionOf].
func (m *Manager) CollectionOf(resourceType string) string { return m.cloud.CollectionOf(resourceType) }

// Collection is [core.Tx.Collection], or else a list of the mock.
func (s *Sandbox) Collection(name string, q core.Query) (*core.Page[api.Resource], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[api.Resource], error) {
		if page, err := s.mockCollection(tx, name, q); page != nil || err != nil {
			return page, err
		}
		return tx.Collection(name, q)
	})
}

// Tallies counts the sandbox's resources of every type.
func (s *Sandbox) Tallies() ([]core.Tally, error) { return readValue(s, (*core.Tx).Tallies) }

// LatestOperations is [core.Tx.LatestOperations].
func (s *Sandbox) LatestOperations(q core.Query) (*core.Page[api.Operation], error) {
	return readValue(s, func(tx *core.Tx) (*core.Page[api.Operation], error) { return tx.LatestOperations(q) })
}

// Statuses returns the status of every stored resource, by its id.
func (s *Sandbox) Statuses() (map[string]string, error) {
	return readValue(s, func(tx *core.Tx) (map[string]string, error) {
		rows, err := tx.Store.Briefs(store.ResourceQuery{})
		statuses := make(map[string]string, len(rows))
		for _, row := range rows {
			statuses[row.ID] = row.Status
		}
		return statuses, err
	})
}
