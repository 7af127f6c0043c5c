package db

import (
	"errors"
	"sync"
	"sync/atomic"
)

// maxGroup bounds how many writes wait for one commit.
const maxGroup = 64

// A groupWriter lets writes that arrive together share one commit, and so one fsync. Each runs in a
// savepoint of the open transaction, and whoever finds nobody waiting commits for all.
type groupWriter struct {
	waiting atomic.Int32

	mu    sync.Mutex // guards the rest
	conn  *conn
	group *group // the open transaction, or nil
}

type group struct {
	size int
	done chan struct{}
	err  error // set before done is closed
}

// write waits for the group's commit even when fn failed or only read, since what fn saw of the group's
// other writes is not true until then.
func (w *groupWriter) write(fn func(*conn) error) error {
	g, err := w.join(fn)
	if g != nil {
		if <-g.done; g.err != nil {
			return g.err
		}
	}
	return err
}

func (w *groupWriter) join(fn func(*conn) error) (g *group, err error) {
	w.waiting.Add(1)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting.Add(-1)

	if w.group == nil {
		if err := w.conn.exec("BEGIN IMMEDIATE"); err != nil {
			return nil, err
		}
		w.group = &group{done: make(chan struct{})}
	}
	g = w.group
	g.size++

	// Deferred, so that a panic in fn does not strand the group. It ends the group too, as whether its
	// savepoint was undone is not known here: if the transaction is gone, the commit fails.
	returned := false
	defer func() {
		if lost, ok := errors.AsType[*lostError](err); ok {
			w.end(lost)
		} else if !returned || g.size >= maxGroup || w.waiting.Load() == 0 {
			w.end(w.conn.exec("COMMIT"))
		}
	}()
	err = w.conn.savepoint(func() error { return fn(w.conn) })
	returned = true
	return g, err
}

func (w *groupWriter) end(err error) {
	if err != nil {
		_ = w.conn.exec("ROLLBACK") // fails only if the transaction is gone already
	}
	w.group.err = err
	close(w.group.done)
	w.group = nil
}

func (w *groupWriter) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.group != nil {
		w.end(w.conn.exec("COMMIT"))
	}
	return w.conn.close()
}
