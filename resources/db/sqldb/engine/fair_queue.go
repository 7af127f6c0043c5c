package engine

import "sync"

// A fairQueue has a line for each sandbox, and serves the lines in turn. So a sandbox waits for one item of each
// other, however many that has sent. Any goroutine may push, and one takes.
type fairQueue[T any] struct {
	mu      sync.Mutex // guards the rest
	changed sync.Cond
	lines   map[string][]T
	turns   []string // the sandboxes that have a line
	closed  bool
}

func newFairQueue[T any]() *fairQueue[T] {
	q := &fairQueue[T]{lines: map[string][]T{}}
	q.changed.L = &q.mu
	return q
}

// push reports false if the queue is closed.
func (q *fairQueue[T]) push(sandbox string, item T) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return false
	}
	if q.lines[sandbox] == nil {
		q.turns = append(q.turns, sandbox)
	}
	q.lines[sandbox] = append(q.lines[sandbox], item)
	q.changed.Signal()
	return true
}

// wait blocks until there is an item. It reports false once the queue is closed and empty.
func (q *fairQueue[T]) wait() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.turns) == 0 && !q.closed {
		q.changed.Wait()
	}
	return len(q.turns) > 0
}

// pop does not block.
func (q *fairQueue[T]) pop() (item T, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.turns) == 0 {
		return item, false
	}
	sandbox := q.turns[0]
	line := q.lines[sandbox]
	q.turns = q.turns[1:]
	if len(line) == 1 {
		delete(q.lines, sandbox)
	} else {
		q.lines[sandbox] = line[1:]
		q.turns = append(q.turns, sandbox)
	}
	item = line[0]
	clear(line[:1]) // the line's array must not keep it alive
	return item, true
}

// drain takes all that are waiting.
func (q *fairQueue[T]) drain() (all []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, line := range q.lines {
		all = append(all, line...)
	}
	clear(q.lines)
	q.turns = nil
	return all
}

func (q *fairQueue[T]) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}
