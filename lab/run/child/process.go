package child

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

// A Process is a command that has been started. Exactly one call of Stop or Kill must follow, even if it has exited.
type Process struct {
	command   Command
	cmd       *exec.Cmd
	started   time.Time
	terminate context.CancelFunc // sends SIGTERM, and SIGKILL once the grace is over
	killGroup func()
	stopped   atomic.Bool

	pipe   *os.File
	output tail
	copied chan struct{} // closed when nothing can write to the pipe any more

	exited chan struct{}
	// These are set once exited is closed.
	failed bool
	ended  time.Time
}

// Start runs the command in the background. When ctx ends, it is told to stop. Its Timeout and Kill are not used.
func Start(ctx context.Context, c Command) (*Process, error) {
	// Given a pipe of its own making, exec would wait for every process that inherited it.
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close() // the command has its own copy

	p := &Process{command: c, pipe: r, copied: make(chan struct{}), exited: make(chan struct{})}
	ctx, p.terminate = context.WithCancel(ctx)
	p.cmd = exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	p.cmd.Dir = c.Dir
	p.cmd.Env = append(p.cmd.Environ(), c.Env...)
	p.cmd.Stdout = cmp.Or(c.Stdout, io.Writer(w))
	p.cmd.Stderr = w
	p.cmd.WaitDelay = cmp.Or(c.Grace, grace)

	p.started = time.Now()
	if p.killGroup, err = start(p.cmd); err != nil {
		p.terminate()
		_ = r.Close()
		return nil, c.cannotStart(err)
	}
	go func() {
		defer close(p.copied)
		_, _ = io.Copy(&p.output, r) // it ends when either side is closed
	}()
	go func() {
		defer close(p.exited)
		p.failed = p.cmd.Wait() != nil
		p.ended = time.Now()
	}()
	return p, nil
}

// Exited is closed once the command's own process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// WasStopped reports whether Stop or Kill has been called.
func (p *Process) WasStopped() bool { return p.stopped.Load() }

// Peek returns the output so far. If the process has exited, the result is complete.
func (p *Process) Peek() (result Result, hasExited bool) {
	select {
	case <-p.exited:
		select {
		case <-p.copied:
		case <-time.After(drain):
		}
		result = Result{ExitCode: exitCode(p.cmd.ProcessState), Duration: p.ended.Sub(p.started), Ended: p.ended}
		hasExited = true
	default:
	}
	result.Output, result.Omitted = p.output.text()
	return result, hasExited
}

// A Stopping says what it took to stop a command.
type Stopping struct {
	// Forced says that it was still running at the end of its grace.
	Forced bool
	// Left counts the processes that it started and did not end. Only Linux shows them.
	Left int
}

// Stop tells the command's process group to stop, and then kills all that is left of the command.
func (p *Process) Stop() Stopping {
	p.stopped.Store(true)
	asked := time.Now()
	p.terminate()
	<-p.exited
	stopping := Stopping{Forced: p.ended.Sub(asked) >= p.cmd.WaitDelay}
	if p.ended.After(asked) && !stopping.Forced {
		// The others in its group got the signal too, and one of them is the real program if a shell or npm is in front.
		reap(p.cmd.Process.Pid, nil, asked.Add(p.cmd.WaitDelay))
	}
	left := killOrphans(p.command.UniqueEnv)
	p.finish(left)
	if !stopping.Forced {
		stopping.Left = len(left)
	}
	return stopping
}

// Kill ends the command and all that it has started, with no chance to clean up.
func (p *Process) Kill() Result {
	p.stopped.Store(true)
	var strays []int
	select {
	case <-p.exited:
		strays = killOrphans(p.command.UniqueEnv)
	default:
		strays = killDescendants(p.cmd.Process.Pid, p.command.UniqueEnv)
	}
	result := p.finish(strays)
	result.Killed = true
	return result
}

// finish kills the command's group, and waits for that and for the strays, which have been killed.
func (p *Process) finish(strays []int) Result {
	defer p.terminate()
	defer p.pipe.Close()
	p.killGroup()
	<-p.exited
	reap(p.cmd.Process.Pid, strays, time.Now().Add(grace)) // one of another user's cannot be killed
	result, _ := p.Peek()
	return result
}
