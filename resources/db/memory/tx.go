package memory

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A tx writes straight into its sandbox's tables, under that one's lock, and logs how to undo each write.
type tx struct {
	*tables
	db  *Database
	row *store.Sandbox // nil once it has deleted the sandbox

	writes bool
	undo   []func()
	// broken fails the innermost savepoint, whatever the caller made of it.
	broken error
	// before is what the tables took when a write began.
	before usage
	cost   store.Cost
}

// Read implements [store.Database].
func (d *Database) Read(id string, fn func(store.Tx) error) error {
	s, err := d.find(id)
	if err != nil {
		return err
	}
	return d.transact(s, func(t *tx) error { return fn(t) })
}

// Write implements [store.Database].
func (d *Database) Write(id string, fn func(store.Tx) error) error {
	s, err := d.find(id)
	if err != nil {
		return err
	}
	return d.transact(s, func(t *tx) error {
		t.writes = true
		t.before = t.usage()
		if err := t.Savepoint(func() error { return fn(t) }); err != nil {
			return err
		}
		t.commit(s)
		return nil
	})
}

// transact queues among the sandbox's own transactions first, so a busy sandbox takes only one of the places.
func (d *Database) transact(s *sandbox, fn func(*tx) error) error {
	s.queued.Add(1)
	defer s.handOver()
	s.mu.Lock()
	defer s.mu.Unlock()
	d.running <- struct{}{}
	defer func() { <-d.running }()

	t := &tx{tables: s.tables, db: d, row: s.row.Load()}
	if t.row == nil {
		return refusal.ErrNoSandbox
	}
	defer func() { d.observe(t.cost) }()
	return fn(t)
}

// handOver lets the sandbox's next transaction start at once, on this thread. Otherwise the lock would stay free
// while this request is answered, or until another thread has woken.
func (s *sandbox) handOver() {
	if s.queued.Add(-1) > 0 {
		runtime.Gosched()
	}
}

// commit shows the transaction to those who do not take the sandbox's lock.
func (t *tx) commit(s *sandbox) {
	var after usage
	if t.row != nil {
		after = t.usage()
	}
	t.db.bytes.Add(after.bytes - t.before.bytes)
	t.db.nonces.Add(after.nonces - t.before.nonces)
	s.tables = t.tables
	s.row.Store(t.row)
	if t.row == nil {
		t.db.mu.Lock()
		defer t.db.mu.Unlock()
		delete(t.db.sandboxes, s.id)
	}
}

// changing comes before each write.
func (t *tx) changing(undo func()) {
	if !t.writes {
		panic("a transaction that may only read has written")
	}
	t.cost++
	t.undo = append(t.undo, undo)
}

func (t *tx) Savepoint(fn func() error) (err error) {
	if t.broken != nil {
		return t.broken
	}
	start := len(t.undo)
	failed := true
	defer func() {
		if failed {
			for _, undo := range slices.Backward(t.undo[start:]) {
				undo()
			}
			t.undo = t.undo[:start]
			t.broken = nil
		}
	}()
	err = fn()
	if t.broken != nil && !errors.Is(err, refusal.ErrStorage) {
		err = t.broken
	}
	failed = err != nil
	return err
}

// taken is what a unique index would say.
func (t *tx) taken(what, value string) error {
	t.broken = fmt.Errorf("%w: another row has the %s %q", refusal.ErrStorage, what, refusal.Excerpt(value))
	return t.broken
}

func (t *tx) CheckRoom() error {
	if most := t.db.maxBytes; most > 0 && t.db.bytes.Load()+t.usage().bytes-t.before.bytes >= most {
		return fmt.Errorf("%w (%s)", refusal.ErrFull, humanize.IBytes(uint64(most)))
	}
	return nil
}

func (t *tx) Cost() *store.Cost { return &t.cost }

func (t *tx) nextSeq() int64 { return t.db.lastSeq.Add(1) }

func (t *tx) Start() (_ *store.Sandbox, nextDue time.Time) {
	if next, running := t.operations.due.tree.Min(); running {
		nextDue = time.UnixMicro(next.At).UTC()
	}
	return new(*t.row), nextDue
}

func (t *tx) SaveSandbox(s *store.Sandbox) error {
	row := asStored(s)
	row.ID = t.row.ID
	row.Project = t.row.Project
	row.Name = t.row.Name
	row.Token = t.row.Token
	row.Secret = t.row.Secret
	t.replace(row, t.tables)
	return nil
}

func (t *tx) Clear() error {
	t.replace(t.row, newTables())
	return nil
}

func (t *tx) Reset() error { return t.Clear() }

func (t *tx) DeleteSandbox() error {
	t.replace(nil, t.tables) // they go with the sandbox
	return nil
}

func (t *tx) replace(row *store.Sandbox, tables *tables) {
	oldRow := t.row
	oldTables := t.tables
	t.changing(func() {
		t.row = oldRow
		t.tables = oldTables
	})
	t.row = row
	t.tables = tables
}
