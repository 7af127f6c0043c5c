// Package rig runs the real binary for the black-box tests, and holds every answer against its spec.
package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/dev/testenv/environ"
)

// binaryVariable names the binary under test. Main sets it, unless it names a build already.
const binaryVariable = "ONCEPLANE_TEST_BINARY"

// Main builds the binary and runs a package's tests. Call it from TestMain.
func Main(m *testing.M) int {
	if Binary() != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "onceplane-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "onceplane")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", path, "github.com/onceplane/onceplane/cmd/onceplane")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building the binary: %v\n%s", err, output)
		return 1
	}
	if err := os.Setenv(binaryVariable, path); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

// Binary is the path of the binary under test.
func Binary() string { return os.Getenv(binaryVariable) }

// Command prepares a run of the binary that none of the developer's own ONCEPLANE_ variables reach.
func Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, Binary(), args...)
	cmd.Env = environ.Clean()
	return cmd
}

// A Result is how a run of the binary ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs the binary to its end, which must come within two minutes.
func Run(t testing.TB, args ...string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := Command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the exit code says it
	require.NoError(t, ctx.Err(), "onceplane %s did not end", args)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

// Check runs `onceplane check` on a command. It must get as far as its JSON report, which is decoded into a T.
func Check[T any](t testing.TB, command []string, flags ...string) (result Result, report T) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	result = Run(t, slices.Concat([]string{"check", "--json", path}, flags, []string{"--"}, command)...)
	text, err := os.ReadFile(path)
	require.NoError(t, err, result.Stdout+result.Stderr)
	require.NoError(t, json.Unmarshal(text, &report))
	return result, report
}
