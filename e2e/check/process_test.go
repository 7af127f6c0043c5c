//go:build unix

package check_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// script runs shell text, in which "$@" is the named client.
func script(text, name string) []string {
	return slices.Concat([]string{"sh", "-c", text, "sh"}, client(name))
}

// requireGone fails if any of the process ids in the text is still in use.
func requireGone(t *testing.T, pids []byte) {
	t.Helper()
	require.NotEmpty(t, pids)
	for field := range strings.FieldsSeq(string(pids)) {
		pid, err := strconv.Atoi(field)
		require.NoError(t, err)
		assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH, "process %d is left", pid)
	}
}

// checkLeavingNothing checks a script that adds the ids of its processes to the file $PIDS.
func checkLeavingNothing(t *testing.T, text string, flags ...string) checked {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pids")
	got := check(t, script(text, "never-retries"), append(flags, "--env=PIDS="+path)...)
	pids, err := os.ReadFile(path)
	require.NoError(t, err)
	requireGone(t, pids)
	return got
}

func TestASignalEndsTheCheckAndItsCommand(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			fifo := filepath.Join(t.TempDir(), "fifo")
			require.NoError(t, syscall.Mkfifo(fifo, 0o600))
			// The clean run ends. The next one hangs, and neither of its processes heeds a request to stop.
			stubborn := script(`"$@" || { trap '' TERM INT HUP; sleep 100 & echo $$ $! >"$FIFO"; wait; }`, "never-retries")
			cmd := rig.Command(t.Context(), append([]string{"check", "--env=FIFO=" + fifo, "--"}, stubborn...)...)
			var stdout bytes.Buffer
			cmd.Stdout = &stdout
			require.NoError(t, cmd.Start())
			pids, err := os.ReadFile(fifo)
			require.NoError(t, err)

			require.NoError(t, cmd.Process.Signal(signal))
			require.Error(t, cmd.Wait())
			assert.Equal(t, 2, cmd.ProcessState.ExitCode())
			assert.Contains(t, rig.OneLine(stdout.String()), "INCONCLUSIVE The check was interrupted. 15 runs in")
			requireGone(t, pids)
		})
	}
}

func TestACleanRunThatHangsIsStopped(t *testing.T) {
	t.Parallel()
	got := checkLeavingNothing(t, `echo waiting for a lock; sleep 100 & echo $$ $! >>"$PIDS"; wait`, "--timeout=1s")
	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.prose(), "the command timed out")
	assert.Contains(t, got.prose(), "| waiting for a lock")
}

func TestARunThatHangsUnderAFaultIsInconclusive(t *testing.T) {
	t.Parallel()
	got := checkLeavingNothing(t, `echo $$ >>"$PIDS"; "$@" || exec sleep 100`, "--timeout=3s", "--fault=drop_after")
	assert.Equal(t, 2, got.Exit)
	assert.Equal(t, map[string]string{"inconclusive": "drop_after"}, got.outcomes())
	assert.Equal(t, 128+int(syscall.SIGTERM), got.Runs[0].ExitCode)
}

func TestACommandThatMakesNoRequestIsToldHowToReachTheEmulator(t *testing.T) {
	t.Parallel()
	got := checkLeavingNothing(t, `sleep 100 & echo $! >>"$PIDS"`)
	assert.Equal(t, 2, got.Exit)
	assert.Contains(t, got.prose(), "the command made no request")
	assert.Contains(t, got.prose(), "--env 'API_URL={url}/api/v1'")
}

func TestADaemonDoesNotOutliveTheCheck(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lets a process keep hold of descendants that leave their group")
	}
	testenv.Program(t, "setsid")
	checkLeavingNothing(t, `cd "$ONCEPLANE_RUN_DIR"; mkfifo up
		setsid sh -c 'sleep 100 & echo $$ $! >up; wait' &
		cat up >>"$PIDS"`)
}

func TestOnlyTheEndOfEndlessOutputIsShown(t *testing.T) {
	t.Parallel()
	got := check(t, []string{"sh", "-c", `yes | head -c 50000000; echo the cause >&2; exit 3`})
	assert.Equal(t, 3, got.Clean.ExitCode)
	assert.Contains(t, got.Stdout, "| the cause")
	assert.Less(t, len(got.Stdout), 4000)
}

