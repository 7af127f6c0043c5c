package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/run"
)

// writeJUnit writes the report for a CI system: a test case for the clean run, and one for each other. A run
// that fails is a failure, one that could not be judged an error, and one that is accepted or was not made is skipped.
func writeJUnit(w io.Writer, report *run.Report) error {
	suite := junit.Testsuite{Name: title(report), Time: seconds(report.Duration)}
	suite.SetTimestamp(report.Started.UTC())
	for _, r := range report.EveryRun() {
		test := junit.Testcase{Classname: r.Operation, Name: r.Scenario.Name, Time: seconds(r.Exit.Duration)}
		if r.Occurrence > 1 {
			test.Name += " on request " + strconv.Itoa(r.Occurrence)
		}
		if r == &report.Clean {
			test.Classname = report.Method.Name
			test.Name = "clean run"
		}
		result := &junit.Result{Message: visible.Text(r.Headline()), Type: string(r.Outcome), Data: story(report, r)}
		switch {
		case r.Fails:
			test.Failure = result
		case len(r.Problems) > 0 && r.Outcome == report.Method.Good:
			test.SystemOut = &junit.Output{Data: result.Data}
		case len(r.Problems) > 0 && r != &report.Clean && !report.Method.BlocksPass(r):
			test.Skipped = result
		case len(r.Problems) > 0:
			test.Error = result
		case r == &report.Clean && report.Obstacle != "":
			test.Error = &junit.Result{Message: visible.Text(report.Obstacle)}
		case r.IsAccepted():
			test.Skipped = &junit.Result{
				Message: visible.Text("accepted: " + reasons(r)),
				Type:    string(r.Found()),
				Data:    result.Data,
			}
		case r != &report.Clean && r.Outcome == "", r.Outcome == run.NotTested:
			test.Skipped = &junit.Result{Message: outcomeWord(r)}
		}
		suite.AddTestcase(test)
	}
	if len(report.RefusedHosts) > 0 {
		suite.SystemOut = &junit.Output{Data: visible.Text(report.RefusedNote())}
	}
	suites := junit.Testsuites{Time: suite.Time}
	suites.AddSuite(suite)
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

// story tells a run's problems in full, since a CI system shows each test case alone.
func story(report *run.Report, r *run.Run) string {
	p := &page{Style: Plain(), method: report.Method}
	for i := range r.Problems {
		p.cause(report, &cause{run: r, problem: &r.Problems[i]})
	}
	for i := range r.Accepted {
		p.cause(report, &cause{run: r, problem: &r.Accepted[i].Problem})
		p.field("Reason", "This is accepted: "+r.Accepted[i].By.Reason)
	}
	if len(r.EveryProblem()) > 0 && repeatable(report, r) {
		p.line(margin("Repeat"), span{text: repeatInFile(report, r)})
	}
	return p.String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
