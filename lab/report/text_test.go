package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/report"
)

// oneRequestScenarios are all but the three that hit no single request.
func oneRequestScenarios() []check.Scenario { return check.Scenarios()[:len(check.Scenarios())-3] }

// large is a report in which 30 operations fail every scenario for one reason, after 40 attempts each.
func large() *check.Report {
	r := &check.Report{Options: check.Options{Command: []string{"./client"}}}
	for i := range 30 {
		op := &journal.Operation{ID: fmt.Sprintf("createSecurityGroupRule%d", i), Class: journal.ClassRequired, KeyName: "Idempotency-Key"}
		for _, scenario := range oneRequestScenarios() {
			run := &check.Run{Operation: op.ID, Scenario: scenario, Outcome: check.Unsafe, Fails: true}
			problem := check.Problem{Outcome: check.Unsafe, Title: "a retry came with a new key", Message: "Because.", Fix: "Keep the key.", Culprit: 40}
			for seq := int64(1); seq <= 40; seq++ {
				run.Entries = append(run.Entries, journal.Entry{
					Seq: seq, Operation: op, Method: "POST", Path: strings.Repeat("/segment", 30) + "/rules", Key: strings.Repeat("k", 255),
				})
				problem.Requests = append(problem.Requests, seq)
			}
			if i == 17 && scenario.Name == "truncate" {
				problem.Cost = "2 rules where one was meant"
			}
			run.Problems = []check.Problem{problem}
			r.Runs = append(r.Runs, run)
		}
	}
	return r
}

func TestOneCauseIsToldOnceThroughTheRunThatDidDamage(t *testing.T) {
	text := render.Text(large(), render.Plain())
	assert.Equal(t, 1, strings.Count(text, "Keep the key."))
	assert.Equal(t, 5, strings.Count(text, "/rules\n"))
	for _, words := range []string{"createSecurityGroupRule17 under truncate", "(35 more)", "509 more runs", "#40", "510 unsafe"} {
		assert.Contains(t, text, words)
	}
}

func TestALargeReportKeepsToItsWidth(t *testing.T) {
	for _, width := range []int{60, 80, 100} {
		text := render.Text(large(), render.Style{Width: width})
		assert.Equal(t, 30, strings.Count(text, strings.Repeat(" U", len(oneRequestScenarios()))+"\n"), "every run has its cell")
		assert.Contains(t, text, "  U unsafe\n")
		for line := range strings.SplitSeq(text, "\n") {
			assert.LessOrEqual(t, len([]rune(line)), width, line)
		}
	}
}
