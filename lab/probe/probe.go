// Package probe is `onceplane probe`, which tests whether a server keeps the promises of its idempotency keys and
// ETags. It runs a command through the proxy to get valid requests. Then it runs it once more for each write and
// experiment, and repeats or alters that write itself.
//
// The runner, the report and the guards are those of package check. A false accusation is worse than a miss: what
// the responses leave open is settled by a further request, or else is inconclusive.
package probe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/proxy"
)

// Probe makes the experiments. The target must be a proxy's, and the options must have Probe. See [check.Conduct].
func Probe(ctx context.Context, options check.Options, target check.Target, progress check.Progress) (*check.Report, error) {
	other, err := parseHeaders(options.Probe.OtherUser)
	if err != nil {
		return nil, err
	}
	if options.Probe.Patience <= 0 {
		return nil, errors.New("--patience must be more than 0, such as 10s")
	}
	return check.Conduct(ctx, options, target, &prober{otherUser: other, subjects: map[*check.Run]*write{}}, progress)
}

var headerLine = regexp.MustCompile(`^\s*([\w!#$%&'*+.^|~-]+)\s*:\s*(\S[^\x00-\x1f]*?)\s*$`)

// parseHeaders never quotes a line, which holds a credential.
func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		parts := headerLine.FindStringSubmatch(line)
		if parts == nil {
			return nil, errors.New("--other-user must be HEADER: VALUE, such as 'Authorization: Bearer TOKEN'")
		}
		header.Add(parts[1], parts[2])
	}
	return header, nil
}

// A prober is the [check.Method] of a probe.
type prober struct {
	options   *check.Options
	otherUser http.Header
	writes    []*write
	subjects  map[*check.Run]*write

	// turn lets an experiment have the upstream to itself, whatever else the commands of all jobs write.
	turn sync.RWMutex
	// keys has the run that first sent each key, and named each [thing] of the runs that are over.
	keys, named sync.Map
	// knowsOtherUser is set once the server has accepted a request of theirs.
	knowsOtherUser atomic.Bool
	// unlisted has the operations whose collection could not be read.
	unlisted sync.Map
}

// A thing is what a response named. Two operations may each count their ids from 1.
type thing struct{ operation, id string }

// An interceptable is the sandbox of a proxy.
type interceptable interface{ Intercept(func(*proxy.Write)) }

func (p *prober) Plan(ctx context.Context, runner *check.Runner, r *check.Report) (err error) {
	p.options = &r.Options
	if err := runner.Observe(ctx, &r.Clean, func(check.Sandbox) func() { return nil }); err != nil {
		return err
	}
	p.remember(&r.Clean)
	p.writes = writesOf(r.Clean.Entries)
	r.Runs, err = p.plan()
	return err
}

// remember notes the keys and ids of a run that is over.
func (p *prober) remember(run *check.Run) {
	for i := range run.Entries {
		e := &run.Entries[i]
		p.keys.LoadOrStore(e.Key, run)
		p.named.Store(thing{e.Operation.ID, e.Named}, true)
	}
}

func (p *prober) Make(ctx context.Context, runner *check.Runner, run *check.Run) error {
	t := newTrial(ctx, p, run)
	problem := t.obstacle()
	if problem == nil {
		err := runner.Observe(ctx, run, func(sandbox check.Sandbox) func() {
			sandbox.(interceptable).Intercept(t.intercept)
			return t.settle
		})
		if err != nil {
			return err
		}
		p.remember(run)
		problem = t.result()
	}
	p.judge(run, problem)
	return nil
}

// judge gives the run the problem's outcome. The problem of a run that held is a warning.
func (p *prober) judge(run *check.Run, problem *finding) {
	if run.Outcome = check.Held; problem == nil {
		return
	}
	if problem.Outcome == check.Held && p.options.Strict {
		problem.Outcome = check.Broken
	}
	problem.Message = p.options.Hide(problem.Message)
	run.Outcome, run.Problems = problem.Outcome, []check.Problem{problem.Problem}
	run.Fails = run.Outcome == check.Broken && !p.options.Ignores(run.Scenario.Name, run.Operation)
}

func (p *prober) Untested(r *check.Report) (all []string) {
	var bare, unlisted, last []string
	tagged := false
	for _, w := range p.writes {
		name := w.Operation.ID
		_, noList := p.unlisted.Load(name)
		switch tagged = tagged || w.tagged(); {
		case !w.keyed() && !w.tagged():
			bare = append(bare, name)
		case noList:
			unlisted = append(unlisted, name)
		}
		if w.keyed() && w.next == nil && p.hasPair() {
			last = append(last, name)
		}
	}
	say := func(names []string, format string) {
		if len(names) > 0 {
			all = append(all, fmt.Sprintf(format, strings.Join(distinct(names), ", ")))
		}
	}
	say(bare, "The writes with neither a key nor If-Match: %s. If a key has a name of its own, give it with --key.")
	say(unlisted, "Whether %s runs twice after a disconnect: a GET of the same path did not list what it made.")
	say(last, "The key of %s on another operation: no other write follows it.")
	if !tagged {
		all = append(all, "ETags: the command made no write with a tag in If-Match.")
	}
	if o := &r.Options; len(o.Operations)+len(o.Faults)+len(o.Skip) > 0 || o.Quick || o.Occurrence > 0 {
		all = append(all, "The operations and experiments that the flags leave out.")
	}
	return all
}
