package run

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/wire"
)

// A Trigger blocks until it is time to kill the command. It reports false if ctx ends first.
type Trigger func(ctx context.Context) bool

// Execute runs the command once, and kills it if the trigger says so. The trigger may be nil. Execute leaves the
// journal empty and no fault armed.
func (w *Workspace) Execute(ctx context.Context, killWhen Trigger) (Execution, error) {
	if w.runner.options.Service.IsWorker() && w.Service.process == nil {
		if err := w.Service.start(ctx); err != nil {
			return Execution{}, err
		}
	}
	w.runner.executions.Add(1)
	command := w.command("command", w.runner.options.Command)
	if w.proxy != nil {
		command.Env = append(command.Env, w.proxy.commandEnv...)
	}
	return w.execute(ctx, command, killWhen)
}

// ExecuteClean is Execute for a clean run, whose credentials are then kept out of the whole report.
func (w *Workspace) ExecuteClean(ctx context.Context) (Execution, error) {
	done, err := w.Execute(ctx, w.UntilOverflow)
	w.runner.report.secrets.Note(w.credentials()...)
	return done, err
}

// Conformance returns how an execution kept to the spec, and which paths it asked for that do not exist.
func (w *Workspace) Conformance(x *Execution) (*contract.Report, []UnknownRoute) {
	hide := w.runner.report.Hide
	report := contract.Of(x.tally, w.runner.target.Specified())
	for i := range report.Violations {
		report.Violations[i].Message = hide(report.Violations[i].Message)
	}
	unknown := w.UnknownRoutes()
	for i := range unknown {
		unknown[i].Request = hide(unknown[i].Request)
	}
	return &report, unknown
}

func (w *Workspace) execute(ctx context.Context, command child.Command, killWhen Trigger) (Execution, error) {
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	command.Kill = firstOf(watching, killWhen, w.untilServerFails, w.Service.untilDead())
	exit, err := child.Run(ctx, command)
	if err != nil {
		return Execution{}, err
	}
	if w.Settle != nil {
		w.Settle()
	}
	if err := ctx.Err(); err != nil { // which has cut the wait short
		return Execution{}, err
	}
	record, tally, err := drain(ctx, w.Wire())
	if err != nil {
		return Execution{}, err
	}
	done := Execution{Exit: exit, Entries: record.Entries, Missed: record.Missed, Service: w.Service.state(), tally: tally}
	w.runner.report.mask(&done, w.credentials())
	return done, upstreamFailure(&done)
}

// firstOf returns a channel that is closed once any of the triggers fires.
func firstOf(ctx context.Context, triggers ...Trigger) <-chan struct{} {
	fired := make(chan struct{})
	fire := sync.OnceFunc(func() { close(fired) })
	for _, trigger := range triggers {
		go func() {
			if trigger != nil && trigger(ctx) {
				fire()
			}
		}()
	}
	return fired
}

// drain lets the work that the command left behind commit, and takes the journal once all has.
func drain(ctx context.Context, w *wire.Wire) (journal.Snapshot, journal.Tally, error) {
	underWay := func(e journal.Entry) bool { return e.Working || e.Ended.IsZero() }
	for {
		record := w.Journal.Snapshot()
		if !slices.ContainsFunc(record.Entries, underWay) {
			tally := w.Journal.Tally()
			w.Journal.Clear()
			return record, tally, w.Faults.Reset(ctx)
		}
		if err := w.Faults.ReleaseAll(ctx); err != nil {
			return record, journal.Tally{}, err
		}
		select {
		case <-w.Journal.Changed(record.Revision):
		case <-ctx.Done():
			return record, journal.Tally{}, ctx.Err()
		}
	}
}

// UntilOverflow is a [Trigger] that fires once the journal has lost a write, after which nothing can be judged.
func (w *Workspace) UntilOverflow(ctx context.Context) bool {
	ticks := time.Tick(100 * time.Millisecond)
	for !w.Wire().Journal.Overflowed() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// untilServerFails fires once an upstream has failed, after which nothing can be judged.
func (w *Workspace) untilServerFails(ctx context.Context) bool {
	select {
	case <-w.Failed():
		return true
	case <-ctx.Done():
		return false
	}
}
