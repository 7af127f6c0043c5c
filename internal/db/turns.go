package db

import (
	"context"
	"sync"
)

// turns is a lock for each name in use, whose waiters can give up. Its zero value is ready.
type turns struct {
	mu     sync.Mutex // guards queues, and each one's users
	queues map[string]*queue
}

type queue struct {
	turn  chan struct{} // full while someone has the turn
	users int
}

// take runs fn alone among those of the name, unless ctx ends first.
func (t *turns) take(ctx context.Context, name string, fn func() error) error {
	q := t.count(name, +1)
	defer t.count(name, -1)
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
		return fn()
	case <-ctx.Done():
		return storageError(ctx.Err())
	}
}

func (t *turns) count(name string, change int) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queues == nil {
		t.queues = map[string]*queue{}
	}
	q := t.queues[name]
	if q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		t.queues[name] = q
	}
	if q.users += change; q.users == 0 {
		delete(t.queues, name)
	}
	return q
}
