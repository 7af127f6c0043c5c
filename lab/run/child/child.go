// Package child runs somebody else's command, to its end or in the background, and leaves nothing of it running.
// It imports nothing else of this module.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	// Grace is how long it has to clean up once it is told to stop. The default is a second.
	Grace time.Duration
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
	Ended    time.Time
	Output   string // the end of stdout and stderr, in the order written
	Omitted  int64  // bytes of output before that
}

// Run runs the command, then kills whatever it left in its process group. It returns an error only if the
// command could not start or ctx ended first.
func Run(ctx context.Context, c Command) (Result, error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	p, err := Start(limited, c)
	if err != nil {
		return Result{}, err
	}
	select {
	case <-c.Kill:
		result := p.Kill()
		return result, ctx.Err()
	case <-p.Exited():
	}
	timedOut := p.failed && limited.Err() != nil
	result := p.finish(nil)
	result.TimedOut = timedOut
	return result, ctx.Err()
}

// pathHint corrects the two usual reasons for a program that is not on PATH.
func (c *Command) pathHint() string {
	program := c.Args[0]
	if _, err := os.Stat(filepath.Join(c.Dir, program)); err == nil {
		return ". For the file in this folder, write ./" + program
	}
	if strings.Contains(program, " ") {
		return ". Give the program and its arguments as separate words, or put sh -c in front"
	}
	return ""
}

func (c *Command) cannotStart(err error) error {
	program := c.Args[0]
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("the command %q was not found on PATH%s", program, c.pathHint())
	}
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("the command %q could not start: %w", program, err)
}
