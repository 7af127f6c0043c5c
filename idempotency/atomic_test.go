package idempotency_test

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/storetest"
)

// A rowStore is an atomic store in memory, whose commits can be counted and made to fail.
type rowStore struct {
	*idempotency.MemoryStore
	mu          sync.Mutex // guards the rest
	rows        []string
	commits     int
	commitError error
}

type pendingRows struct{}

func newRowStore() *rowStore { return &rowStore{MemoryStore: idempotency.NewMemoryStore(0)} }

func (s *rowStore) Update(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	var pending []string
	return s.MemoryStore.Update(context.WithValue(ctx, pendingRows{}, &pending), func(ctx context.Context, tx idempotency.Tx) error {
		if err := fn(ctx, tx); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.commitError == nil {
			s.rows, s.commits = append(s.rows, pending...), s.commits+1
		}
		return s.commitError
	})
}

func (s *rowStore) Savepoint(ctx context.Context, fn func() error) error {
	pending := ctx.Value(pendingRows{}).(*[]string)
	before, err := len(*pending), fn()
	if err != nil {
		*pending = (*pending)[:before]
	}
	return err
}

func writeRow(ctx context.Context, row string) error {
	pending := ctx.Value(pendingRows{}).(*[]string)
	*pending = append(*pending, row)
	return nil
}

// writing is a site whose handler writes one row in the store's transaction.
func writing(t *testing.T, store *rowStore, row string, p plan) *site {
	answer := p.handler
	p.Store, p.Atomic, p.handler = store, true, func(w http.ResponseWriter, r *http.Request, run int) {
		assert.NoError(t, writeRow(r.Context(), row))
		answer(w, r, run)
	}
	return newSite(t, p)
}

func TestRowStoreKeepsTheContract(t *testing.T) {
	storetest.RunAtomic(t, func(*testing.T) storetest.Atomic {
		s := newRowStore()
		return storetest.Atomic{Store: s, Write: writeRow, Rows: func() ([]string, error) { return slices.Clone(s.rows), nil }}
	})
}

func TestG2EffectAndRecordShareOneCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newRowStore()
		s := writing(t, store, "row", plan{handler: created})
		store.commitError = errCut
		lost := s.do(ask{})
		assert.Equal(t, unavailable, lost.String())
		assert.Contains(t, lost.body, "may or may not")

		store.commitError = nil
		s.gets(ask{}, "201 run 2")
		assert.Equal(t, 1, store.commits)
		s.gets(ask{}, "201 run 2")
		assert.Equal(t, []string{"row"}, store.rows)
	})
}

func TestG2ErrorLeavesNoEffectWithOrWithoutAKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newRowStore()
		s := writing(t, store, "row", plan{handler: answering(http.StatusNotFound)})
		s.gets(ask{}, "404 run 1")
		s.gets(ask{}, "404 run 1")
		s.gets(ask{keyless: true}, "404 run 2")
		assert.Empty(t, store.rows)
	})
}

func TestG2AnswerTooLargeToStoreUndoesItsEffect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newRowStore()
		s := writing(t, store, "row", plan{Config: idempotency.Config{MaxResponse: 4}, handler: created})
		s.gets(ask{}, unavailable)
		assert.Empty(t, store.rows)
	})
}

func TestG3OldOwnerCommitsNeitherRecordNorEffect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, gate := newRowStore(), make(chan struct{})
		owner := writing(t, store, "owner", plan{handler: answering(http.StatusAccepted), prelude: func(context.Context) error {
			<-gate
			return nil
		}})
		successor := writing(t, store, "successor", plan{handler: created})
		first := owner.start(ask{})
		successor.gets(ask{}, stillRunning)

		failCommits := func(err error) {
			store.mu.Lock()
			defer store.mu.Unlock()
			store.commitError = err
		}
		failCommits(errCut) // no renewal lands
		elapse(2 * time.Minute)
		failCommits(nil)
		successor.gets(ask{}, "201 run 1")

		elapse(time.Minute) // nor can a renewal win the key back
		close(gate)
		assert.Equal(t, stillRunning, (<-first).String())
		owner.gets(ask{}, "201 run 1")
		assert.Equal(t, []string{"successor"}, store.rows)
	})
}
