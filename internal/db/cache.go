package db

import "sync"

// A sandboxCache keeps the committed rows of sandboxes, so that authenticating a request does not wait for
// the connection. Only an in-memory database has one, as no other process can write to it; a nil cache keeps
// nothing. It is filled and emptied only by whoever holds the connection, and may be read by anyone.
type sandboxCache struct {
	rows sync.Map // id → *Sandbox
}

func (c *sandboxCache) get(id string) *Sandbox {
	if c == nil {
		return nil
	}
	value, _ := c.rows.Load(id)
	row, _ := value.(*Sandbox)
	return row
}

func (c *sandboxCache) put(row *Sandbox) {
	if c != nil {
		c.rows.Store(row.ID, row)
	}
}

func (c *sandboxCache) drop(id string) {
	if c != nil {
		c.rows.Delete(id)
	}
}
