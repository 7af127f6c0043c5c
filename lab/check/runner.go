package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run/child"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/lab/wire"
)

// faultyJournal is the size of a journal under a fault. It is larger than the clean run's, since a client that
// has to wait may poll a great deal.
const faultyJournal = 64 << 20

// A Runner executes the command against the target, and reports what happened without judging it.
type Runner struct {
	options *Options
	target  Target
	report  *Report
}

// observeClean runs the command with no fault. If asked, it then runs it again in the same place, to learn
// whether it is resumable.
func (r *Runner) observeClean(ctx context.Context, timeout time.Duration, rerun bool) (seen Observed, resumable bool, err error) {
	err = r.inFreshPlace(ctx, timeout, func(p *place) (err error) {
		seen.Execution, err = p.execute(ctx, p.untilOverflow)
		if r.options.sent = append(r.options.sent, p.Variables().Secrets...); err != nil {
			return err
		}
		seen.Contract = r.contractOf(&seen.Execution, p.Variables().Secrets)
		for _, unknown := range p.UnknownRoutes() {
			unknown.Request = masker(shortestGiven, append(r.options.secrets(), p.Variables().Secrets...)).Replace(unknown.Request)
			seen.UnknownRoutes = append(seen.UnknownRoutes, unknown)
		}
		if seen.Remains, err = p.Remains(); err != nil || !rerun || seen.Exit.ExitCode != 0 {
			return err
		}
		// A plain script may wait for ever among the resources of its first run.
		p.command.Timeout = cmp.Or(r.options.Timeout, 5*seen.Exit.Duration+10*time.Second)
		again, err := p.execute(ctx, p.untilOverflow)
		resumable = again.Exit.ExitCode == 0 && again.Missed == "" && count(again.Entries, didWork) == 0
		return err
	})
	return seen, resumable, err
}

// observe runs the command under the run's scenario. A resumable command that fails is run again, as its user would.
func (r *Runner) observe(ctx context.Context, run *Run, resumable bool, timeout time.Duration) (seen Observed, err error) {
	err = r.inFreshPlace(ctx, timeout, func(p *place) (err error) {
		p.Wire().Journal.SetLimit(faultyJournal)
		var killWhen condition
		for _, spec := range run.faults {
			armed, err := p.Arm(spec)
			if err != nil {
				return err
			}
			if spec.Kind == fault.Crash {
				killWhen = func(ctx context.Context) bool { _, err := p.Wire().Faults.Await(ctx, armed.ID, 1); return err == nil }
			}
		}
		if seen.Execution, err = p.execute(ctx, killWhen); err != nil {
			return err
		}
		if seen.Remains, err = p.Remains(); err != nil || !resumable || seen.Exit.ExitCode == 0 || seen.Exit.TimedOut {
			return err
		}
		again, err := p.execute(ctx, nil)
		if err != nil {
			return err
		}
		seen.addRerun(again)
		seen.Remains, err = p.Remains()
		return err
	})
	return seen, err
}

// control tells a delete's retry from a clean-up that happens to delete the same resource. It repeats the run with
// a fault that looks the same to the client, but does no work, so that a retry gets no 404.
func (r *Runner) control(ctx context.Context, run *Run, timeout time.Duration) error {
	deleted, refused := ownDeleteRefused(run.leadingToExit())
	if refused == nil || run.Exit.ExitCode == 0 || run.Scenario.kills() {
		return nil
	}
	spec := fault.Spec{Operation: run.Operation, Kind: fault.DropBefore, Skip: run.faults[0].Skip}
	if deleted.SentStatus >= http.StatusInternalServerError {
		spec.Kind, spec.Status = fault.Reject, deleted.SentStatus
	}
	seen, err := r.observe(ctx, &Run{faults: []fault.Spec{spec}}, false, timeout)
	run.neverRetries = seen.Exit.ExitCode != 0
	return err
}

// A place is the sandbox and the directory of one run.
type place struct {
	Sandbox
	options *Options
	command child.Command
	// settle, if set, waits for what the command has set off and the journal does not show as under way.
	settle func()
}

