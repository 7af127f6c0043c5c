package sandbox

import (
	"time"

	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// FinishOperations advances the clock, by one step at a time, until no operation is running.
func (s *Sandbox) FinishOperations(step time.Duration) error {
	for {
		running, err := s.LatestOperations(core.Query{Status: string(api.OperationStatusRunning), Limit: 1})
		if err != nil || len(running.Items) == 0 {
			return err
		}
		if err := s.Advance(step); err != nil {
			return err
		}
	}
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
