package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestTheCorrectExampleRecoversFromEverything(t *testing.T) {
	t.Parallel()
	got := check(t, []string{rig.Build(t, "examples/correct")}, "--strict")
	assert.Zero(t, got.Exit, got.Stdout)
	tested := map[string][]string{} // operations, by fault
	for _, r := range got.Runs {
		tested[r.Fault] = append(tested[r.Fault], r.Operation)
		assert.Equal(t, "recovered", r.Outcome)
		assert.Empty(t, r.Findings)
	}
	writes := tested["drop_before"]
	assert.Contains(t, writes, "createVolume")
	for _, fault := range []string{"drop_after", "truncate", "error_after", "reject", "throttle", "hang"} {
		assert.Subset(t, tested[fault], writes, "%s hits a write of each kind", fault)
	}
	assert.Greater(t, len(tested["reject"]), len(writes), "reads are rejected too")
	assert.Equal(t, []string{"*"}, tested["new_fields"])
}

func TestTheManualShowsTheRealOutputForTheNaiveExample(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/check.md")
	require.NoError(t, err)
	_, shown, _ := strings.Cut(string(manual), "$ onceplane check -- ./naive\n")
	shown, _, _ = strings.Cut(shown, "```")

	cmd := rig.Command(t.Context(), "check", "--", "./naive")
	cmd.Dir = filepath.Dir(rig.Build(t, "examples/naive"))
	output, _ := cmd.Output() // its exit code is the error
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	output = regexp.MustCompile(`(?m)^\d+ of \d+ runs made.*\n`).ReplaceAll(output, nil) // the progress of a slow machine

	varying := regexp.MustCompile(`\b[A-Z2-7]{26}\b|\b[0-9.]+m?s\b`) // keys and times
	rest := varying.ReplaceAllString(rig.OneLine(string(output)), "*")
	require.NotEmpty(t, shown)
	for part := range strings.SplitSeq(varying.ReplaceAllString(rig.OneLine(shown), "*"), "…") {
		var found bool
		_, rest, found = strings.Cut(rest, strings.TrimSpace(part))
		require.True(t, found, "%q is not in its place in:\n%s", part, output)
	}
	for line := range strings.Lines(string(output)) {
		assert.LessOrEqual(t, len([]rune(strings.TrimSuffix(line, "\n"))), 80, line)
	}
}
