package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file has what is different when the runs judge the server, as those of `onceplane probe` do.

// DefaultPatience is that of --patience.
const DefaultPatience = 10 * time.Second

// Probing is the options that only a probe has.
type Probing struct {
	// Experiments take the place of the scenarios.
	Experiments []Scenario
	OtherUser   []string // HEADER: VALUE
	Patience    time.Duration
}

// Name is that of the subcommand.
func (o *Options) Name() string {
	if o.Probe != nil {
		return "probe"
	}
	return "check"
}

// Scenarios returns all that the subcommand has, in the order in which they run.
func (o *Options) Scenarios() []Scenario {
	if o.Probe != nil {
		return o.Probe.Experiments
	}
	return Scenarios()
}

// Ignores reports whether --ignore excuses the rule on the operation.
func (o *Options) Ignores(rule, operation string) bool {
	return verdict.Ignores(o.ignores, rule, operation)
}

// Hide masks the credentials in a text that quotes the server.
func (o *Options) Hide(text string) string {
	return masker(shortestGiven, slices.Concat(o.secrets(), o.sent)).Replace(text)
}

// hideOtherUser masks the headers of --other-user, whose values may be too short to look for in other places.
func (p *Probing) hideOtherUser(entries []journal.Entry) {
	for _, line := range p.OtherUser {
		name, _, _ := strings.Cut(line, ":")
		for i := range entries {
			for j, header := range entries[i].Request.Headers {
				if strings.EqualFold(header.Name, strings.TrimSpace(name)) {
					entries[i].Request.Headers[j].Value = "***"
				}
			}
		}
	}
}

// secrets returns the values of --other-user, and the parts of them that a server may repeat alone.
func (p *Probing) secrets() (all []string) {
	if p == nil {
		return nil
	}
	for _, header := range p.OtherUser {
		_, value, _ := strings.Cut(header, ":")
		value = strings.TrimSpace(value)
		all = append(all, value, value[strings.LastIndexAny(value, " \t")+1:])
		for cookie := range strings.SplitSeq(value, ";") {
			_, secret, _ := strings.Cut(cookie, "=")
			all = append(all, secret)
		}
	}
	return all
}

// A Preparation gets a run's sandbox once --setup has run. What it returns is called when the command has ended,
// and waits for all that is still going on in the sandbox.
type Preparation func(Sandbox) (settle func())

// Observe runs the command once, with no fault and no verdict on its retries. The run may be the report's clean one.
// That is judged, and it is an error if no other run can follow it.
func (r *Runner) Observe(ctx context.Context, run *Run, prepare Preparation) error {
	o, clean := r.options, run == &r.report.Clean
	timeout := cmp.Or(o.Timeout, cleanTimeout)
	if !clean {
		timeout = cmp.Or(o.Timeout, r.report.timeout(run)+3*o.Probe.Patience)
	}
	err := r.inFreshPlace(ctx, timeout, func(p *place) (err error) {
		if !clean {
			p.Wire().Journal.SetLimit(faultyJournal)
		}
		p.settle = prepare(p.Sandbox)
		run.Execution, err = p.execute(ctx, p.untilOverflow)
		o.Probe.hideOtherUser(run.Entries)
		if run.Findings = nil; clean {
			o.sent = slices.Concat(p.Variables().Secrets, o.Probe.secrets())
		}
		return err
	})
	if err != nil || !clean || judgeClean(run) {
		return err
	}
	obstacle := &run.Problems[len(run.Problems)-1]
	o.forUserAPI(obstacle, false)
	return errors.New(obstacle.Title)
}

// probeResult passes a probe in which nothing broke and something held.
func (r *Report) probeResult() verdict.Result {
	if r.Obstacle != "" || r.Count(Held) == 0 {
		return verdict.Inconclusive
	}
	return verdict.Pass
}
