package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/check"
)

// JUnit writes the report for a CI system: a test case for the clean run, and one for each other. A run
// that fails is a failure, one that could not be judged an error, and one that was not made is skipped.
func JUnit(w io.Writer, r *check.Report) error {
	suite := junit.Testsuite{Name: title(r), Time: seconds(r.Duration)}
	suite.SetTimestamp(r.Started.UTC())
	for _, run := range everyRun(r) {
		test := junit.Testcase{Classname: run.Operation, Name: run.Scenario.Name, Time: seconds(run.Exit.Duration)}
		if run.Occurrence > 1 {
			test.Name += " on request " + strconv.Itoa(run.Occurrence)
		}
		if run == &r.Clean {
			test.Classname, test.Name = r.Options.Name(), "clean run"
		}
		result := &junit.Result{Message: visible.Text(headline(run)), Type: string(run.Outcome), Data: story(r, run)}
		switch {
		case run.Fails:
			test.Failure = result
		case len(run.Problems) > 0 && run.Outcome == check.Held:
			test.SystemOut = &junit.Output{Data: result.Data}
		case len(run.Problems) > 0 && r.Options.Probe != nil && run != &r.Clean: // it does not keep a probe from passing
			test.Skipped = result
		case len(run.Problems) > 0:
			test.Error = result
		case run == &r.Clean && r.Obstacle != "":
			test.Error = &junit.Result{Message: visible.Text(r.Obstacle)}
		case run != &r.Clean && run.Outcome == "", run.Outcome == check.NotTested:
			test.Skipped = &junit.Result{Message: word(run)}
		}
		suite.AddTestcase(test)
	}
	suites := junit.Testsuites{Time: suite.Time}
	suites.AddSuite(suite)
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

// story tells a run's problems in full, since a CI system shows each test case alone.
func story(r *check.Report, run *check.Run) string {
	p := &page{Style: Plain()}
	for i := range run.Problems {
		p.cause(r, &cause{run: run, problem: &run.Problems[i]})
	}
	return p.String()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
