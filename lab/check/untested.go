package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/prose"
	"github.com/onceplane/onceplane/lab/fault"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// untested says what a pass would not cover, and how to cover it.
func (b *Baseline) untested(trials []*Trial, o *Options, offered []fault.Row) []string {
	all := []string{}
	say := func(names []string, format string) {
		if len(names) > 0 {
			all = append(all, fmt.Sprintf(format, prose.Series(names)))
		}
	}
	operations := func(match func(*usage) bool) (names []string) {
		for _, u := range b.usages {
			if match(u) {
				names = append(names, u.ID)
			}
		}
		return names
	}
	runs := func(u *usage, match func(*Trial) bool) int {
		return count(trials, func(trial **Trial) bool { return (*trial).Operation == u.ID && match(*trial) })
	}
	under := func(scenario string) func(*Trial) bool {
		return func(trial *Trial) bool { return trial.Scenario.Name == scenario }
	}

	if o.narrowed() {
		all = append(all, "The runs that --operation, --fault, --occurrence, --skip, --shard or --quick left out. Run the check without those flags.")
	}
	say(b.varying, "Whether there are duplicates of %s: the two clean runs differed in how often that took effect, so its count is "+
		"no evidence. Make the command do the same in every run.")
	unwatched := func(u *usage) bool {
		return u.Async && runs(u, under("fail_operation")) == 0 && slices.ContainsFunc(u.requests, startsOperation) &&
			!slices.ContainsFunc(u.requests, func(r *request) bool { return r.polled })
	}
	say(operations(func(u *usage) bool { return unwatched(u) && !u.UserAPI }),
		"An operation that fails later: the command never polls the operation of %s. Try --fault fail_operation.")
	say(operations(func(u *usage) bool { return unwatched(u) && u.UserAPI }),
		"An operation that fails later: the check cannot tell whether the command waits for the work of %s. If it should, try --fault fail_operation.")
	say(operations(func(u *usage) bool {
		return u.Paged && !slices.ContainsFunc(u.requests, listsSeveral) && !slices.ContainsFunc(u.requests, hasNextPage)
	}),
		"A list of more than one page: %s never had two items. Add some with --setup.")
	b.untestedOnUpstream(say)
	switch {
	case o.Service.Given():
		all = append(all, "A crash of the service, and a request that reaches it twice. `onceplane probe` tests those.")
	case b.Resumable:
		all = append(all, "A fault while the command resumes: every run starts from nothing. To test how it reads what exists, "+
			"make some of that with --setup.")
	default:
		all = append(all, "A crash, and running the command again after a failure: it is not resumable, as a second run fails or does its "+
			"work again. If it should be, keep its state in $ONCEPLANE_RUN_DIR.")
	}
	say(operations(func(u *usage) bool {
		return runs(u, func(trial *Trial) bool { return trial.leftOut }) > 0
	}), "The later requests of %s: the command recovered on none of the first ten. Try --thorough.")
	say(operations(func(u *usage) bool {
		return runs(u, func(trial *Trial) bool { return trial.Outcome == run.NotTested && !trial.leftOut }) > 0
	}),
		"Some requests of %s: a run never came to the one that its fault was meant for. Make the command do the same in every run.")
	throttledBriefly := func(trial *Trial) bool { return under("throttle")(trial) && trial.asksNoWait }
	say(operations(func(u *usage) bool { return runs(u, throttledBriefly) > 0 }),
		"Whether it waits as Retry-After asks, on %s: of so many writes, only some are asked to wait. Try --thorough.")
	hung := slices.DeleteFunc(slices.Clone(trials), func(trial *Trial) bool { return !under("hang")(trial) || trial.Outcome == "" })
	if len(hung) > 0 && !slices.ContainsFunc(hung, hungUp) {
		all = append(all, "A timeout: under hang the command waited the whole 5 s. Give it a shorter timeout for the check, if it has one at all.")
	}
	var paths, missing, optional []string
	for _, unknown := range b.clean.UnknownRoutes {
		paths = append(paths, unknown.String())
	}
	say(paths, "Requests for a path that does not exist: %s.")
	p := &planner{Baseline: b, options: o, offered: offered}
	for _, s := range Scenarios() {
		fits := func(u *usage) bool { return u.Writes() == (s.writes != never) && len(p.fitting(&s, u)) > 0 }
		switch {
		case s.row(offered) == nil:
			missing = append(missing, s.Name)
		case !o.narrowed() && !s.kills() && !slices.ContainsFunc(trials, under(s.Name)) && slices.ContainsFunc(b.usages, fits):
			optional = append(optional, s.Name)
		}
	}
	say(optional, "The scenarios that do not run by default: %s. Name them with --fault.")
	say(missing, "The scenarios that need control of the server itself: %s.")
	return all
}

// startsOperation is false for a call that could have started one, but did its work at once.
func startsOperation(r *request) bool { return r.Committed && handleOf(r.Entry) != "." }

// hasNextPage goes by the header that the mock sends. A command that asks for pages of one item never has two in one.
func hasNextPage(r *request) bool { return strings.Contains(r.Response.Get("Link"), `rel="next"`) }

func hungUp(trial *Trial) bool {
	return slices.ContainsFunc(trial.Entries, func(e journal.Entry) bool { return e.Fault != "" && e.Delivery == journal.HungUp })
}

// untestedOnUpstream says what a check had to guess of an upstream, or could not compare.
func (b *Baseline) untestedOnUpstream(say func(names []string, format string)) {
	var unmatched, readByName []string
	for _, op := range b.clean.Writes() {
		if op.Proxied && b.usage(op.ID) == nil {
			unmatched = append(unmatched, op.ID)
		}
	}
	for _, u := range b.usages {
		if u.ReadByName {
			readByName = append(readByName, u.ID)
		}
	}
	say(readByName, "What was taken for a read by its name: %s. If one changes anything, name it with --write.")
	say(unmatched, "The writes that only one clean run made: %s. Use the same names in every run, and empty the upstream with --setup.")
}
