package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/evidence"
	"github.com/onceplane/onceplane/lab/evidence/observer"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run/child"
)

// This file runs the command of --observe.

const (
	// observerTimeout limits the observer when --timeout does not.
	observerTimeout = 20 * time.Second
	// mostKeptOutput bounds all that the observer prints around the writes of one run.
	mostKeptOutput = 256 << 20
	// The work behind a 202 is given lateWait to show, unless --settle says otherwise. The observer runs every latePause.
	lateWait  = time.Second
	latePause = 100 * time.Millisecond
)

// ObserverError names the flag in an error about the observer. It returns nil for nil.
func ObserverError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--observe: %w", err)
}

// A Watch is the observer's part in one run. Its methods may be called on nil, which stands for no observer.
type Watch struct {
	workspace *Workspace

	mu          sync.Mutex // lets one write pass at a time, and guards the rest
	observation evidence.Observation
	kept        int
	err         error // of a step
}

// Watch runs the observer for the start of the run. It returns nil if there is none. Call it before any fault is armed.
func (w *Workspace) Watch(ctx context.Context) (_ *Watch, err error) {
	if w.runner.options.Observe == "" {
		return nil, nil
	}
	watch := &Watch{workspace: w}
	if watch.observation.Start, err = w.Observe(ctx); err != nil {
		return nil, err
	}
	return watch, w.forgetRequests(ctx)
}

// EachWrite makes writes pass one at a time, and runs the observer just before and just after each. So what the
// command changes by other ways is not taken for the work of a write.
func (watch *Watch) EachWrite(ctx context.Context) {
	if watch == nil {
		return
	}
	watch.workspace.commandWire().SetAroundWrite(func(seq int64, do func() (status int)) {
		watch.mu.Lock()
		defer watch.mu.Unlock()
		step := evidence.Step{Seq: seq}
		step.Start = watch.keep(ctx)
		status := do()
		step.End = watch.keep(ctx)
		if status == http.StatusAccepted {
			step.End = watch.awaitWork(ctx, step.Span)
		}
		watch.observation.Steps = append(watch.observation.Steps, step)
	})
}

// awaitWork returns the output once it has stayed the same for a moment. The client is waiting and may time out, so
// it waits for a change only if the server is known to work late.
func (watch *Watch) awaitWork(ctx context.Context, step observer.Span) observer.Output {
	runner := watch.workspace.runner
	output := step.End
	for until := time.Now().Add(runner.lateWait()); time.Now().Before(until) && sleep(ctx, latePause); {
		before := output
		output = watch.look(ctx)
		isAwaited := runner.worksLate && output == step.Start
		if watch.err != nil || output == before && !isAwaited {
			break
		}
	}
	return output
}

// lastOutput gives the work behind the run's last 202 its time.
func (watch *Watch) lastOutput(ctx context.Context, entries []journal.Entry) observer.Output {
	runner := watch.workspace.runner
	accepted, wasPolled := lastAccepted(entries)
	atOnce := watch.keep(ctx)
	if accepted.IsZero() || runner.knowsServer && !runner.worksLate {
		return atOnce
	}
	sleep(ctx, time.Until(accepted.Add(runner.lateWait())))
	output := watch.look(ctx)
	if !runner.knowsServer && (wasPolled || output != atOnce) {
		runner.worksLate = true
	}
	return output
}

// lastAccepted returns when the last 202 came, and whether the client read the same thing twice after any.
func lastAccepted(entries []journal.Entry) (at time.Time, wasPolled bool) {
	read := map[string]bool{}
	for _, e := range entries {
		switch {
		case e.Operation.Writes() && e.Status == http.StatusAccepted:
			at = e.Ended.Real
		case !e.Operation.Writes() && !at.IsZero():
			wasPolled = wasPolled || read[e.Path]
			read[e.Path] = true
		}
	}
	return at, wasPolled
}

func (r *Runner) lateWait() time.Duration { return cmp.Or(r.options.Settle, lateWait) }

// look runs the observer, unless it has failed. Its error waits for [Watch.End].
func (watch *Watch) look(ctx context.Context) (output observer.Output) {
	if watch.err == nil {
		output, watch.err = watch.workspace.Observe(ctx)
	}
	return output
}

// keep is [Watch.look] for an output that stays in memory.
func (watch *Watch) keep(ctx context.Context) observer.Output {
	output := watch.look(ctx)
	watch.kept += output.Size()
	if watch.kept > mostKeptOutput {
		watch.err = ObserverError(errors.New("it printed more than 256 MiB around the writes of one run; make it print counts"))
	}
	return output
}

// End runs the observer for the end of the run, which had these requests. It returns nil if there is no observer.
func (watch *Watch) End(ctx context.Context, entries []journal.Entry) (*evidence.Observation, error) {
	if watch == nil {
		return nil, nil
	}
	watch.workspace.commandWire().SetAroundWrite(nil)
	watch.mu.Lock()
	defer watch.mu.Unlock()
	watch.observation.End = watch.lastOutput(ctx, entries)
	return &watch.observation, cmp.Or(watch.err, watch.workspace.forgetRequests(ctx))
}

// forgetRequests keeps those of the observer, and of a service's start, out of what the command is judged by.
func (w *Workspace) forgetRequests(ctx context.Context) error {
	_, _, err := drain(ctx, w.Wire())
	return err
}

// Observe runs the observer once. There must be one.
func (w *Workspace) Observe(ctx context.Context) (observer.Output, error) {
	options := w.runner.options
	printed := &limitedOutput{exceeded: make(chan struct{})}
	command := w.Script(options.Observe)
	command.Timeout = cmp.Or(options.Timeout, observerTimeout)
	command.Stdout = printed
	command.Kill = printed.exceeded

	exit, err := child.Run(ctx, command)
	switch {
	case err != nil:
		return observer.Output{}, ObserverError(err)
	case printed.size > observer.MaxOutput:
		return observer.Output{}, ObserverError(errors.New("it printed more than its limit of 16 MiB; make it print counts"))
	case exit.TimedOut:
		return observer.Output{}, fmt.Errorf("--observe had not ended after %s, and was stopped", Round(command.Timeout))
	case exit.ExitCode != 0:
		return observer.Output{}, exitError("--observe", exit.ExitCode, w.runner.report.Hide(exit.Output))
	}
	// A name such as wc prints has to be the same in every run.
	text := bytes.ReplaceAll(printed.kept.Bytes(), []byte(w.dir), []byte("ONCEPLANE_RUN_DIR"))
	output, err := observer.Read(text)
	return output, ObserverError(err)
}

// A limitedOutput keeps up to [observer.MaxOutput] bytes.
type limitedOutput struct {
	kept     bytes.Buffer
	size     int
	exceeded chan struct{}
}

func (o *limitedOutput) Write(p []byte) (int, error) {
	wasWithin := o.size <= observer.MaxOutput
	o.size += len(p)
	switch {
	case o.size <= observer.MaxOutput:
		o.kept.Write(p)
	case wasWithin:
		close(o.exceeded)
	}
	return len(p), nil
}
