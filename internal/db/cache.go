package db

import "sync"

// A sandboxCache keeps the committed rows of sandboxes. So a request does not wait for the connection to
// authenticate, and its transaction does not read the row again. Only an in-memory database has one, as no other
// process can write to it; a nil cache keeps nothing. It is filled and emptied only by whoever holds the connection.
type sandboxCache struct {
	rows sync.Map // id → *sandboxRow
}

func (c *sandboxCache) get(id string) *sandboxRow {
	if c == nil {
		return nil
	}
	value, _ := c.rows.Load(id)
	row, _ := value.(*sandboxRow)
	return row
}

func (c *sandboxCache) put(row *sandboxRow) {
	if c != nil {
		c.rows.Store(row.ID, row)
	}
}

func (c *sandboxCache) drop(id string) {
	if c != nil {
		c.rows.Delete(id)
	}
}