// inFreshPlace makes a place, runs --setup in it, and removes it once use has returned.
func (r *Runner) inFreshPlace(ctx context.Context, timeout time.Duration, use func(*place) error) (err error) {
	sandbox, err := r.target.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close(context.WithoutCancel(ctx))) }()
	dir, err := os.MkdirTemp("", "onceplane-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	p := &place{Sandbox: sandbox, options: r.options}
	p.command = child.Command{Args: r.options.Command, Mark: "ONCEPLANE_RUN_DIR=" + dir, Timeout: timeout}
	p.command.Env = append([]string{p.command.Mark}, sandbox.Variables().environment(r.options.Env)...)
	if r.options.Setup != "" {
		if err := p.setUp(ctx); err != nil {
			return err
		}
	}
	return use(p)
}

func (v Variables) environment(given []string) (all []string) {
	for name, value := range v.Env {
		all = append(all, name+"="+value)
	}
	var pairs []string
	for name, value := range v.Placeholders {
		pairs = append(pairs, name, value)
	}
	for _, variable := range given {
		all = append(all, strings.NewReplacer(pairs...).Replace(variable))
	}
	return all
}

func (p *place) setUp(ctx context.Context) error {
	setup := *p
	setup.command.Args = child.Shell(p.options.Setup)
	setup.command.Env = slices.Concat(p.command.Env, p.Variables().SetupEnv)
	done, err := setup.execute(ctx, nil)
	switch exit := done.Exit; {
	case err != nil:
		return fmt.Errorf("--setup: %w", err)
	case exit.TimedOut:
		return fmt.Errorf("--setup had not ended after %s, and was stopped", Round(exit.Duration))
	case exit.ExitCode != 0:
		output := []rune(strings.Join(strings.Fields(exit.Output), " "))
		return fmt.Errorf("--setup exited %d, and its last output was %q", exit.ExitCode, string(output[max(0, len(output)-300):]))
	}
	return nil
}

// A condition blocks until it holds, or reports false once ctx has ended.
type condition func(ctx context.Context) bool

// execute runs the command once, and kills it if the condition comes to hold. It leaves the journal empty and no
// fault armed.
func (p *place) execute(ctx context.Context, killWhen condition) (Execution, error) {
	command, kill := p.command, make(chan struct{})
	watching, stop := context.WithCancel(ctx)
	defer stop()
	command.Kill = kill
	killOnce := sync.OnceFunc(func() { close(kill) })
	for _, holds := range []condition{killWhen, p.untilServerFails} {
		go func() {
			if holds != nil && holds(watching) {
				killOnce()
			}
		}()
	}
	exit, err := child.Run(ctx, command)
	if err != nil {
		return Execution{}, err
	}
	if p.settle != nil {
		p.settle()
	}
	record, tally, err := drain(ctx, p.Wire())
	if err != nil {
		return Execution{}, err
	}
	done := Execution{Exit: exit, Entries: record.Entries, Missed: record.Missed, tally: tally}
	done.Findings = verdict.Judge(record, nil, p.options.ignores).Findings
	done.mask(p.Variables().Secrets, p.options.secrets())
	return done, upstreamFailure(&done)
}

// drain lets the work that the command left behind commit, and takes the journal once all has.
func drain(ctx context.Context, w *wire.Wire) (journal.Snapshot, journal.Tally, error) {
	for {
		record := w.Journal.Snapshot()
		if !slices.ContainsFunc(record.Entries, func(e journal.Entry) bool { return e.Working || e.Ended.IsZero() }) {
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

// untilOverflow holds once the journal has lost a write, after which nothing can be judged.
func (p *place) untilOverflow(ctx context.Context) bool {
	for ticks := time.Tick(100 * time.Millisecond); !p.Wire().Journal.Overflowed(); {
		select {
		case <-ticks:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// untilServerFails holds once an upstream has failed, after which nothing can be judged.
func (p *place) untilServerFails(ctx context.Context) bool {
	server, ok := p.Sandbox.(fallible)
	if !ok {
		return false
	}
	select {
	case <-server.Failed():
		return true
	case <-ctx.Done():
		return false
	}
}

// didWork reports whether a request made a resource or did something that cannot be taken back.
func didWork(e *journal.Entry) bool { return e.Committed && len(e.Effects) > 0 || mayHaveWorked(e) }
