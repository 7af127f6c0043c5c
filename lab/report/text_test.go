package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report"
	"github.com/onceplane/onceplane/lab/run"
)

const unsafe run.Outcome = "unsafe"

// scenarios are so many that only a grid of signs has room for them.
func scenarios() (all []run.Scenario) {
	for i := range 17 {
		all = append(all, run.Scenario{Name: fmt.Sprint("scenario_", i)})
	}
	return all
}

// large is a report in which 30 operations fail every scenario for one reason, after 40 attempts each.
func large() *run.Report {
	options := &run.Options{Command: []string{"./client"}}
	whole := run.NewReport(&run.Profile{
		Name:         "check",
		Options:      options,
		Flags:        options,
		Scenarios:    scenarios(),
		ScenarioFlag: "--fault",
		Outcomes:     []run.OutcomeRow{{Outcome: unsafe, Sign: "U"}},
		Good:         "recovered",
	})
	for i := range 30 {
		op := &journal.Operation{ID: fmt.Sprintf("createSecurityGroupRule%d", i), Class: journal.ClassRequired, KeyName: "Idempotency-Key"}
		for _, scenario := range scenarios() {
			r := &run.Run{Operation: op.ID, Scenario: scenario, Outcome: unsafe, Fails: true}
			problem := run.Problem{Outcome: unsafe, Title: "a retry came with a new key", Message: "Because.", Fix: "Keep the key.", Culprit: 40}
			for seq := int64(1); seq <= 40; seq++ {
				r.Entries = append(r.Entries, journal.Entry{
					Seq: seq, Operation: op, Method: "POST", Path: strings.Repeat("/segment", 30) + "/rules", Key: strings.Repeat("k", 255),
				})
				problem.Requests = append(problem.Requests, seq)
			}
			if i == 17 && scenario.Name == "scenario_2" {
				problem.Cost = "2 rules where one was meant"
			}
			r.Problems = []run.Problem{problem}
			whole.Runs = append(whole.Runs, r)
		}
	}
	return whole
}

func TestOneCauseIsToldOnceThroughTheRunThatDidDamage(t *testing.T) {
	text := report.Text(large(), report.Plain())
	assert.Equal(t, 1, strings.Count(text, "Keep the key."))
	assert.Equal(t, 5, strings.Count(text, "/rules\n"))
	for _, words := range []string{"createSecurityGroupRule17 under scenario_2", "(35 more)", "509 more runs", "#40", "510 unsafe"} {
		assert.Contains(t, text, words)
	}
}

func TestALargeReportKeepsToItsWidth(t *testing.T) {
	for _, width := range []int{60, 80, 100} {
		text := report.Text(large(), report.Style{Width: width})
		assert.Equal(t, 30, strings.Count(text, strings.Repeat(" U", len(scenarios()))+"\n"), "every run has its cell")
		assert.Contains(t, text, "  U unsafe\n")
		for line := range strings.SplitSeq(text, "\n") {
			assert.LessOrEqual(t, len([]rune(line)), width, line)
		}
	}
}

func TestCallsToAnAPIWithNoSpecAreNotSaidToKeepToOne(t *testing.T) {
	whole := large()
	whole.Clean.Entries = whole.Runs[0].Entries
	whole.Clean.Contract = &contract.Report{
		Specified: true,
		Coverage:  []contract.Coverage{{API: "pay", Calls: 1}, {API: "pay"}, {API: "sms", Calls: 1}},
		Unchecked: []string{"sms"},
	}

	text := strings.Join(strings.Fields(report.Text(whole, report.Plain())), " ")

	assert.Contains(t, text, "called 1 of 2 operations, and kept to the spec. Nothing was checked for sms, which has no spec.")
}
