package db

import (
	"sync"
	"sync/atomic"
	"time"
)

// A rowCache keeps the committed rows of sandboxes, which every request reads twice. Only an in-memory
// database has one, as no other process can write to it; a nil cache keeps nothing. It is filled and
// emptied only by whoever holds the connection, and may be read by anyone.
type rowCache struct {
	rows sync.Map // sandbox id → *sandboxRow
}

// A sandboxRow is a sandbox, and when its next operation falls due.
type sandboxRow struct {
	Sandbox
	nextDue time.Time
	// written is set once a transaction has written in the sandbox, so that nextDue may be wrong.
	written atomic.Bool
}

func (c *rowCache) get(id string) *sandboxRow {
	if c == nil {
		return nil
	}
	value, _ := c.rows.Load(id)
	row, _ := value.(*sandboxRow)
	return row
}

func (c *rowCache) put(row *sandboxRow) {
	if c != nil {
		c.rows.Store(row.ID, row)
	}
}

func (c *rowCache) drop(id string) {
	if c != nil {
		c.rows.Delete(id)
	}
}
