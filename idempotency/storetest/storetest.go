// Package storetest is the suite that every [idempotency.Store] must pass. Call [Run] from a test of your
// store, or [RunAtomic] if it is an [idempotency.AtomicStore].
//
// It imports no database driver and nothing from the emulator.
package storetest

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/idempotency"
)

// Run checks the contract of [idempotency.Store]. Each subtest calls open for an empty store.
func Run(t *testing.T, open func(*testing.T) idempotency.Store) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, idempotency.Store)
	}{
		{"a record reads back as it was put", readsBack},
		{"put replaces every field", replaces},
		{"ids are compared exactly", keepsIDsApart},
		{"records are copied in and out", copies},
		{"delete removes one record", deletes},
		{"a transaction sees its own changes", seesOwnChanges},
		{"an error or a panic undoes every change", rollsBack},
		{"the context is passed on", passesContext},
		{"one transaction has an id at a time", excludes},
		{"a sweep takes forgotten records only", sweeps},
		{"a sweep takes any number of records", sweepsMany},
		{"concurrent requests with one key run once", runsOnce},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, open(t)) })
	}
}

var errFailed = errors.New("the test failed this on purpose")

func epoch() time.Time { return time.Date(2030, 1, 2, 3, 4, 5, 678901000, time.UTC) }

// sample returns a completed record in which no two fields are equal.
func sample(key string) *idempotency.Record {
	return &idempotency.Record{
		ID:      idempotency.ID{Scope: "scope", Key: key},
		Request: "POST /things", Fingerprint: "fingerprint", Owner: "owner",
		Response: &idempotency.Response{
			Status: http.StatusCreated, Header: http.Header{"Link": {"<b>", "<a>"}}, Body: []byte("body"),
		},
		CreatedAt: epoch(), BlockedUntil: epoch().Add(time.Minute), ExpiresAt: epoch().Add(time.Hour),
		ForgetAt: epoch().Add(2 * time.Hour), LeaseUntil: epoch().AddDate(-30, 0, 0),
	}
}

func update(t *testing.T, store idempotency.Store, fn func(idempotency.Tx) error) {
	t.Helper()
	require.NoError(t, store.Update(t.Context(), func(_ context.Context, tx idempotency.Tx) error { return fn(tx) }))
}

func put(t *testing.T, store idempotency.Store, records ...*idempotency.Record) {
	t.Helper()
	update(t, store, func(tx idempotency.Tx) (err error) {
		for _, record := range records {
			err = errors.Join(err, tx.Put(record))
		}
		return err
	})
}

func get(t *testing.T, store idempotency.Store, id idempotency.ID) (record *idempotency.Record) {
	t.Helper()
	update(t, store, func(tx idempotency.Tx) (err error) {
		record, err = tx.Get(id)
		return err
	})
	return record
}

func requireStored(t *testing.T, store idempotency.Store, want *idempotency.Record) {
	t.Helper()
	require.Equal(t, normal(want), normal(get(t, store, want.ID)))
}

// normal removes the differences that a store may make: time zones, and nil for empty.
func normal(record *idempotency.Record) *idempotency.Record {
	if record == nil {
		return nil
	}
	r := *record
	for _, at := range []*time.Time{&r.CreatedAt, &r.BlockedUntil, &r.ExpiresAt, &r.ForgetAt, &r.LeaseUntil} {
		*at = at.UTC()
	}
	if r.Response != nil {
		answer := *r.Response
		if len(answer.Body) == 0 {
			answer.Body = nil
		}
		if len(answer.Header) == 0 {
			answer.Header = nil
		}
		r.Response = &answer
	}
	return &r
}
