package check

import (
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// The outcomes of a check, beside [run.Inconclusive] and [run.NotTested].
const (
	Unsafe                    = run.Unsafe
	LostWrite     run.Outcome = "lost-write"
	BrokeOnReplay run.Outcome = "broke-on-replay"
	Brittle       run.Outcome = "brittle"
	Unproven      run.Outcome = "unproven"
	GaveUp        run.Outcome = "gave-up"
	Recovered     run.Outcome = "recovered"
)

// Profile implements [run.Method].
func (c *Check) Profile() *run.Profile {
	profile := &run.Profile{
		Name:         "check",
		Options:      &c.options.Options,
		Flags:        &c.options,
		ScenarioFlag: "--fault",
		ScenarioNoun: "scenario",
		EachRunHas:   "one thing going wrong",
		Ignorable:    []string{string(Brittle)},
		Acceptable: append(verdict.Rules(),
			string(Unsafe), string(LostWrite), string(BrokeOnReplay), string(Brittle), string(Unproven), string(GaveUp)),
		Narrowed: c.options.narrowed(),
		Outcomes: []run.OutcomeRow{
			{Outcome: Unsafe, Sign: "U", HidesOutput: true},
			{Outcome: LostWrite, Sign: "L"},
			{Outcome: BrokeOnReplay, Sign: "R"},
			{Outcome: Brittle, Sign: "B"},
			{Outcome: run.Inconclusive, Sign: "?"},
			{Outcome: Unproven, Sign: "u", HidesOutput: true},
			{Outcome: run.Accepted, Sign: "a"},
			{Outcome: GaveUp, Sign: "g"},
			{Outcome: Recovered, Sign: "."},
			{Outcome: run.NotTested, Sign: "~"},
		},
		Good:       Recovered,
		BlocksPass: func(r *run.Run) bool { return r.Outcome == run.Inconclusive || r.Outcome == Unproven },
		JSON:       func(report *run.Report) any { return newJSONReport(report) },
	}
	for _, s := range Scenarios() {
		profile.Scenarios = append(profile.Scenarios, s.described())
	}
	return profile
}
