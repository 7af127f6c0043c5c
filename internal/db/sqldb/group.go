package sqldb

import (
	"sync"
	"sync/atomic"
	"time"
)

// A group commits once it has so many writes, or has been open for so long, since all of them wait for that.
const (
	maxGroup    = 64
	maxGroupAge = 50 * time.Millisecond
)

// A groupWriter lets writes that arrive together share one commit, and so one fsync. Each runs in a
// savepoint of the open transaction, and whoever finds nobody waiting commits for all.
type groupWriter struct {
	waiting atomic.Int32
	// refusals counts the transactions that could not begin.
	refusals atomic.Int64
	lanes    lanes

	mu      sync.Mutex // guards the rest
	conn    *conn
	group   *group // the open transaction, or nil
	refusal error  // the latest
}

type group struct {
	size  int
	began time.Time
	done  chan struct{}
	err   error // set before done is closed
}

// write waits for the group's commit even when fn failed or only read, since what fn saw of the group's
// other writes is not true until then.
func (w *groupWriter) write(sandbox string, fn func(*conn) error) error {
	g, err := w.join(w.lanes.of(sandbox), fn)
	if g != nil {
		if <-g.done; g.err != nil {
			return g.err
		}
	}
	return err
}

func (w *groupWriter) join(lane *sync.Mutex, fn func(*conn) error) (*group, error) {
	refusals := w.refusals.Load()
	w.waiting.Add(1)
	lane.Lock()
	defer lane.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting.Add(-1)

	if w.group == nil {
		// While another process keeps the file locked, a queue fails together, not after a wait each.
		if w.refusals.Load() != refusals {
			return nil, w.refusal
		}
		if err := w.conn.exec("BEGIN IMMEDIATE"); err != nil {
			w.conn.broken, w.refusal = nil, err
			w.refusals.Add(1)
			return nil, err
		}
		w.group = &group{began: time.Now(), done: make(chan struct{})}
	}
	g := w.group
	g.size++

	// Deferred, so that a panic in fn does not strand the group.
	defer func() {
		if w.conn.broken != nil || g.size >= maxGroup || time.Since(g.began) >= maxGroupAge || w.waiting.Load() == 0 {
			w.end()
		}
	}()
	return g, w.conn.savepoint(func() error {
		// Begun now, the savepoint also keeps a read that fails from failing the group.
		if err := w.conn.beginSavepoint(); err != nil {
			return err
		}
		return fn(w.conn)
	})
}

// end commits the group, unless its transaction is broken.
func (w *groupWriter) end() {
	if w.group.err = w.conn.exec("COMMIT"); w.group.err != nil {
		w.conn.rollback()
	}
	close(w.group.done)
	w.group = nil
}

func (w *groupWriter) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.group != nil {
		w.end()
	}
	return w.conn.close()
}
