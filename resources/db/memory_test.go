package db_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

func TestASandboxShowsAsItWasLastCommitted(t *testing.T) {
	onEach(t, func(t *testing.T, s notebook) {
		shows := func(advanced time.Duration) {
			t.Helper()
			row, err := s.Sandbox(store.DefaultSandbox)
			require.NoError(t, err)
			assert.Equal(t, advanced, row.Advanced)
		}
		advance := func(ending error) error {
			return s.write(func(tx *db.Tx) error {
				defer shows(0)
				return errors.Join(tx.Advance(time.Hour+time.Nanosecond), ending)
			})
		}

		require.ErrorIs(t, advance(errRefused), errRefused)
		shows(0)
		require.NoError(t, advance(nil))
		shows(time.Hour)
	})
}

func TestInMemoryNoSandboxWaitsForAnother(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{})
	finish := s.hold("held")

	other := s.in("other")
	require.NoError(t, other.add("meanwhile"))

	assert.Equal(t, []string{"meanwhile"}, other.notes())
	require.NoError(t, finish())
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
	require.ErrorIs(t, errors.Join(together(20, func(int) error { return s.write(fill) })...), refusal.ErrFull)
	assert.InDelta(t, 15, len(s.notes()), 1)

	require.NoError(t, s.write((*db.Tx).Reset))
	assert.NoError(t, s.in(store.DefaultSandbox).write(fill))
}

func TestRoomComesBackFromWhatIsUndoneOrDeleted(t *testing.T) {
	t.Parallel()
	s := open(t, db.Config{MaxMemory: 1 << 20})
	overfill := func(tx *db.Tx) error {
		return errors.Join(note(tx, strings.Repeat("x", 1<<20)), tx.CheckRoom())
	}
	require.ErrorIs(t, s.write(overfill), refusal.ErrFull, "its own writes count")
	require.NoError(t, s.write((*db.Tx).CheckRoom))

	other := s.in("other")
	require.NoError(t, other.add(strings.Repeat("x", 1<<20)))
	require.ErrorIs(t, s.write((*db.Tx).CheckRoom), refusal.ErrFull, "all sandboxes share the room")
	require.ErrorIs(t, other.write(func(tx *db.Tx) error { return errors.Join(tx.DeleteSandbox(), errRefused) }), errRefused)
	require.ErrorIs(t, s.write((*db.Tx).CheckRoom), refusal.ErrFull)
	require.NoError(t, other.write((*db.Tx).DeleteSandbox))
	assert.NoError(t, s.write((*db.Tx).CheckRoom))
}
