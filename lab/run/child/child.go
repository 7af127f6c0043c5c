// Package child runs somebody else's command to its end, and leaves nothing of it running. It imports
// nothing else of this module.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	// maxOutput is how much of a command's output is kept: the end, where the error usually is.
	maxOutput = 32 << 10
	// grace is how long a command has to clean up once it is told to stop.
	grace = time.Second
	// drain is how long to wait for output from a process that has left the command's group.
	drain = 100 * time.Millisecond
)

// A Command is a program to run. Its standard input is empty.
type Command struct {
	Args    []string
	Env     []string // NAME=value, on top of this process's environment
	Dir     string   // where it runs; empty for this process's folder
	Timeout time.Duration
	// Stdout, if set, gets the standard output. The result's Output then has only the standard error.
	Stdout io.Writer
	// Kill, once it is closed, ends the command and all that it has started, with no chance to clean up.
	Kill <-chan struct{}
	// UniqueEnv is one of Env that no other running command has. Kill finds by it the processes that have left.
	UniqueEnv string
}

// A Result is how a command ended.
type Result struct {
	ExitCode int // 128 plus the number of the signal, if one ended it
	TimedOut bool
	Killed   bool // by Command.Kill
	Duration time.Duration
	Output   string // the end of stdout and stderr, in the order written
	Omitted  int64  // bytes of output before that
}

// Run runs the command, then kills whatever it left in its process group. It returns an error only if the
// command could not start or ctx ended first.
func Run(ctx context.Context, c Command) (Result, error) {
	// Given a pipe of its own making, exec would wait for every process that inherited it.
	r, w, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer r.Close()

	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdout = cmp.Or(c.Stdout, io.Writer(w))
	cmd.Stderr = w
	cmd.WaitDelay = grace

	started := time.Now()
	killGroup, err := start(cmd)
	_ = w.Close() // the command has its own copy
	if err != nil {
		return Result{}, cannotStart(c.Args[0], err)
	}
	output := new(tail)
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(output, r) // it ends when either side is closed
	}()

	var strays []int
	exited := make(chan struct{})
	killed := make(chan bool)
	go func() {
		select {
		case <-c.Kill:
			strays = killDescendants(cmd.Process.Pid, c.UniqueEnv)
			killGroup()
			killed <- true
		case <-exited:
			killed <- false
		}
	}()

	failed := cmd.Wait() != nil
	close(exited)
	result := Result{ExitCode: exitCode(cmd.ProcessState), TimedOut: failed && limited.Err() != nil, Duration: time.Since(started)}
	result.Killed = <-killed
	if !result.Killed {
		killGroup()
	}
	reap(cmd.Process.Pid, strays)
	select {
	case <-copied:
	case <-time.After(drain):
	}
	result.Output, result.Omitted = output.text()
	return result, ctx.Err()
}

func cannotStart(program string, err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("the command %q was not found on PATH", program)
	}
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("the command %q could not start: %w", program, err)
}
