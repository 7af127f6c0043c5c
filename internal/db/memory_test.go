package db_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/db"
)

func TestMemoryShowsASandboxAsItWasLastCommitted(t *testing.T) {
	t.Parallel()
	database, err := db.Open(t.Context(), db.Config{})
	require.NoError(t, err)
	defer database.Close()
	sandbox, err := database.Sandbox(db.DefaultSandbox)
	require.NoError(t, err)
	due := time.UnixMicro(5).UTC()
	change := func(tx *db.Tx) error {
		return errors.Join(tx.Advance(time.Hour), tx.Exec(`INSERT INTO operations (sandbox, id, listed, status, due_at, document)
			VALUES ('default', 'a', true, 'running', $1, '{}')`, due.UnixMicro()))
	}
	shows := func(advanced time.Duration, nextDue time.Time) {
		t.Helper()
		row, err := database.Sandbox(db.DefaultSandbox)
		require.NoError(t, err)
		assert.Equal(t, advanced, row.Advanced)
		require.NoError(t, database.Read(sandbox, func(tx *db.Tx) error {
			assert.Equal(t, nextDue, tx.NextDue)
			return nil
		}))
	}

	require.Error(t, database.Write(sandbox, func(tx *db.Tx) error { return errors.Join(change(tx), errors.New("undo")) }))
	shows(0, time.Time{})
	require.NoError(t, database.Write(sandbox, change))
	shows(time.Hour, due)
	require.NoError(t, database.Write(sandbox, func(tx *db.Tx) error { return tx.Exec("UPDATE operations SET due_at = NULL") }))
	shows(time.Hour, time.Time{})
}

func TestAFullMemoryDatabaseSaysSoUntilItIsReset(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{MaxMemory: 1 << 20})
	fill := func(tx *db.Tx) error {
		if err := tx.CheckRoom(); err != nil {
			return err
		}
		return note(tx, strings.Repeat("x", 64<<10))
	}
	require.ErrorIs(t, errors.Join(together(20, func(int) error { return s.write(fill) })...), db.ErrFull)
	assert.InDelta(t, 15, len(s.notes()), 1)

	require.NoError(t, s.write((*db.Tx).Reset))
	assert.NoError(t, s.in(db.DefaultSandbox).write(fill))
}

func TestAMemoryDatabaseThatLostItsRowsDoesNotPassForEmpty(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{})
	require.NoError(t, s.add("lost"))

	// This ends the whole transaction, as running out of memory may.
	cause := s.write(func(tx *db.Tx) error { return tx.Exec("INSERT OR ROLLBACK INTO outbox (sandbox) VALUES (NULL)") })

	require.ErrorContains(t, cause, "NOT NULL")
	assert.Equal(t, cause, s.Ping())
	assert.Equal(t, cause, s.add("after"))
}
