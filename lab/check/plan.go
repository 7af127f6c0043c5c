package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// Plan lists the runs that follow the clean ones, on a target that offers the given faults. They are in the
// order of the baseline's operations, and a run comes after those that it is judged against.
func (b *Baseline) Plan(o *Options, offered []fault.Row) ([]*Trial, error) {
	for _, name := range o.Operations {
		if name != run.EveryOperation && b.usage(name) == nil {
			return nil, fmt.Errorf("--operation: the clean run made no write named %q, only %s", name, names(b.usages))
		}
	}
	p := &planner{Baseline: b, options: o, offered: offered, planned: map[cell]*Trial{}, covered: map[coveredClass]bool{}}
	for _, u := range b.usages {
		p.planOperation(u)
	}
	p.sort() // a run may have brought an earlier one along
	for _, s := range Scenarios() {
		if s.whole {
			p.planWhole(s)
		}
	}
	if err := p.checkComplete(); err != nil {
		return nil, err
	}
	p.shortenWaits()
	part, err := parseShard(o.Shard)
	return part.of(p.runs), err
}

type planner struct {
	*Baseline
	options *Options
	offered []fault.Row
	runs    []*Trial
	planned map[cell]*Trial
	covered map[coveredClass]bool
}

// A cell names a run.
type cell struct {
	operation  string
	occurrence int
	scenario   string
}

// A coveredClass is a retry class that has a run: of one scenario, or of any if that is empty.
type coveredClass struct {
	api      string
	class    journal.Class
	scenario string
}

func (p *planner) planOperation(u *usage) {
	o := p.options
	class := coveredClass{api: u.API, class: u.Class}
	named := slices.Contains(o.Operations, u.ID)
	if o.Skips(u.ID) || !named && (len(o.Operations) > 0 || o.Quick && p.covered[class]) {
		return
	}
	for _, s := range Scenarios() {
		if s.whole || !p.covers(&s, u) {
			continue
		}
		var trials []*Trial
		for _, r := range p.choose(&s, u) {
			trials = append(trials, p.add(s, u, r))
			p.covered[class] = true
			p.covered[coveredClass{u.API, u.Class, s.Name}] = true
		}
		if !o.Thorough {
			limitFailures(trials)
		}
	}
}

// mostFailures is how many requests of one call site the command may fail on, before its later ones are left out.
// Each such run has an execution of its own, and would only say the same again.
const mostFailures = 10

// limitFailures makes the runs of one scenario and operation depend on the first few of their call site. The last is made in any case.
func limitFailures(trials []*Trial) {
	firstFew := map[string][]*Trial{}
	for _, trial := range trials[:max(0, len(trials)-1)] {
		site := trial.request.site
		if len(firstFew[site]) < mostFailures {
			firstFew[site] = append(firstFew[site], trial)
		} else {
			trial.unlessFailed = firstFew[site]
		}
	}
}

// covers reports whether the options ask for the scenario on the operation.
func (p *planner) covers(s *Scenario, u *usage) bool {
	o := p.options
	named := slices.Contains(o.Faults, s.Name)
	operationNamed := slices.Contains(o.Operations, u.ID)
	if o.Skips(s.Name) || len(o.Faults) > 0 && !named || s.kills() && !p.survivesKill(o) {
		return false
	}
	cover := s.reads
	if u.Writes() {
		cover = s.writes
	}
	if cover == eachOfFew {
		cover = onePerClass
		if !p.hasManyWrites() {
			cover = each
		}
	}
	switch cover {
	case each:
		return true
	case onePerClass:
		return o.Thorough || named || operationNamed || !p.covered[coveredClass{u.API, u.Class, s.Name}]
	case ifThorough:
		return o.Thorough || named && (u.Writes() || operationNamed)
	case ifNamed:
		return named
	}
	return false
}

// survivesKill reports whether it is fair to kill the command, and run it again.
func (b *Baseline) survivesKill(o *Options) bool { return b.Resumable && !o.Service.Given() }

// fitting returns the operation's requests that the scenario can hit.
func (p *planner) fitting(s *Scenario, u *usage) []*request {
	row := s.row(p.offered)
	if row == nil || !row.AppliesTo(u.Operation) {
		return nil
	}
	anyway := s.fair == nil || slices.Contains(p.options.Faults, s.Name)
	return slices.DeleteFunc(slices.Clone(u.requests), func(r *request) bool { return !s.fits(r) || !anyway && !s.fair(r) })
}

