package core

import (
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/onceplane/onceplane/resources/db"
)

// backlogs are the sandboxes in which more is due than one batch can settle. One goroutine works through each,
// and the sandbox's other requests wait for it. If each brought a batch to the database's queue, the last in it
// would run out of [db.Config.Patience].
type backlogs struct {
	known   sync.Map // by sandbox id; an entry that is out of date costs one more transaction
	workers singleflight.Group
}

// settleFirst is [Cloud.settleBatch] at the start of a request's own transaction. It leaves a backlog alone.
func (c *Cloud) settleFirst(tx *db.Tx) (settled bool, err error) {
	if !isDue(tx) {
		return true, nil
	}
	_, behind := c.backlogs.known.Load(tx.Sandbox.ID)
	if behind {
		return false, nil
	}
	settled, err = c.settleBatch(tx, nil)
	if err == nil && !settled {
		c.backlogs.known.Store(tx.Sandbox.ID, struct{}{})
	}
	return settled, err
}

// catchUp returns once the sandbox's backlog is settled.
func (c *Cloud) catchUp(sandbox *db.Sandbox) error {
	_, err, _ := c.backlogs.workers.Do(fmt.Sprint(sandbox.ID, " ", sandbox.Epoch), func() (any, error) {
		defer c.backlogs.known.Delete(sandbox.ID)
		return nil, c.DB.InBatches(sandbox, c.settleCarrying)
	})
	return err
}
