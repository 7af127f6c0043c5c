package render

import (
	"encoding/json"
	"io"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/verdict"
)

type jsonReport struct {
	Result   verdict.Result   `json:"result"`
	Reason   string           `json:"reason,omitempty"`
	Clean    *jsonRun         `json:"clean,omitempty"`
	Runs     []*jsonRun       `json:"runs"`
	Untested []string         `json:"untested"`
	Contract *contract.Report `json:"contract,omitempty"`
}

type jsonRun struct {
	Operation  string            `json:"operation,omitempty"`
	Occurrence int               `json:"occurrence,omitempty"`
	Fault      string            `json:"fault,omitempty"`
	Outcome    check.Outcome     `json:"outcome,omitempty"`
	ExitCode   int               `json:"exit_code"`
	Findings   []verdict.Finding `json:"findings"`
	Message    string            `json:"message,omitempty"`
}

// JSON writes the report for a program to read. It leaves out the runs that were not made, or that
// never came to their request.
func JSON(w io.Writer, r *check.Report) error {
	if r.Options.Probe != nil {
		return writeJSON(w, newProbeReport(r))
	}
	show := func(run *check.Run) *jsonRun {
		return &jsonRun{
			Operation: run.Operation, Occurrence: run.Occurrence, Fault: run.Scenario.Name, Outcome: run.Outcome, ExitCode: run.Exit.ExitCode,
			Findings: append([]verdict.Finding{}, run.Findings...), Message: headline(run),
		}
	}
	report := jsonReport{Result: r.Result(), Reason: r.Obstacle, Runs: []*jsonRun{}, Untested: append([]string{}, r.Untested...)}
	if r.Clean.Exit.Duration > 0 {
		report.Clean, report.Contract = show(&r.Clean), r.Clean.Contract
	}
	for _, run := range r.Runs {
		if run.Outcome != "" && run.Outcome != check.NotTested {
			report.Runs = append(report.Runs, show(run))
		}
	}
	return writeJSON(w, report)
}

func writeJSON[T jsonReport | probeReport](w io.Writer, report T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// headline is a run's first problem in one line, or nothing if it has none.
func headline(run *check.Run) string {
	switch {
	case len(run.Problems) == 0:
		return ""
	case run.Problems[0].Cost == "":
		return run.Problems[0].Title
	}
	return run.Problems[0].Title + ": " + run.Problems[0].Cost
}
