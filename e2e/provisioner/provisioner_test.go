// Package provisioner_test measures `onceplane check` on a program of a real size: a provisioner that is
// correct, and the same with one real bug at a time.
package provisioner_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

var whole = flag.Bool("whole", false, "run the whole default check on each bug, which takes some minutes")

// A cell names a run in the grid. The operation of a run that hits no single request is "*".
type cell struct{ Operation, Fault string }

type run struct {
	cell
	Outcome  string
	Findings []struct{ Rule string }
}

// check is [rig.Check] without its two minutes' limit, which a whole check can pass on a busy machine.
func check(t *testing.T, command []string, flags ...string) (rig.Result, []run) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	cmd := rig.Command(t.Context(), slices.Concat([]string{"check", "--json", path}, rig.WithDefaults(flags, "--jobs=32"), []string{"--"}, command)...)
	output, runErr := cmd.CombinedOutput()
	text, err := os.ReadFile(path)
	require.NoError(t, err, "%v: %s", runErr, output)
	var report struct{ Runs []run }
	require.NoError(t, json.Unmarshal(text, &report))
	return rig.Result{Stdout: string(output), Exit: cmd.ProcessState.ExitCode()}, report.Runs
}

func TestTheDefaultCheck(t *testing.T) {
	testenv.Slow(t)
	provision := rig.Build(t, "e2e/provisioner/provision")
	result, plan := check(t, []string{provision}, "--strict")

	t.Run("passes the correct provisioner", func(t *testing.T) {
		assert.Zero(t, result.Exit, result.Stdout)
	})
	t.Run("hits every write, but spends the slow scenarios on a few", func(t *testing.T) {
		tested := map[string][]string{} // operations, by fault
		for _, r := range plan {
			tested[r.Fault] = append(tested[r.Fault], r.Operation)
		}
		writes := tested["drop_before"]
		assert.Contains(t, writes, "associateFloatingIp")
		assert.Subset(t, tested["drop_after"], writes)
		assert.NotEmpty(t, tested["hang"])
		assert.Less(t, len(tested["hang"]), len(writes)/2)
	})
	t.Run("fits its report in 80 columns", func(t *testing.T) {
		require.Contains(t, result.Stdout, "associateFloatingIp")
		for line := range strings.SplitSeq(result.Stdout, "\n") {
			if !strings.Contains(line, provision) { // a command is not wrapped
				assert.LessOrEqual(t, utf8.RuneCountInString(line), 80, line)
			}
		}
	})
	var caught, missed atomic.Int32
	t.Run("with the bug", func(t *testing.T) {
		for _, b := range bugs() {
			t.Run(b.name, func(t *testing.T) {
				t.Parallel()
				require.True(t, slices.ContainsFunc(plan, b.showsIn), "the default plan has no run %v", b.run)
				switch failed := b.test(t, provision); {
				case failed:
					caught.Add(1)
				case b.outcome != gaveUp:
					missed.Add(1)
				}
			})
		}
	})
	t.Run("catches 18 of the 20 bugs that do more than give up", func(t *testing.T) {
		assert.EqualValues(t, 18, caught.Load())
		assert.EqualValues(t, 2, missed.Load())
	})
}

func (b bug) showsIn(r run) bool { return r.cell == b.run }

// test checks the provisioner with the bug in it. A whole check takes a few hundred runs, so it makes only
// those of one operation or one scenario, which the caller has found in the default plan.
// It reports whether the check failed the provisioner.
func (b bug) test(t *testing.T, provision string) bool {
	command := []string{provision, "-bug", b.name}
	t.Log(b.report, b.story)
	if *whole {
		result, _ := check(t, command, "--fail-fast")
		require.Equal(t, b.exit(), result.Exit, result.Stdout)
	}
	only := "--operation=" + b.run.Operation
	if b.run.Operation == "*" {
		only = "--fault=" + b.run.Fault
	}
	result, runs := check(t, command, only)
	require.Equal(t, b.exit(), result.Exit, result.Stdout)

	i := slices.IndexFunc(runs, b.showsIn)
	require.NotEqual(t, -1, i, result.Stdout)
	assert.Equal(t, b.outcome, runs[i].Outcome, result.Stdout)
	if b.rule != "" {
		assert.Contains(t, runs[i].Findings, struct{ Rule string }{b.rule})
	}
	assert.Contains(t, strings.Join(strings.Fields(result.Stdout), " "), b.words, result.Stdout)

	if b.outcome == gaveUp {
		strict, _ := check(t, command, only, "--strict")
		assert.Equal(t, 1, strict.Exit, strict.Stdout)
	}
	return result.Exit == 1
}

// exit is the check's exit code: 1 if it catches the bug.
func (b bug) exit() int {
	if b.outcome == "recovered" || b.outcome == gaveUp {
		return 0
	}
	return 1
}
