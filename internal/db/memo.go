package db

// maxMemo bounds a connection's memo, which is emptied when it is full.
const maxMemo = 256

// A memo keeps what lookups on a SQLite connection found, until the database may have changed. A client
// that waits for an operation, or retries, asks for the same few rows again and again.
type memo struct {
	found map[memoKey]any // nil on PostgreSQL, which keeps nothing
	// dataVersion is SQLite's count of what other connections had committed when found was last known true.
	dataVersion int64
}

// A Lookup names a row within a sandbox: by its table, and by all that the query finds it by.
type Lookup struct{ Table, Scope, ID string }

type memoKey struct {
	sandbox string
	Lookup
}

// Recall returns what load returns, without calling it if nothing has been written since it was last called
// for the lookup. Load must depend on the database alone, and nobody may change its result.
func Recall[V any](tx *Tx, lookup Lookup, load func() (V, error)) (V, error) {
	return recall(tx.conn, memoKey{tx.Sandbox.ID, lookup}, load)
}

func recall[V any](c *conn, key memoKey, load func() (V, error)) (V, error) {
	if value, ok := c.memo.found[key].(V); ok && c.broken == nil {
		return value, nil
	}
	value, err := load()
	if err == nil && c.memo.found != nil {
		if len(c.memo.found) >= maxMemo {
			c.memo.forget()
		}
		c.memo.found[key] = value
	}
	return value, err
}

func (m *memo) forget() { clear(m.found) }

// catchUp forgets what another connection to the file may have changed. As a transaction's first statement,
// it also fixes the view that the memo is then true of.
func (c *conn) catchUp() error {
	var version int64
	if _, err := c.row("PRAGMA data_version").Scan(&version); err != nil {
		return err
	}
	if version != c.memo.dataVersion {
		c.memo.forget()
		c.memo.dataVersion = version
	}
	return nil
}

// caughtUp is fn after [conn.catchUp].
func caughtUp(fn func(*conn) error) func(*conn) error {
	return func(c *conn) error {
		if err := c.catchUp(); err != nil {
			return err
		}
		return fn(c)
	}
}
