package engine

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// A group commits once it has so many writes, or has been open for so long, since all of them wait for that.
const (
	maxGroup    = 64
	maxGroupAge = 50 * time.Millisecond
)

// A writer runs all of a file's writes on one goroutine, so the connection never waits for another to be scheduled.
// Writes that arrive together are a group: they share one transaction, and so one fsync. Each runs in a savepoint.
type writer struct {
	conn    *Conn
	queue   *fairQueue[*write]
	stopped chan struct{}
	group   []*write // those of the open transaction
}

// A write is one caller's work, and what became of it.
type write struct {
	fn   func(*Conn) error
	done chan struct{} // closed once the rest is set

	err      error
	panicked *panicked
}

// panicked takes a panic back to the goroutine whose write it was.
type panicked struct {
	cause any
	stack []byte
}

func (p *panicked) Error() string { return fmt.Sprintf("%v\n%s", p.cause, p.stack) }

// Unwrap returns the cause, if that is an error.
func (p *panicked) Unwrap() error {
	err, _ := p.cause.(error)
	return err
}

func startWriter(c *Conn) *writer {
	w := &writer{conn: c, queue: newFairQueue[*write](), stopped: make(chan struct{})}
	go w.serve()
	return w
}

func (w *writer) serve() {
	defer func() {
		if w.group == nil {
			close(w.stopped)
			return
		}
		// A write has ended this goroutine, as a test does when it fails.
		w.endGroup(storageError(errors.New("a write called runtime.Goexit")))
		go w.serve()
	}()
	for groups := 1; w.queue.wait(); groups++ {
		w.endGroup(w.runGroup())
		if groups%100 == 0 {
			w.conn.fitLog()
		}
	}
}

// write waits for the group's commit even when fn failed or only read, since what fn saw of the group's
// other writes is not true until then.
func (w *writer) write(sandbox string, fn func(*Conn) error) error {
	own := &write{fn: fn, done: make(chan struct{})}
	if !w.queue.push(sandbox, own) {
		return storageError(sql.ErrConnDone)
	}
	<-own.done
	if own.panicked != nil {
		panic(own.panicked)
	}
	return own.err
}

// runGroup returns why the writes that it has taken from the queue did not commit, if they did not.
func (w *writer) runGroup() error {
	if err := w.conn.beginGroup(); err != nil {
		w.group = w.queue.drain() // while another process keeps the file locked, they fail together, not after a wait each
		return err
	}
	began := time.Now()
	for len(w.group) < maxGroup && time.Since(began) < maxGroupAge && !w.conn.redo.replayed {
		next, waiting := w.queue.pop()
		if !waiting {
			break
		}
		w.group = append(w.group, next)
		w.run(next)
	}
	return w.conn.commitGroup()
}

func (w *writer) endGroup(failure error) {
	if failure != nil {
		w.conn.rollback()
	}
	for _, each := range w.group {
		each.err = cmp.Or(failure, each.err)
		close(each.done)
	}
	w.group = nil
}

func (w *writer) run(each *write) {
	defer func() {
		if cause := recover(); cause != nil {
			each.panicked = &panicked{cause, debug.Stack()}
		}
	}()
	each.err = w.conn.Savepoint(func() error { return each.fn(w.conn) })
}

// close lets the writes that are queued run first.
func (w *writer) close() error {
	w.queue.close()
	<-w.stopped
	return w.conn.close()
}
