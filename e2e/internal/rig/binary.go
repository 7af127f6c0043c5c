// Package rig runs the real binary for the black-box tests, and holds every answer against its spec.
package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
	"github.com/onceplane/onceplane/internal/testenv/environ"
)

// binaryVariable names the binary under test. Main sets it, unless it names a build already.
const binaryVariable = "ONCEPLANE_TEST_BINARY"

// Main builds the binary and runs a package's tests, whose result is never cached. Call it from TestMain.
// Under `go test -race` the binary has the race detector too.
func Main(m *testing.M) int {
	defer testenv.NeverCache()
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

func run(m *testing.M) (code int, err error) {
	// The tests mostly wait for a server, so more run at once than there are cores. A -parallel flag overrides it.
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "onceplane-e2e-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if Binary() == "" {
		path := filepath.Join(dir, "onceplane")
		err := build(context.Background(), path, "cmd/onceplane", "-race="+strconv.FormatBool(Race))
		if err := errors.Join(err, os.Setenv(binaryVariable, path)); err != nil {
			return 0, err
		}
	}
	shared.logPath = filepath.Join(dir, "stderr")
	code = m.Run()
	return code, shared.close()
}

// Build builds a command of this module, such as "examples/naive", and returns the path of its binary.
// The flags are those of `go build`.
func Build(t testing.TB, command string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(command))
	require.NoError(t, build(t.Context(), path, command, flags...))
	return path
}

// build has `go run` copy the binary in place of running it. Unlike `go build`, that keeps the binary in Go's
// build cache, so all suites share one link until a source file changes.
func build(ctx context.Context, path, command string, flags ...string) error {
	args := slices.Concat([]string{"run", "-exec=cp"}, flags, []string{"github.com/onceplane/onceplane/" + command, path})
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", command, err, output)
	}
	return nil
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
	result := Finish(t, Command(ctx, args...))
	require.NoError(t, ctx.Err(), "onceplane %s did not end", args)
	return result
}

// Finish runs a command that a test has prepared, to its end.
func Finish(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the exit code says it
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

// WithDefaults adds to the flags each default, given as --name=value, that they do not name themselves.
func WithDefaults(flags []string, defaults ...string) []string {
	named := func(usual string) bool {
		name, _, _ := strings.Cut(usual, "=")
		return slices.ContainsFunc(flags, func(flag string) bool {
			return flag == name || strings.HasPrefix(flag, name+"=")
		})
	}
	return append(slices.DeleteFunc(slices.Clone(defaults), named), flags...)
}
