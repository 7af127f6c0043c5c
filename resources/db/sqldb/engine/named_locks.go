package engine

import (
	"context"
	"sync"
)

// namedLocks is a lock for each name in use, whose waiters can give up. Its zero value is ready.
type namedLocks struct {
	mu     sync.Mutex // guards queues, and each one's users
	queues map[string]*queue
}

type queue struct {
	held  chan struct{} // full while someone has the lock
	users int
}

// with runs fn alone among those of the name, unless ctx ends first.
func (l *namedLocks) with(ctx context.Context, name string, fn func() error) error {
	q := l.count(name, +1)
	defer l.count(name, -1)
	select {
	case q.held <- struct{}{}:
		defer func() { <-q.held }()
		return fn()
	case <-ctx.Done():
		return storageError(ctx.Err())
	}
}

func (l *namedLocks) count(name string, change int) *queue {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queues == nil {
		l.queues = map[string]*queue{}
	}
	q := l.queues[name]
	if q == nil {
		q = &queue{held: make(chan struct{}, 1)}
		l.queues[name] = q
	}
	q.users += change
	if q.users == 0 {
		delete(l.queues, name)
	}
	return q
}
