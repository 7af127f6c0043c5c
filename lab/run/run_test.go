package run_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/userapi"
	"github.com/onceplane/onceplane/lab/verdict"
)

func profileOf(options run.Options) *run.Profile {
	options.Jobs = max(1, options.Jobs)
	return &run.Profile{
		Options:      &options,
		Flags:        &options,
		Scenarios:    []run.Scenario{{Name: "drop_after"}},
		ScenarioFlag: "--fault",
		ScenarioNoun: "scenario",
		Acceptable:   []string{"unsafe", "unsafe-retry"},
		BlocksPass:   func(r *run.Run) bool { return r.Outcome == run.Inconclusive },
	}
}

func duplicateOn(operation string) *run.Run {
	return &run.Run{
		Operation: operation,
		Scenario:  run.Scenario{Name: "drop_after"},
		Outcome:   run.Unsafe,
		Problems:  []run.Problem{{Outcome: run.Unsafe, Rule: "unsafe-retry"}},
	}
}

func TestWrongOptionsAreRefusedWithTheirCause(t *testing.T) {
	upstream := userapi.Description{Upstream: "http://shop.test"}
	service := func(url string) run.ServiceOptions { return run.ServiceOptions{Run: "./shop", URL: url} }
	for cause, options := range map[string]run.Options{
		"--jobs must be from 1 to 256":  {Jobs: 257},
		"--observe needs --jobs 1":      {Jobs: 2, Observe: "true", API: upstream},
		"--env must be NAME=VALUE":      {Env: []string{"URL"}},
		"{api} needs --upstream":        {Env: []string{"URL={api}"}},
		"{token} is the emulator's":     {Env: []string{"TOKEN={token}"}, API: upstream},
		"{port} needs a service":        {Env: []string{"PORT={port}"}},
		"must be on loopback":           {Service: service("http://shop.test:{port}")},
		"has a fixed port, which needs": {Jobs: 2, Service: service("http://127.0.0.1:8080")},
	} {
		assert.ErrorContains(t, profileOf(options).Validate(nil), cause)
	}
	assert.ErrorContains(t, profileOf(run.Options{}).Validate([]string{"drop_aftre"}), "drop_after")
	assert.NoError(t, profileOf(run.Options{Jobs: 2, Service: service("http://127.0.0.1:{port}")}).Validate([]string{"drop_after"}))
}

func TestAnEntryAcceptsOnlyWhatItNames(t *testing.T) {
	for entry, want := range map[run.Acceptance]run.Outcome{
		{Operation: "send", Finding: "unsafe-retry"}:                   run.Accepted,
		{Operation: "*", Finding: "unsafe"}:                            run.Accepted,
		{Operation: "send", Finding: "unsafe", Scenario: "drop_after"}: run.Accepted,
		{Operation: "send", Finding: "unsafe", Scenario: "truncate"}:   run.Unsafe,
		{Operation: "charge", Finding: "unsafe-retry"}:                 run.Unsafe,
		{Operation: "send", Finding: "key-changed"}:                    run.Unsafe,
	} {
		r := duplicateOn("send")

		(&run.Options{Accept: []run.Acceptance{entry}}).SetAsideAccepted(r)

		assert.Equal(t, want, r.Outcome, entry)
		assert.Equal(t, run.Unsafe, r.Found(), entry)
	}
}

func TestAFailingReportOffersOneEntryForEachFinding(t *testing.T) {
	report := run.NewReport(profileOf(run.Options{}))
	report.Runs = []*run.Run{duplicateOn("send"), duplicateOn("send"), duplicateOn("charge")}
	for _, r := range report.Runs {
		r.Fails = true
	}

	assert.Equal(t, []run.Acceptance{{Operation: "send", Finding: "unsafe-retry"}, {Operation: "charge", Finding: "unsafe-retry"}},
		report.EntriesToAccept())
}

func TestAFailureOutweighsADoubtAndADoubtAPass(t *testing.T) {
	report := run.NewReport(profileOf(run.Options{}))
	report.Runs = []*run.Run{{Outcome: "recovered"}}
	assert.Equal(t, verdict.Pass, report.Result())

	report.Runs = append(report.Runs, &run.Run{Outcome: run.Inconclusive})
	assert.Equal(t, verdict.Inconclusive, report.Result())

	report.Runs = append(report.Runs, &run.Run{Outcome: run.Unsafe, Fails: true})
	assert.Equal(t, verdict.Fail, report.Result())
}

func TestARepeatLinePicksTheRunAndKeepsWhatChangesIt(t *testing.T) {
	report := run.NewReport(profileOf(run.Options{
		Operations: []string{"charge"},
		Jobs:       4,
		Timeout:    time.Minute,
		Env:        []string{"API_TOKEN=correct-horse-battery"},
		Command:    []string{"sh", "my script.sh"},
	}))
	r := duplicateOn("POST /a,b")
	r.Occurrence = 2
	r.Among = 3

	arguments, variables := report.Repeat(r)

	assert.Equal(t, `--operation 'POST /a\,b' --fault drop_after --occurrence 2 --env API_TOKEN="$API_TOKEN" --timeout 1m0s -- sh 'my script.sh'`,
		strings.Join(arguments, " "))
	assert.Equal(t, []string{"API_TOKEN"}, variables)
}
