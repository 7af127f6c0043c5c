package db_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// nest writes notes and opens savepoints at random. It returns the notes that stay unless its caller is undone.
func nest(t *testing.T, tx *db.Tx, random *rand.Rand, depth int) (kept []string) {
	for range random.IntN(4) {
		if depth == 0 || random.IntN(3) == 0 {
			text := fmt.Sprint(random.Int())
			require.NoError(t, note(tx, text))
			kept = append(kept, text)
			continue
		}
		var inner []string
		want := []error{nil, errRefused}[random.IntN(2)]
		require.Equal(t, want, tx.Savepoint(func() error { inner = nest(t, tx, random, depth-1); return want }))
		if want == nil {
			kept = append(kept, inner...)
		}
	}
	return kept
}

func TestNestedSavepointsKeepJustWhatSucceeded(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		random := rand.New(rand.NewPCG(1, 2))
		var kept []string
		for i := range 60 {
			var written []string
			want := []error{nil, nil, errRefused}[i%3]
			require.Equal(t, want, s.write(func(tx *db.Tx) error { written = nest(t, tx, random, 4); return want }))
			if want == nil {
				kept = append(kept, written...)
			}
		}
		require.NotEmpty(t, kept)
		assert.Equal(t, kept, s.notes())
	})
}

func TestAReadThatFailsBeforeAnyWriteSparesItsNeighbours(t *testing.T) {
	onSQL(t, func(t *testing.T, s notebook) {
		errs := together(100, func(i int) error {
			if i%2 == 0 {
				return s.add("note")
			}
			return s.write(func(tx *db.Tx) error {
				_ = querySQL(tx, "SELECT nothing FROM nowhere").Scan(new(int))
				return nil
			})
		})
		for i, err := range errs {
			require.ErrorIs(t, err, []error{nil, refusal.ErrStorage}[i%2])
		}
		assert.Len(t, s.notes(), 50)
	})
}

func TestNextDueFollowsWhatWasCommitted(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		operation := func(id string, due int64) store.Operation {
			return store.Operation{ID: id, Running: true, At: due, Document: []byte("{}")}
		}
		isDueAt := func(want time.Time) {
			t.Helper()
			require.NoError(t, s.Read(s.sandbox, func(tx *db.Tx) error { assert.Equal(t, want, tx.NextDue); return nil }))
		}
		isDueAt(time.Time{})
		require.NoError(t, s.write(func(tx *db.Tx) error { return tx.Store.AddOperation(operation("a", 20)) }))
		isDueAt(time.UnixMicro(20).UTC())
		require.ErrorIs(t, s.write(func(tx *db.Tx) error { return errors.Join(tx.Store.AddOperation(operation("b", 10)), errRefused) }), errRefused)
		isDueAt(time.UnixMicro(20).UTC())
		require.NoError(t, s.write(func(tx *db.Tx) error { return tx.Store.UpdateOperation(store.Operation{ID: "a"}) }))
		isDueAt(time.Time{})
	})
}
