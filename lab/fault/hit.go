package fault

import (
	"context"
	"slices"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
)

// Hit is a fault set aside for one request. That request calls Fire or Hold if it
// gets to where the fault acts, and Done in any case.
type Hit struct {
	ID string
	Spec
	// IsRetry says that the request is a later attempt in an outage.
	IsRetry bool

	request Request
	table   *Table
	fault   *armed
	fired   bool
	ended   bool
	key     string
	until   time.Time
	woken   chan error // takes the first reason to stop waiting
	done    chan struct{}
}

// Choose counts a request against the faults that match it, and sets aside the
// oldest that is due. It returns nil if none is.
func (t *Table) Choose(e *journal.Entry) *Hit {
	if !t.inUse.Load() {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.faults {
		if f.continuesOutage(e) {
			return &Hit{ID: f.ID, Spec: f.Spec, IsRetry: true, table: t, fault: f}
		}
	}
	var hit *Hit
	for _, f := range t.faults {
		if !f.matches(e) {
			continue
		}
		f.seen++
		if hit == nil && f.seen > f.Skip && f.taken < f.Times {
			f.taken++
			hit = &Hit{ID: f.ID, Spec: f.Spec, table: t, fault: f, request: RequestOf(e)}
		}
	}
	return hit
}

func (f *armed) matches(e *journal.Entry) bool {
	op := e.Operation
	named := op.IsNamed(f.Operation) || f.Alias != "" && op.IsNamed(f.Alias) ||
		f.Operation == EveryWrite && (op.Writes() || f.row.Everywhere)
	return named && f.row.AppliesTo(op) && (f.Pick == nil || f.Pick(e))
}

// Fire spends the fault on this request. A second call changes nothing.
func (h *Hit) Fire() {
	h.table.mu.Lock()
	defer h.table.mu.Unlock()
	h.fire()
}

func (h *Hit) fire() {
	if h.fired {
		return
	}
	h.fired = true
	h.fault.Hits++
	if h.fault.row.Lasts && !h.IsRetry {
		h.fault.beginOutage(h.request)
	}
	h.table.notify()
}

// Hold fires a fault that waits, and makes the request, which has the given key or
// none, one that can be released. Wait comes next. On an error the fault has not fired.
func (h *Hit) Hold(key string) error {
	t := h.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || t.index(h.ID) < 0 {
		return ErrEnded
	}
	if len(t.held) >= MaxHeld {
		return ErrTooManyHeld
	}
	h.key = key
	h.woken = make(chan error, 1)
	h.done = make(chan struct{})
	h.until = time.Now().Add(*h.Delay)
	t.held = append(t.held, h)
	h.fault.Held++
	h.fire()
	return nil
}

// Wait blocks until the delay is over or the request is released. If it returns
// ErrEnded, the request must not run. After ctx's error it can be called again.
func (h *Hit) Wait(ctx context.Context) error {
	timer := time.NewTimer(time.Until(h.until))
	defer timer.Stop()
	select {
	case err := <-h.woken:
		return err
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Done says that the server has finished with the request. A fault that did not
// fire goes back for another request. A second call changes nothing.
func (h *Hit) Done() {
	t := h.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if !h.fired && !h.ended && !h.IsRetry {
		h.fault.taken--
	}
	h.ended = true
	i := slices.Index(t.held, h)
	if i >= 0 {
		t.held = slices.Delete(t.held, i, i+1)
		h.fault.Held--
		close(h.done)
	}
}

// Committed says that a write has committed and is about to be answered. Other work that is held
// UntilRetried finishes first. The hit is that write's own, or nil.
func (t *Table) Committed(ctx context.Context, own *Hit) error {
	return t.wake(ctx, nil, func(h *Hit) bool { return h.UntilRetried && h != own })
}

// FoundInFlight says that a request is about to be told that its key is in flight.
// Work held UntilRetried under that key finishes first, so that the next retry is replayed.
func (t *Table) FoundInFlight(ctx context.Context, key string) error {
	return t.wake(ctx, nil, func(h *Hit) bool { return h.UntilRetried && h.key == key })
}

// wake ends the wait of the chosen requests, and waits in turn until they are done.
func (t *Table) wake(ctx context.Context, reason error, chosen func(*Hit) bool) error {
	if !t.inUse.Load() {
		return nil
	}
	var woken []*Hit
	t.mu.Lock()
	for _, h := range t.held {
		if !chosen(h) {
			continue
		}
		woken = append(woken, h)
		select {
		case h.woken <- reason:
		default: // woken already
		}
	}
	t.mu.Unlock()

	for _, h := range woken {
		select {
		case <-h.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
