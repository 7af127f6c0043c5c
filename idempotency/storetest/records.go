package storetest

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

func readsBack(t *testing.T, store idempotency.Store) {
	for name, change := range map[string]func(*idempotency.Record){
		"completed":    func(*idempotency.Record) {},
		"running":      func(r *idempotency.Record) { r.Response = nil },
		"no lease":     func(r *idempotency.Record) { r.LeaseUntil = time.Time{} },
		"far future":   func(r *idempotency.Record) { r.ForgetAt = epoch().AddDate(500, 0, 0) },
		"other zone":   func(r *idempotency.Record) { r.CreatedAt = epoch().In(time.FixedZone("", 5*3600)) },
		"empty answer": func(r *idempotency.Record) { r.Response = &idempotency.Response{Status: http.StatusNoContent} },
		"binary body":  func(r *idempotency.Record) { r.Response.Body = []byte("\x00\xff\x1f\x8b") },
		"large body":   func(r *idempotency.Record) { r.Response.Body = bytes.Repeat([]byte("0123"), 1<<20) },
		"odd header":   func(r *idempotency.Record) { r.Response.Header["Location"] = []string{"/caf\xe9", "/café", ""} },
	} {
		record := sample(name)
		require.Nil(t, get(t, store, record.ID), name)
		change(record)
		put(t, store, record)
		requireStored(t, store, record)
	}
}

func replaces(t *testing.T, store idempotency.Store) {
	other := &idempotency.Record{ID: sample("k").ID, Request: "PUT /other", Fingerprint: "other", Owner: "successor"}
	for _, record := range []*idempotency.Record{sample("k"), other, sample("k")} {
		put(t, store, record)
		requireStored(t, store, record)
	}
}

func keepsIDsApart(t *testing.T, store idempotency.Store) {
	long := strings.Repeat("k", 509)
	ids := []idempotency.ID{
		{Scope: "a", Key: "bc"}, {Scope: "ab", Key: "c"}, {Scope: "bc", Key: "a"}, {Scope: "", Key: "abc"},
		{Scope: "a", Key: "BC"}, {Scope: "A", Key: "bc"}, {Scope: "a", Key: "bc "}, {Scope: "a", Key: "b%"},
		{Scope: "a", Key: "1"}, {Scope: "a", Key: "01"}, {Scope: "a", Key: "é"}, {Scope: "a", Key: "e\u0301"},
		{Scope: "a", Key: `it's "$1" \ ?`}, {Scope: long, Key: long + "1"}, {Scope: long, Key: long + "2"},
	}
	records := make([]*idempotency.Record, len(ids))
	for i, id := range ids {
		records[i] = sample("")
		records[i].ID = id
		records[i].Owner = strconv.Itoa(i)
	}
	put(t, store, records...)
	for _, record := range records {
		requireStored(t, store, record)
	}
}

func copies(t *testing.T, store idempotency.Store) {
	spoil := func(r *idempotency.Record) {
		r.Owner = "x"
		r.Response.Body[0] = 'x'
		r.Response.Header["Link"][0] = "x"
	}
	record := sample("k")
	put(t, store, record)
	spoil(record)
	spoil(get(t, store, record.ID))
	requireStored(t, store, sample("k"))
}

func deletes(t *testing.T, store idempotency.Store) {
	gone := sample("k")
	elsewhere := sample("k")
	elsewhere.Scope = "elsewhere"
	put(t, store, gone, elsewhere, sample("kept"))
	for range 2 {
		update(t, store, func(tx idempotency.Tx) error { return tx.Delete(gone.ID) })
		require.Nil(t, get(t, store, gone.ID))
	}
	requireStored(t, store, elsewhere)
	requireStored(t, store, sample("kept"))
}

func seesOwnChanges(t *testing.T, store idempotency.Store) {
	record := sample("k")
	var afterPut, afterDelete *idempotency.Record
	update(t, store, func(tx idempotency.Tx) error {
		var errs [4]error
		errs[0] = tx.Put(record)
		afterPut, errs[1] = tx.Get(record.ID)
		errs[2] = tx.Delete(record.ID)
		afterDelete, errs[3] = tx.Get(record.ID)
		return errors.Join(errs[:]...)
	})
	assert.Equal(t, normal(record), normal(afterPut))
	assert.Nil(t, afterDelete)
}

func rollsBack(t *testing.T, store idempotency.Store) {
	put(t, store, sample("changed"), sample("deleted"))
	calls := 0
	attempt := func(end func() error) error {
		return store.Update(t.Context(), func(_ context.Context, tx idempotency.Tx) error {
			calls++
			changed := sample("changed")
			changed.Owner = "other"
			assert.NoError(t, errors.Join(tx.Put(changed), tx.Put(changed), tx.Put(sample("added")), tx.Delete(sample("deleted").ID)))
			return end()
		})
	}
	require.ErrorIs(t, attempt(func() error { return errFailed }), errFailed)
	require.Panics(t, func() { _ = attempt(func() error { panic(errFailed) }) })

	assert.Equal(t, 2, calls, "Update must not retry")
	requireStored(t, store, sample("changed"))
	requireStored(t, store, sample("deleted"))
	assert.Nil(t, get(t, store, sample("added").ID))
}

func passesContext(t *testing.T, store idempotency.Store) {
	type key struct{}
	require.NoError(t, store.Update(context.WithValue(t.Context(), key{}, "value"), func(ctx context.Context, _ idempotency.Tx) error {
		assert.Equal(t, "value", ctx.Value(key{}))
		return nil
	}))
}

// excludes counts in a record that does not exist at first, when there is no row to lock.
func excludes(t *testing.T, store idempotency.Store) {
	const writers = 16
	for round := range 4 {
		key := strconv.Itoa(round)
		var group sync.WaitGroup
		for range writers {
			group.Go(func() {
				assert.NoError(t, store.Update(t.Context(), func(_ context.Context, tx idempotency.Tx) error {
					next := sample(key)
					found, err := tx.Get(next.ID)
					next.Owner = "+"
					if found != nil {
						next.Owner += found.Owner
					}
					return errors.Join(err, tx.Put(next))
				}))
			})
		}
		group.Wait()
		require.Len(t, get(t, store, sample(key).ID).Owner, writers, "an update was lost")
	}
}

func sweeps(t *testing.T, store idempotency.Store) {
	now := sample("").ForgetAt
	due := sample("due")
	dead := sample("dead")
	early := sample("early")
	leased := sample("leased")
	dead.Response = nil
	dead.LeaseUntil = time.Time{}
	early.ForgetAt = now.Add(time.Microsecond)
	// A lease is on the real clock, wherever the clock of the sweep stands.
	leased.Response = nil
	leased.LeaseUntil = time.Now().Add(time.Hour).Truncate(time.Second)
	put(t, store, due, dead, early, leased)

	for _, want := range []int{2, 0} {
		swept, err := store.Sweep(t.Context(), now)
		require.NoError(t, err)
		assert.Equal(t, want, swept)
	}
	assert.Nil(t, get(t, store, due.ID))
	assert.Nil(t, get(t, store, dead.ID))
	requireStored(t, store, early)

	_, err := store.Sweep(t.Context(), now.AddDate(100, 0, 0))
	require.NoError(t, err)
	requireStored(t, store, leased)
}

func sweepsMany(t *testing.T, store idempotency.Store) {
	records := make([]*idempotency.Record, 1100)
	for i := range records {
		records[i] = sample(strconv.Itoa(i))
	}
	put(t, store, records...)
	swept, err := store.Sweep(t.Context(), records[0].ForgetAt)
	require.NoError(t, err)
	assert.Equal(t, len(records), swept)
}
