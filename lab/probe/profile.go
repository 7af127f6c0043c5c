package probe

import "github.com/onceplane/onceplane/lab/run"

// The outcomes of a probe, beside [run.Inconclusive].
const (
	Broken run.Outcome = "broken"
	Held   run.Outcome = "held"
)

// Profile implements [run.Method]. A probe passes if nothing broke, something held, and no essential experiment is in doubt.
func (p *Probe) Profile() *run.Profile {
	profile := &run.Profile{
		Name:          "probe",
		Options:       &p.options.Options,
		Flags:         &p.options,
		SecretHeaders: p.options.OtherUser,
		Scenarios:     Experiments(),
		ScenarioFlag:  "--experiment",
		ScenarioNoun:  "experiment",
		EachRunHas:    "one experiment",
		Outcomes: []run.OutcomeRow{
			{Outcome: Broken, Sign: "B"},
			{Outcome: run.Inconclusive, Sign: "?"},
			{Outcome: run.Accepted, Sign: "a"},
			{Outcome: Held, Sign: "."},
		},
		Good:         Held,
		BlocksPass:   p.blocksPass,
		NeedsGoodRun: true,
		JSON:         func(report *run.Report) any { return p.jsonReport(report) },
	}
	profile.Ignorable = profile.ScenarioNames()
	profile.Acceptable = append(profile.ScenarioNames(), string(Broken))
	profile.Narrowed = p.options.narrowed()
	profile.InterceptsService = p.hasService()
	return profile
}
