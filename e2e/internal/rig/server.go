package rig

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

// A Server is a running `onceplane serve`. It is killed when its test ends.
type Server struct {
	URL string
	// Greeting is what it printed on stdout, up to the end of its curl command.
	Greeting string
	Cmd      *exec.Cmd

	t        testing.TB
	logPath  string
	isShared bool
}

// Serve starts a server on a free port, whose operations take no time. The flags may say otherwise.
// Unless they name a database it is in memory, or a fresh one of the kind that ONCEPLANE_TEST_DB names. A test of the
// in-memory database passes "--db=".
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	namesDB := func(flag string) bool { return flag == "--db" || strings.HasPrefix(flag, "--db=") }
	if databaseKind() != "" && !slices.ContainsFunc(flags, namesDB) {
		flags = append([]string{"--db=" + freshDatabase(t)}, flags...)
	}
	return Start(t, serveCommand(flags...))
}

func serveCommand(flags ...string) *exec.Cmd {
	flags = WithDefaults(flags, "--addr=127.0.0.1:0", "--operation-delay=0")
	return Command(context.Background(), append([]string{"serve"}, flags...)...)
}

func databaseKind() string { return os.Getenv("ONCEPLANE_TEST_DB") }

func freshDatabase(t testing.TB) string {
	t.Helper()
	if databaseKind() == "postgres" {
		return testenv.Postgres(t)
	}
	require.Equal(t, "file", databaseKind(), "ONCEPLANE_TEST_DB must be file or postgres")
	return filepath.Join(t.TempDir(), "onceplane.db")
}

// Start runs a [Command] that serves, and waits until it listens.
func Start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{t: t, logPath: filepath.Join(t.TempDir(), "stderr")}
	t.Cleanup(func() { require.NoError(t, s.close()) })
	require.NoError(t, s.start(cmd))
	return s
}

func (s *Server) start(cmd *exec.Cmd) error {
	log, err := os.Create(s.logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stderr = log
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.Cmd = cmd

	for lines := bufio.NewScanner(stdout); !strings.Contains(s.Greeting, " -d ") && lines.Scan(); {
		s.Greeting += lines.Text() + "\n"
	}
	first, _, _ := strings.Cut(s.Greeting, "\n")
	url, listening := strings.CutPrefix(first, "onceplane listening on ")
	if !listening {
		stderr, err := os.ReadFile(s.logPath)
		return errors.Join(fmt.Errorf("the server did not start\nstdout: %s\nstderr: %s", s.Greeting, stderr), err)
	}
	s.URL = url
	return nil
}

// close kills the server, if it was started. It is an error if the log shows a panic or a data race.
func (s *Server) close() error {
	if s.Cmd == nil {
		return nil
	}
	s.Stop(os.Kill)
	log, err := os.ReadFile(s.logPath)
	if bytes.Contains(log, []byte("panic")) || bytes.Contains(log, []byte("DATA RACE")) {
		return fmt.Errorf("the server logged a panic or a data race:\n%s", log)
	}
	return err
}

// Stop sends a signal, waits for the process to end and returns its exit code.
func (s *Server) Stop(signal os.Signal) int {
	if s.Cmd.ProcessState == nil {
		_ = s.Cmd.Process.Signal(signal) // it may have ended by itself
		_ = s.Cmd.Wait()
	}
	return s.Cmd.ProcessState.ExitCode()
}

// Log is what the server has written to stderr.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.logPath)
	require.NoError(s.t, err)
	return string(text)
}

// Client is a client of the default sandbox.
func (s *Server) Client() *Client {
	require.False(s.t, s.isShared, "tests would meet in the shared server's default sandbox; use rig.Serve")
	return NewClient(s.t, s.URL, "demo", "pc_local")
}
