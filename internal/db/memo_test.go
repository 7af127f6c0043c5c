package db_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/db"
)

// recallCount is how many notes the sandbox has, as the memo gives it.
func recallCount(tx *db.Tx) (int, error) {
	return db.Recall(tx, db.Lookup{Table: "outbox"}, func() (count int, err error) {
		_, err = tx.Row("SELECT count(*) FROM outbox WHERE sandbox = $1", tx.Sandbox.ID).Scan(&count)
		return count, err
	})
}

func counts(t testing.TB, want int) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		t.Helper()
		count, err := recallCount(tx)
		assert.Equal(t, want, count)
		return err
	}
}

// recalls asks often enough to reach the writer and each of a file's readers.
func (s store) recalls(want int) {
	s.t.Helper()
	for range 10 {
		require.NoError(s.t, s.Read(s.sandbox, counts(s.t, want)))
	}
	require.NoError(s.t, s.write(counts(s.t, want)))
}

func TestRecallFollowsEveryWayOfWriting(t *testing.T) {
	onEach(t, func(t *testing.T, s store) {
		const insert = "INSERT INTO outbox (sandbox, document) VALUES ($1, 'note')"
		for i, write := range []func(*db.Tx) error{
			func(tx *db.Tx) error { return note(tx, "note") },
			func(tx *db.Tx) error { return tx.Exec("WITH one AS (SELECT 1) "+insert, tx.Sandbox.ID) },
			func(tx *db.Tx) error {
				_, err := tx.Row(insert+" RETURNING seq", tx.Sandbox.ID).Scan(new(int))
				return err
			},
			func(tx *db.Tx) error {
				return db.Check(tx.Gorm().Table("outbox").Create(&struct{ Sandbox, Document string }{tx.Sandbox.ID, "note"}))
			},
		} {
			s.recalls(i)
			require.NoError(t, s.write(func(tx *db.Tx) error { return errors.Join(write(tx), counts(t, i+1)(tx)) }))
		}
		s.recalls(4)
		require.NoError(t, s.write((*db.Tx).Reset))
		s.in(db.DefaultSandbox).recalls(0)
	})
}

func TestRecallForgetsWhatWasUndone(t *testing.T) {
	onEach(t, func(t *testing.T, s store) {
		undone := func(tx *db.Tx) error { return errors.Join(note(tx, "note"), counts(t, 1)(tx), errRefused) }
		require.ErrorIs(t, s.write(undone), errRefused)
		s.recalls(0)
		require.NoError(t, s.write(func(tx *db.Tx) error {
			require.ErrorIs(t, tx.Savepoint(func() error { return undone(tx) }), errRefused)
			return counts(t, 0)(tx)
		}))
		s.recalls(0)
	})
}

func TestRecallKeepsSandboxesApart(t *testing.T) {
	onEach(t, func(t *testing.T, s store) {
		other := s.in("other")
		require.NoError(t, s.add("note"))
		s.recalls(1)
		other.recalls(0)
	})
}

func TestRecallSeesWhatAnotherServerWrote(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		one, other := open(t, db.Config{URL: url}), open(t, db.Config{URL: url})
		for i := range 3 {
			one.recalls(i)
			require.NoError(t, other.add("note"))
		}
		require.NoError(t, other.write((*db.Tx).Reset))
		row, err := one.Sandbox(db.DefaultSandbox)
		require.NoError(t, err)
		assert.Equal(t, one.sandbox.Epoch+1, row.Epoch)
	})
}

func TestRecallAgreesWithTheRestOfItsReadWhileOthersWrite(t *testing.T) {
	onEach(t, func(t *testing.T, s store) {
		require.NoError(t, errors.Join(together(400, func(i int) error {
			if i%8 == 0 {
				return s.add("note")
			}
			return s.Read(s.sandbox, func(tx *db.Tx) error {
				var queried int
				recalled, err := recallCount(tx)
				_, queryErr := tx.Row("SELECT count(*) FROM outbox").Scan(&queried)
				assert.Equal(t, queried, recalled)
				return errors.Join(err, queryErr)
			})
		})...))
	})
}

func TestRecallLoadsOnceAndKeepsABoundedNumber(t *testing.T) {
	t.Parallel()
	s, loads := open(t, db.Config{}), 0
	ask := func(id int) {
		require.NoError(t, s.Read(s.sandbox, func(tx *db.Tx) error {
			_, err := db.Recall(tx, db.Lookup{Table: "outbox", ID: fmt.Sprint(id)}, func() (int, error) { loads++; return id, nil })
			return err
		}))
	}
	ask(0)
	ask(0)
	assert.Equal(t, 1, loads)
	for id := range 1000 {
		ask(id + 1)
	}
	ask(0)
	assert.Equal(t, 1002, loads)
}