func TestTheCommandGetsItsVariablesAndArguments(t *testing.T) {
	t.Parallel()
	const same = `test "$API" = "$ONCEPLANE_URL/v1,$ONCEPLANE_PROJECT=$ONCEPLANE_TOKEN" && test "$*" = "a,b -- --strict" &&
		test -z "$(ls -A "$ONCEPLANE_RUN_DIR")" && echo "$ONCEPLANE_URL" && echo "$ONCEPLANE_RUN_DIR" >"$NOTE"`
	note := filepath.Join(t.TempDir(), "note")
	got := check(t, []string{"sh", "-c", same, "sh", "a,b", "--", "--strict"},
		"--env=API={url}/v1,{project}={token}", "--env=NOTE="+note, "--public-url=http://localhost:1/")
	require.Zero(t, got.Clean.ExitCode)
	assert.Contains(t, got.Stdout, "| http://localhost:1\n")
	dir := rig.ReadFile(t, note)
	assert.NoDirExists(t, strings.TrimSpace(dir))
}

func TestTheRepeatCommandRepeatsJustThatRun(t *testing.T) {
	t.Parallel()
	got := check(t, script("test \"$NEEDED\" = \"it's\tset\" &&\n\t\"$@\"", "never-retries"), "--strict", noProxy, "--env=NEEDED=it's\tset")
	assert.Regexp(t, `FAIL  1 run in \S+: 1 gave-up`, repeated(t, got))
}

func TestTheRepeatCommandGivesTheSameOutcome(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ client, flag, want string }{
		{"new-key-later", "--fault=drop_after", `1 run in \S+: 1 unsafe`},
		{"parses-every-error", "--skip=hang,unavailable", `2 runs in \S+: 1 brittle, 1 recovered`},
		{"polls-once", "--fault=reject", `2 runs in \S+: 1 brittle, 1 recovered`},
		{"cleans-one-page", "--operation=*", `1 run in \S+: 1 lost-write`},
		{"saves-too-late", "--fault=crash", `1 run in \S+: 1 unsafe`},
	} {
		t.Run(c.client, func(t *testing.T) {
			t.Parallel()
			got := check(t, script(`test "$API_KEY" = "it's secret" && "$@"`, c.client), c.flag, "--env=API_KEY=it's secret")
			assert.Regexp(t, "FAIL  "+c.want, repeated(t, got, "API_KEY=it's secret"))
		})
	}
}

// repeated pastes the report's first Repeat line into a shell, and returns what that prints.
func repeated(t *testing.T, got checked, env ...string) string {
	t.Helper()
	_, command, found := strings.Cut(got.Stdout, "  Repeat  ")
	require.True(t, found, got.Stdout)
	command, _, _ = strings.Cut(command, "\n\n")
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `onceplane() { "$BINARY" "$@"; }; `+command)
	cmd.Env = slices.Concat(rig.Command(t.Context()).Env, []string{"BINARY=" + rig.Binary()}, env)
	output, _ := cmd.CombinedOutput() // its exit code is the error
	return string(output)
}

func TestACrashKillsTheChildrenThatLeftTheGroupBeforeTheRerun(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lets a process keep hold of descendants that leave their group")
	}
	testenv.Program(t, "setsid")
	// A run refuses to start while the daemon of the last one exists, even as a zombie. One that ends by itself stops its daemon.
	const text = `cd "$ONCEPLANE_RUN_DIR"; if test -s crashed && kill -0 $(cat crashed); then exit 9; fi; rm -f up; mkfifo up
		(setsid sh -c 'echo $$ >up; exec sleep 100' &)
		daemon=$(cat up); echo $$ $daemon >>"$PIDS"; echo $daemon >crashed
		"$@" && kill $daemon && rm crashed`
	path := filepath.Join(t.TempDir(), "pids")
	got := check(t, script(text, "saves-too-late+cured"), "--fault=crash", "--env=PIDS="+path)
	assert.Equal(t, map[string]string{"recovered": "crash"}, got.outcomes(), got.Stdout)
	pids, err := os.ReadFile(path)
	require.NoError(t, err)
	requireGone(t, pids)
}

func TestATerminalGetsProgressAndColourUnlessItDeclines(t *testing.T) {
	t.Parallel()
	onTerminal := func(env ...string) string {
		cmd := rig.Command(t.Context(), append([]string{"check", "--fault=drop_after", "--"}, client("new-key")...)...)
		cmd.Env = append(append(cmd.Env, "TERM=xterm", "NO_COLOR="), env...)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
		require.NoError(t, err)
		defer terminal.Close()
		output, _ := io.ReadAll(terminal) // Linux ends it with an error
		require.Error(t, cmd.Wait())
		require.Contains(t, string(output), "2 volumes where one was meant")
		return string(output)
	}
	const red, progress = "\x1b[31m", "0/1, 0 failed, about 1s left"
	output := onTerminal()
	assert.Contains(t, output, red+"unsafe")
	assert.Contains(t, output, progress)

	output = onTerminal("NO_COLOR=1")
	assert.NotRegexp(t, "\x1b\\[[0-9;]*m", output)
	assert.Contains(t, output, progress)

	assert.NotContains(t, onTerminal("TERM=dumb"), "\x1b")
}
