package db_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// crowd gives the sandbox so many rows in each of two tables, one with a seq and one without.
func (s notebook) crowd(rows int) {
	const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) "
	require.NoError(s.t, s.write(func(tx *db.Tx) error {
		return errors.Join(
			execSQL(tx, numbers+"INSERT INTO outbox (sandbox, document) SELECT $2, '' FROM n", rows, tx.Sandbox.ID),
			execSQL(tx, numbers+"INSERT INTO address_ranges SELECT $2, '', i, i FROM n", rows, tx.Sandbox.ID))
	}))
}

const countRows = "SELECT (SELECT count(*) FROM outbox WHERE sandbox = $1) + (SELECT count(*) FROM address_ranges WHERE sandbox = $1)"

// rows counts what is stored for the sandbox, whatever state that is in.
func (s notebook) rows() (n int) {
	require.NoError(s.t, s.in(store.DefaultSandbox).write(func(tx *db.Tx) error {
		err := querySQL(tx, countRows, s.sandbox.ID).Scan(&n)
		return err
	}))
	return n
}

func TestALargeSandboxIsEmptiedInBoundedTransactions(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		var largest store.Cost
		neighbour := open(t, db.Config{URL: url, Observe: func(cost store.Cost) { largest = max(largest, cost) }})
		neighbour.crowd(3)
		reset, deleted := neighbour.in("reset"), neighbour.in("deleted")
		reset.crowd(4 * store.BatchRows)
		deleted.crowd(2*store.BatchRows - 1)

		require.NoError(t, reset.write((*db.Tx).Reset))
		require.NoError(t, deleted.write((*db.Tx).DeleteSandbox))

		assert.Equal(t, []int{6, 0, 0}, []int{neighbour.rows(), reset.rows(), deleted.rows()})
		assert.Less(t, largest, 2*store.BatchCost+20)
		ids, err := neighbour.SandboxIDs()
		require.NoError(t, err)
		assert.Equal(t, []string{store.DefaultSandbox, "reset"}, ids)
		require.NoError(t, neighbour.in("reset").add("it works again"))
	})
}

func TestASandboxIsNeverSeenHalfEmptyAfterACrash(t *testing.T) {
	onShared(t, func(t *testing.T, url string) {
		var left atomic.Int32 // transactions until the crash
		dying := open(t, db.Config{URL: url, Observe: func(store.Cost) {
			if left.Add(-1) == 0 {
				panic("crash")
			}
		}})
		for id, empty := range map[string]func(*db.Tx) error{"reset": (*db.Tx).Reset, "deleted": (*db.Tx).DeleteSandbox} {
			s := dying.in(id)
			s.crowd(2 * store.BatchRows)
			left.Store(2)
			require.Panics(t, func() { _ = s.write(empty) })
			require.Equal(t, 3*store.BatchRows, s.rows())
		}
		next := open(t, db.Config{URL: url})
		reset, deleted := next.in("reset"), notebook{DB: next.DB, t: t, sandbox: &db.Sandbox{ID: "deleted"}}

		assert.Empty(t, reset.notes())
		assert.Zero(t, reset.rows())
		_, err := next.Sandbox("deleted")
		require.ErrorIs(t, err, refusal.ErrNoSandbox)
		require.ErrorIs(t, deleted.add("late"), refusal.ErrNoSandbox)
		require.NoError(t, next.Store.Recover())
		assert.Zero(t, deleted.rows())
	})
}
