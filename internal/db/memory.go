package db

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// memory is SQLite in memory. A second connection would see an empty database, so there is one.
//
// It stays in one transaction for life, and a write is a savepoint. A commit would make nothing safer, and
// after a page has split it walks SQLite's whole page cache, which here is the whole database.
type memory struct {
	*sqlitePool
	lanes lanes
	// queued counts the transactions that run or wait.
	queued atomic.Int32

	mu   sync.Mutex // guards the rest
	conn *conn
	// lost is why the transaction has ended: it was closed, or SQLite gave it up, as it may when it runs out of
	// memory. All that was written went with it, so nothing more is answered.
	lost error
}

func openMemory(ctx context.Context, maxBytes int64) (engine, error) {
	pool, err := openSQLite(ctx, ":memory:", func(*sql.DB) error { return nil })
	if err != nil {
		return nil, err
	}
	c, err := pool.connect(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.pool.Close())
	}
	c.maxBytes = maxBytes
	m := &memory{sqlitePool: pool, conn: c}
	if err := c.lend(begin); err != nil {
		return nil, errors.Join(err, m.close())
	}
	return m, nil
}

// begin fails within a transaction.
func begin(c *conn) error { return c.exec("BEGIN") }

func (m *memory) peek(fn func(*conn) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.lost != nil {
		return m.lost
	}
	err := m.conn.lend(fn)
	if errors.Is(err, ErrStorage) && m.conn.lend(begin) == nil {
		m.lost = err
	}
	return err
}

func (m *memory) read(sandbox string, fn func(*conn) error) error {
	m.queued.Add(1)
	defer m.handOver()
	lane := m.lanes.of(sandbox)
	lane.Lock()
	defer lane.Unlock()
	return m.peek(fn)
}

// handOver lets the next transaction start at once, on this thread. Otherwise the connection would stand idle while
// this request is answered, or until another thread has woken.
func (m *memory) handOver() {
	if m.queued.Add(-1) > 0 {
		runtime.Gosched()
	}
}

func (m *memory) write(sandbox string, fn func(*conn) error) error {
	return m.read(sandbox, func(c *conn) error { return c.savepoint(func() error { return fn(c) }) })
}

func (m *memory) close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lost = storageError(sql.ErrConnDone)
	return errors.Join(m.conn.close(), m.pool.Close())
}
