package storetest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// Atomic is an empty store, and a place in its database that stands for a handler's own tables.
type Atomic struct {
	Store idempotency.AtomicStore
	// Write adds a row, through the transaction in ctx.
	Write func(ctx context.Context, row string) error
	// Rows lists the rows that have been committed, in any order.
	Rows func() ([]string, error)
}

// RunAtomic checks all that [Run] does, the contract of [idempotency.AtomicStore], and that an Atomic layer
// keeps its guarantees on the store.
func RunAtomic(t *testing.T, open func(*testing.T) Atomic) {
	Run(t, func(t *testing.T) idempotency.Store { return open(t).Store })
	for _, test := range []struct {
		name string
		run  func(Atomic, *testing.T)
	}{
		{"a savepoint undoes only its own writes", Atomic.savepoints},
		{"concurrent requests with one key commit one effect", Atomic.commitsOnce},
		{"a panic leaves neither effect nor record", Atomic.panics},
		{"a stored error leaves no effect", Atomic.storesError},
		{"an owner that was taken over commits nothing", Atomic.fences},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(open(t), t) })
	}
}

func (a Atomic) requireRows(t *testing.T, want ...string) {
	t.Helper()
	rows, err := a.Rows()
	require.NoError(t, err)
	require.ElementsMatch(t, want, rows)
}

// writer is a handler that writes a row, and answers with it.
func (a Atomic) writer(t *testing.T, cfg idempotency.Config, row string, status int) http.Handler {
	cfg.Store = a.Store
	cfg.Atomic = true
	return protect(t, cfg, func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, a.Write(r.Context(), row))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, row)
	})
}

func (a Atomic) savepoints(t *testing.T) {
	attempt := func(end error) error {
		return a.Store.Update(t.Context(), func(ctx context.Context, tx idempotency.Tx) error {
			write := func(row string, end error) error {
				return a.Store.Savepoint(ctx, func() error { return errors.Join(a.Write(ctx, row), end) })
			}
			assert.NoError(t, write("before", nil))
			assert.ErrorIs(t, write("undone", errFailed), errFailed)
			assert.NoError(t, write("after", nil))
			return errors.Join(tx.Put(sample("k")), end)
		})
	}
	require.ErrorIs(t, attempt(errFailed), errFailed)
	a.requireRows(t)
	require.Nil(t, get(t, a.Store, sample("k").ID))

	require.NoError(t, attempt(nil))
	a.requireRows(t, "before", "after")
	requireStored(t, a.Store, sample("k"))
}

func (a Atomic) commitsOnce(t *testing.T) {
	stampede(t, a.writer(t, idempotency.Config{}, "row", http.StatusCreated), "row")
	a.requireRows(t, "row")
}

func (a Atomic) panics(t *testing.T) {
	handler := protect(t, idempotency.Config{Store: a.Store, Atomic: true}, func(_ http.ResponseWriter, r *http.Request) {
		panic(errors.Join(a.Write(r.Context(), "lost"), errFailed))
	})
	require.Panics(t, func() { post(t.Context(), handler) })
	a.requireRows(t)

	post(t.Context(), a.writer(t, idempotency.Config{}, "retried", http.StatusCreated))
	a.requireRows(t, "retried")
}

func (a Atomic) storesError(t *testing.T) {
	post(t.Context(), a.writer(t, idempotency.Config{}, "partial", http.StatusUnprocessableEntity))
	replay := post(t.Context(), a.writer(t, idempotency.Config{}, "second", http.StatusCreated))
	assert.Equal(t, http.StatusUnprocessableEntity, replay.Code)
	a.requireRows(t)
}

func (a Atomic) fences(t *testing.T) {
	later := func(context.Context) time.Time { return time.Now().Add(idempotency.Platform().OwnerDied) }
	successor := a.writer(t, idempotency.Config{Now: later}, "successor", http.StatusCreated)

	// The prelude is the owner's pause. Its lease is too long to be renewed, and is ended by hand.
	paused := idempotency.WithPrelude(t.Context(), func(context.Context) error {
		assert.Equal(t, http.StatusConflict, post(t.Context(), successor).Code, "the lease still runs")
		claim := get(t, a.Store, sample("k").ID)
		claim.LeaseUntil = time.Time{}
		put(t, a.Store, claim)
		assert.Equal(t, http.StatusCreated, post(t.Context(), successor).Code)
		return nil
	})
	owner := a.writer(t, idempotency.Config{Lease: time.Hour}, "owner", http.StatusCreated)
	assert.Equal(t, http.StatusConflict, post(paused, owner).Code)

	a.requireRows(t, "successor")
	assert.Equal(t, "successor", post(t.Context(), owner).Body.String())
}
