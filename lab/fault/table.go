// Package fault keeps the faults armed in a sandbox, picks the one that hits a
// request, and parks the requests that a fault holds. What a fault does is left
// to package wire. Of this module it imports only journal and suggest.
package fault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/onceplane/onceplane/lab/journal"
)

// Errors of a Table.
var (
	ErrNotFound    = errors.New("the sandbox has no such fault")
	ErrTooMany     = fmt.Errorf("a sandbox holds at most %d faults; delete some, or reset it", MaxFaults)
	ErrTooManyHeld = fmt.Errorf("faults hold at most %d requests in a sandbox; release some", MaxHeld)
	ErrEnded       = errors.New("a fault was holding this request when its sandbox was reset or the server stopped; nothing ran")
)

// Fault is an armed fault, with its defaults filled in, at one moment.
type Fault struct {
	ID string
	Spec
	Hits int // requests that it has acted on
	Held int // requests that it holds now
}

type armed struct {
	Fault
	row   Row
	seen  int // matching requests so far
	taken int // Hits, and requests that are on their way to where the fault acts
	// outages are those that a fault that lasts has begun, and that may not be over.
	outages []*outage
}

// Table is the faults of one sandbox. The zero value is empty, and it is safe for
// concurrent use.
type Table struct {
	inUse atomic.Bool // spares the lock to sandboxes that have no fault

	mu          sync.Mutex
	faults      []*armed // oldest first
	held        []*Hit
	closed      bool
	isUnlimited bool
	changed     chan struct{} // nil until somebody waits
}

// Arm adds a fault. It returns an *InvalidError if the spec is wrong, or names none
// of the given kinds and operations. If the operations are nil, it may name any.
func (t *Table) Arm(spec Spec, kinds []Row, operations []*journal.Operation) (Fault, error) {
	row, err := spec.resolve(kinds, operations)
	if err != nil {
		return Fault{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.faults) >= MaxFaults && !t.isUnlimited {
		return Fault{}, ErrTooMany
	}
	f := &armed{Fault: Fault{ID: uuid.NewString(), Spec: spec}, row: row}
	t.faults = append(t.faults, f)
	t.inUse.Store(true)
	return f.Fault, nil
}

// LiftLimit lets the table hold more than [MaxFaults], for a caller that may arm one for each operation.
func (t *Table) LiftLimit() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isUnlimited = true
}

// List returns the faults, spent ones too, oldest first.
func (t *Table) List() []Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults := make([]Fault, len(t.faults))
	for i, f := range t.faults {
		faults[i] = f.Fault
	}
	return faults
}

// Await returns the fault once it has the given number of hits; with 0, at once.
func (t *Table) Await(ctx context.Context, id string, hits int) (Fault, error) {
	for {
		t.mu.Lock()
		i := t.index(id)
		if i < 0 {
			t.mu.Unlock()
			return Fault{}, ErrNotFound
		}
		if t.changed == nil {
			t.changed = make(chan struct{})
		}
		f := t.faults[i].Fault
		changed := t.changed
		t.mu.Unlock()

		if f.Hits >= hits {
			return f, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return f, ctx.Err()
		}
	}
}

// Release lets the requests that the fault holds now go on, and returns when the
// server is done with them.
func (t *Table) Release(ctx context.Context, id string) (Fault, error) {
	if err := t.wake(ctx, nil, func(h *Hit) bool { return h.ID == id }); err != nil {
		return Fault{}, err
	}
	return t.Await(ctx, id, 0)
}

// ReleaseAll is Release for every fault.
func (t *Table) ReleaseAll(ctx context.Context) error {
	return t.wake(ctx, nil, func(*Hit) bool { return true })
}

// Remove disarms a fault and releases what it holds.
func (t *Table) Remove(ctx context.Context, id string) error {
	t.mu.Lock()
	i := t.index(id)
	if i < 0 {
		t.mu.Unlock()
		return ErrNotFound
	}
	t.faults = slices.Delete(t.faults, i, i+1)
	t.notify()
	t.mu.Unlock()
	return t.wake(ctx, nil, func(h *Hit) bool { return h.ID == id })
}

// Reset removes every fault, ends every held request with ErrEnded, and returns
// when the server is done with them.
func (t *Table) Reset(ctx context.Context) error {
	t.mu.Lock()
	t.faults = nil
	t.notify()
	t.mu.Unlock()
	return t.wake(ctx, ErrEnded, func(*Hit) bool { return true })
}

// Close is Reset, after which the table holds no request again.
func (t *Table) Close(ctx context.Context) error {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	return t.Reset(ctx)
}

func (t *Table) index(id string) int {
	return slices.IndexFunc(t.faults, func(f *armed) bool { return f.ID == id })
}

func (t *Table) notify() {
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}
