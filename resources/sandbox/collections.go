package sandbox

import (
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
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
