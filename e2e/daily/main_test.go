// Package daily_test uses the binary as in a day's work: the commands from a shell, saved states as people edit them,
// copies, and the fixtures in examples.
package daily_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

const (
	volumes = "/volume/volumes"
	aVolume = `{"name": "data", "size_gb": 10}`

	// worldFile has every kind of resource, a frozen clock and running operations.
	worldFile = "../stored/testdata/state1.state.json"
)

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my world.json")
	rig.WriteFile(t, path, text)
	return path
}

// edit replaces the first occurrence of a text, which must be there.
func edit(t *testing.T, text, old, replacement string) string {
	t.Helper()
	require.Contains(t, text, old)
	return strings.Replace(text, old, replacement, 1)
}

// A shell has a sandbox's variables, as after `eval "$(onceplane env --new)"`.
type shell struct {
	*rig.Sandbox
	t *testing.T
}

func newShell(t *testing.T, settings string) shell { return shell{rig.Shared(t).Sandbox(settings), t} }

func (s shell) command(args ...string) *exec.Cmd {
	cmd := rig.Command(s.t.Context(), args...)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// exits runs a command that must end with the code and report no error, and returns what it printed.
func (s shell) exits(code int, args ...string) string {
	s.t.Helper()
	result := rig.Finish(s.t, s.command(args...))
	require.Equal(s.t, rig.Result{Stdout: result.Stdout, Exit: code}, result, args)
	return result.Stdout
}

// rows runs a command, and returns its lines with one space between the columns.
func (s shell) rows(args ...string) (rows []string) {
	s.t.Helper()
	for line := range strings.Lines(s.exits(0, args...)) {
		rows = append(rows, strings.Join(strings.Fields(line), " "))
	}
	return rows
}

// refuses runs a command that must exit 2 and print nothing but an error, and returns that.
func (s shell) refuses(args ...string) string {
	s.t.Helper()
	result := rig.Finish(s.t, s.command(args...))
	require.Equal(s.t, rig.Result{Stderr: result.Stderr, Exit: 2}, result, args)
	return result.Stderr
}

// sameAs requires a command's --json to be what the admin API has at the path.
func (s shell) sameAs(path string, code int, args ...string) {
	s.t.Helper()
	printed := s.exits(code, append(args, "--json")...)
	require.JSONEq(s.t, string(s.Admin.Get(path).Is(http.StatusOK).Body), printed, args)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}
