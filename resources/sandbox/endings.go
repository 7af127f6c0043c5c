package sandbox

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db/store"
)

// An Ending is what has become of the work that a write left running. The zero value is a success, or work that
// is no longer known.
type Ending struct {
	Running bool
	// Failure is the error's code, or the status of a stack that has failed or been rolled back.
	Failure string
}

// Endings returns, by id, those of the operations that entries of the journal have started.
func (s *Sandbox) Endings(entries []journal.Entry, ids []string) (map[string]Ending, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	latest := map[string]string{} // by resource, the last operation that a request started on it
	for i := range entries {
		for _, effect := range entries[i].Effects {
			latest[effect.ID] = entries[i].JobID
		}
	}
	return Read(s, func(tx *core.Tx) (map[string]Ending, error) {
		endings := map[string]Ending{}
		for _, id := range ids {
			var op api.Operation
			row, found, err := tx.Store.Operation(id)
			if found {
				err = json.Unmarshal(row.Document, &op)
			}
			switch {
			case err != nil || !found:
			case op.Error != nil:
				endings[op.ID] = Ending{Failure: op.Error.Code}
			case op.FinishedAt == nil:
				endings[op.ID] = Ending{Running: true}
			case !row.Listed && latest[op.ResourceID] == op.ID:
				endings[op.ID], err = endingOfSteps(tx, op.ResourceID)
			}
			if err != nil {
				return nil, err
			}
		}
		return endings, nil
	})
}

// endingOfSteps is for a stack, whose work goes on after its first operation. Only its status tells how that ends.
func endingOfSteps(tx *core.Tx, id string) (Ending, error) {
	row, _, err := tx.Store.Resource(id)
	ending := Ending{Running: row.Operation != ""}
	if strings.Contains(row.Status, "FAILED") || strings.Contains(row.Status, "ROLLBACK") {
		ending.Failure = row.Status
	}
	return ending, err
}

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

// LatestOperations is [core.Tx.LatestOperations].
func (s *Sandbox) LatestOperations(q core.Query) (*core.Page[api.Operation], error) {
	return Read(s, func(tx *core.Tx) (*core.Page[api.Operation], error) { return tx.LatestOperations(q) })
}

// Statuses returns the status of every stored resource, by its id.
func (s *Sandbox) Statuses() (map[string]string, error) {
	return Read(s, func(tx *core.Tx) (map[string]string, error) {
		rows, err := tx.Store.Briefs(store.ResourceQuery{})
		statuses := make(map[string]string, len(rows))
		for _, row := range rows {
			statuses[row.ID] = row.Status
		}
		return statuses, err
	})
}
