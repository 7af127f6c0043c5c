package cloud_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// A random walk moves to a new sandbox again and again, by turns as a copy and through a saved state. So each world
// that it reaches must be accepted, and be one in which work can go on.
func TestARandomWorldSurvivesBeingSavedAndCopied(t *testing.T) {
	t.Parallel()
	server, writes := rig.Serve(t, "--log-level=warn"), weightedWrites()
	walk := func(t *testing.T, seed uint64, moves int) {
		p, sandbox := newSandbox(t, server, slow)
		w := &walker{project: p, t: t, sandbox: sandbox, random: rand.New(rand.NewPCG(seed, 1)), succeeded: map[string]bool{}}
		busy := 0
		for move := range moves {
			w.known, w.sent = checkInvariants(t, w.project), nil // keys stay behind
			for range 30 {
				w.step(writes)
			}
			state, source := w.sandbox.Export(), w.sandbox.ID
			if move%3 == 2 {
				w.project, w.sandbox = newSandbox(t, server, `{"from": "`+source+`"}`)
			} else {
				w.project, w.sandbox = newSandbox(t, server, ``)
				w.sandbox.Import(state)
			}
			require.Equal(t, state, w.sandbox.Export())
			busy += strings.Count(state, `"due_at"`)
		}
		require.Greater(t, busy, moves, "too few operations were running when the world was saved")
		w.tearDown()
	}
	walk(t, 0, 15)
	t.Run("with more seeds", func(t *testing.T) {
		testenv.Slow(t)
		walk(t, 1, 50)
		walk(t, 2, 50)
	})
}
