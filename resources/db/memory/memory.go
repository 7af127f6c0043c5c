// Package memory is a [store.Database] in Go's own maps and trees. Each sandbox has its own tables and its own
// lock, so their transactions run side by side. It may import package store.
//
// It is not SQLite in memory, since SQL took half of a create's time and gave all sandboxes one writer. The price is
// that each query is written twice. A failed write is undone from a log of the rows that it replaced.
package memory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// mostAtOnce is how many transactions may run at a time. One that reads a large page takes many times its size in memory.
const mostAtOnce = 16

// A Database is gone with its process.
type Database struct {
	maxBytes int64
	observe  func(store.Cost)

	running chan struct{} // has an item for each transaction
	closed  atomic.Bool
	lastSeq atomic.Int64
	// bytes and nonces are sums over all sandboxes, of what they have committed.
	bytes, nonces atomic.Int64

	// mu guards the rest. Whoever holds it takes no sandbox's lock.
	mu        sync.RWMutex
	sandboxes map[string]*sandbox
	sessions  map[string]time.Time
}

// A sandbox is one's row and tables.
type sandbox struct {
	id  string
	seq int64
	// row is as it was last committed, so a request authenticates without the lock. It is nil once the sandbox is deleted.
	row atomic.Pointer[store.Sandbox]
	// queued counts the transactions that run or wait.
	queued atomic.Int32

	mu     sync.Mutex // guards tables, and all in them
	tables *tables
}

// New returns an empty database that has room for so many bytes, or for any number if that is 0. Observe is told
// the cost of each transaction as it ends.
func New(maxBytes int64, observe func(store.Cost)) *Database {
	return &Database{
		maxBytes: maxBytes, observe: observe, running: make(chan struct{}, mostAtOnce),
		sandboxes: map[string]*sandbox{}, sessions: map[string]time.Time{},
	}
}

var errClosed = fmt.Errorf("%w: it is closed", refusal.ErrStorage)

// failure is why the database answers nothing, if that is so.
func (d *Database) failure() error {
	if d.closed.Load() {
		return errClosed
	}
	return nil
}

func (d *Database) find(id string) (*sandbox, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if s := d.sandboxes[id]; s != nil {
		return s, d.failure()
	}
	return nil, cmp.Or(d.failure(), refusal.ErrNoSandbox)
}

// all returns the sandboxes, oldest first.
func (d *Database) all() []*sandbox {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.SortedFunc(maps.Values(d.sandboxes), func(a, b *sandbox) int { return cmp.Compare(a.seq, b.seq) })
}

// readEach runs fn on one sandbox after another, until it returns false.
func (d *Database) readEach(fn func(*tx) bool) error {
	for _, s := range d.all() {
		more := true
		_ = d.transact(s, func(t *tx) error { more = fn(t); return nil }) // it may have been deleted meanwhile
		if !more {
			break
		}
	}
	return d.failure()
}

// Sandbox implements [store.Database].
func (d *Database) Sandbox(id string) (*store.Sandbox, error) {
	s, err := d.find(id)
	if err != nil {
		return nil, err
	}
	if row := s.row.Load(); row != nil {
		return new(*row), nil
	}
	return nil, refusal.ErrNoSandbox
}

// Sandboxes implements [store.Database].
func (d *Database) Sandboxes(q store.SandboxQuery) (listed []store.ListedSandbox, _ error) {
	matching := only(slices.Values(d.all()), func(s *sandbox) bool {
		row := s.row.Load()
		return row != nil && cmp.Or(q.Name, row.Name) == row.Name &&
			(strings.HasPrefix(row.ID, q.Start) || strings.HasPrefix(row.Project, q.Start) || strings.HasPrefix(strings.ToLower(row.Name), q.Start))
	})
	for s := range cut(sorted(matching, q.Window, func(s *sandbox) int64 { return s.seq }), q.Skip, q.Limit) {
		listed = append(listed, store.ListedSandbox{Seq: s.seq, ID: s.id})
	}
	return listed, d.failure()
}

// SandboxesHolding implements [store.Database].
func (d *Database) SandboxesHolding(ids []string, q store.ResourceQuery, limit int) (holders []string, err error) {
	err = d.readEach(func(t *tx) bool {
		has := func(id string) bool { return t.resources.rows[id] != nil || t.operations.rows[id] != nil }
		if slices.ContainsFunc(ids, has) || first(t.listed(&q)) != nil {
			holders = append(holders, t.row.ID)
		}
		return len(holders) < limit
	})
	return holders, err
}

// AddSandbox implements [store.Database].
func (d *Database) AddSandbox(row *store.Sandbox, most int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if most > 0 && len(d.sandboxes) >= most {
		return fmt.Errorf("%w (%d)", store.ErrTooManySandboxes, most)
	}
	if row.Name != "" {
		for _, other := range d.sandboxes {
			if held := other.row.Load(); held != nil && held.Name == row.Name {
				return store.ErrNameTaken
			}
		}
	}
	if d.sandboxes[row.ID] == nil {
		s := &sandbox{id: row.ID, seq: d.lastSeq.Add(1), tables: newTables()}
		s.row.Store(asStored(row))
		d.sandboxes[row.ID] = s
	}
	return d.failure()
}

// asStored returns a copy that is kept to the microsecond, as in the other databases.
func asStored(s *store.Sandbox) *store.Sandbox {
	row := *s
	row.CreatedAt = s.CreatedAt.Truncate(time.Microsecond).UTC()
	row.ClockStart = s.ClockStart.Truncate(time.Microsecond).UTC()
	row.Limits.Quotas = maps.Clone(s.Limits.Quotas)
	row.Advanced = s.Advanced.Truncate(time.Microsecond)
	row.OperationDelay = s.OperationDelay.Truncate(time.Microsecond)
	return &row
}

// SetSession implements [store.Database].
func (d *Database) SetSession(id []byte, until time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sessions[string(id)] = until
	maps.DeleteFunc(d.sessions, func(_ string, end time.Time) bool { return !end.After(time.Now()) })
	return d.failure()
}

// HasSession implements [store.Database].
func (d *Database) HasSession(id []byte) (bool, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.sessions[string(id)].After(time.Now()), d.failure()
}

// Recover has nothing to do, since nothing here outlives a crash.
func (d *Database) Recover() error { return nil }

// Close implements [store.Database].
func (d *Database) Close() error {
	d.closed.Store(true)
	return nil
}
