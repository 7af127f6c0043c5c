package core

import (
	"errors"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
)

// carried are the resources with a [Kind.Bulk] that a batch keeps in memory from one of their operations to the
// next, by id. Their rows are written once, as the batch ends. Otherwise each of a stack's steps would
// decode and encode all of it, and a chain of resources would cost the square of its length.
type carried map[string]*entry

// errCarriedSpoilt ends a batch in which a step on a carried resource has failed. The step's savepoint cannot
// take back what it did to the value in memory.
var errCarriedSpoilt = errors.New("a step on a carried resource failed")

// settleCarrying is [Cloud.settleBatch] for a backlog. If carrying fails, it does the batch again without.
func (c *Cloud) settleCarrying(tx *db.Tx) (settled bool, err error) {
	err = tx.Savepoint(func() (err error) {
		kept := carried{}
		if settled, err = c.settleBatch(tx, kept); err != nil {
			return err
		}
		return c.writeCarried(tx, kept)
	})
	if errors.Is(err, errCarriedSpoilt) && !errors.Is(err, refusal.ErrStorage) {
		return c.settleBatch(tx, nil)
	}
	return settled, err
}

// lend gives a step its operation's resource, if that is one to carry. A nil map carries nothing.
func (kept carried) lend(step *Tx, j *job) error {
	e := kept[j.ResourceID]
	if e != nil {
		e.bumped = false
		step.loaded[j.ResourceID] = e
		return nil
	}
	t, ok := step.cloud.byName[j.ResourceType]
	if kept == nil || !ok || t.bulkField() == "" {
		return nil
	}
	e, err := step.findByType(j.ResourceType, j.ResourceID)
	if e != nil {
		e.carried = true
		kept[j.ResourceID] = e
	}
	return err
}

func (c *Cloud) writeCarried(tx *db.Tx, kept carried) error {
	for _, e := range kept {
		e.carried = false
		if e.removing {
			continue
		}
		if err := c.begin(tx).store(e); err != nil {
			return errors.Join(errCarriedSpoilt, err)
		}
	}
	return nil
}