// choose returns the operation's requests that the scenario is to hit.
func (p *planner) choose(s *Scenario, u *usage) []*request {
	fitting := p.fitting(s, u)
	o := p.options
	switch {
	case o.Occurrence > 0:
		return slices.DeleteFunc(fitting, func(r *request) bool { return r.occurrence != o.Occurrence })
	case o.Thorough, s.later:
		return fitting
	}
	return firstOfEachSite(fitting)
}

// add plans a run, unless it is there, and the runs that it is judged against.
func (p *planner) add(s Scenario, u *usage, r *request) *Trial {
	cell := cell{u.ID, r.occurrence, s.Name}
	if p.planned[cell] != nil {
		return p.planned[cell]
	}
	trial := NewTrial(s, u.ID, r.occurrence, len(u.requests))
	trial.onRead = !u.Writes()
	trial.usage = u
	trial.request = r
	p.planned[cell] = trial
	switch {
	case s.like != "" && !p.options.Skips(s.like):
		trial.against = []*Trial{p.add(scenarioNamed(s.like), u, r)}
	case trial.onRead && s.reads == each && s.writes == each: // a client that retries every write should retry a read
		for _, write := range p.usages {
			if write.Writes() && !p.options.Skips(write.ID) {
				for _, r := range firstOfEachSite(p.fitting(&s, write)) {
					trial.against = append(trial.against, p.add(s, write, r))
				}
			}
		}
	}
	p.runs = append(p.runs, trial)
	return trial
}

// planWhole plans the one run of a scenario that affects all requests, if it fits any.
func (p *planner) planWhole(s Scenario) {
	o := p.options
	named := slices.Contains(o.Faults, s.Name)
	narrowed := len(o.Faults) > 0 || o.Occurrence > 1 || len(o.Operations) > 0 && !slices.Contains(o.Operations, run.EveryOperation)
	if o.Skips(s.Name) || narrowed && !named {
		return
	}
	trial := NewTrial(s, run.EveryOperation, 1, 1)
	fits := 0
	row := s.row(p.offered)
	for _, u := range p.usages {
		if row != nil && row.AppliesTo(u.Operation) && !o.Skips(u.ID) {
			spec := s.faults[0]
			spec.Operation = u.ID
			trial.everywhere = append(trial.everywhere, spec)
			fits += len(p.fitting(&s, u))
		}
	}
	trial.Delay = s.wait * time.Duration(fits)
	if fits > 0 {
		p.runs = append(p.runs, trial)
	}
}

func (p *planner) sort() {
	operations := map[string]int{}
	for i, u := range p.usages {
		operations[u.ID] = i
	}
	scenarios := scenarioNames()
	slices.SortStableFunc(p.runs, func(a, b *Trial) int {
		return cmp.Or(
			operations[a.Operation]-operations[b.Operation],
			slices.Index(scenarios, a.Scenario.Name)-slices.Index(scenarios, b.Scenario.Name),
			a.Occurrence-b.Occurrence)
	})
}

// checkComplete refuses a plan that leaves out something that was asked for by name, since a pass would seem to cover it.
func (p *planner) checkComplete() error {
	o := p.options
	where := ""
	if o.Occurrence > 0 {
		where = fmt.Sprintf(", with --occurrence %d", o.Occurrence)
	}
	for _, name := range o.Faults {
		s := scenarioNamed(name)
		switch {
		case slices.ContainsFunc(p.runs, func(r *Trial) bool { return r.Scenario.Name == name }):
		case s.kills() && o.Service.Given():
			return fmt.Errorf("--fault: %s kills the command, which does not make the requests of a service; `onceplane probe` kills the service", name)
		case s.kills() && !p.Resumable:
			return fmt.Errorf("--fault: %s needs a resumable command, and a second run of this one fails or does its work again", name)
		case s.writes == never:
			return fmt.Errorf("--fault: %s fits none of the reads to check%s", name, where)
		default:
			return fmt.Errorf("--fault: %s fits none of the writes to check%s", name, where)
		}
	}
	for _, name := range o.Operations {
		if !slices.ContainsFunc(p.runs, func(r *Trial) bool { return r.Operation == name }) {
			return fmt.Errorf("--operation: %s fits none of the scenarios to run%s", name, where)
		}
	}
	if !slices.ContainsFunc(p.usages, func(u *usage) bool { return u.Writes() }) {
		return errors.New("the two clean runs made no write in common; " + keepStateInRunDir)
	}
	if len(p.runs) == 0 {
		return fmt.Errorf("the flags leave no run to make%s", where)
	}
	return nil
}

func names(usages []*usage) string {
	var all []string
	for _, u := range usages {
		all = append(all, u.ID)
	}
	return strings.Join(all, ", ")
}
