package check

import (
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A jsonReport is what --json writes. It leaves out the runs that were not made, or that never came to their request.
type jsonReport struct {
	Result verdict.Result `json:"result"`
	Reason string         `json:"reason,omitempty"`
	Basis  string         `json:"basis,omitempty"`
	// Settle has the flags that would settle what is unproven.
	Settle []run.Offer `json:"settle,omitempty"`
	Clean  *jsonRun    `json:"clean,omitempty"`
	Runs   []*jsonRun  `json:"runs"`
	// Executions is how often the command ran.
	Executions   int      `json:"executions"`
	Untested     []string `json:"untested"`
	RefusedHosts []string `json:"refused_hosts,omitempty"`
	// ServiceOutput is that of the clean run.
	ServiceOutput string `json:"service_output,omitempty"`
	run.JSONAccept
	Contract *contract.Report `json:"contract,omitempty"`
}

type jsonRun struct {
	API           string            `json:"api,omitempty"`
	Operation     string            `json:"operation,omitempty"`
	Occurrence    int               `json:"occurrence,omitempty"`
	Fault         string            `json:"fault,omitempty"`
	Outcome       run.Outcome       `json:"outcome,omitempty"`
	ExitCode      int               `json:"exit_code"`
	Findings      []verdict.Finding `json:"findings"`
	Message       string            `json:"message,omitempty"`
	ServiceOutput string            `json:"service_output,omitempty"`
	run.JSONAccepted
}

func newJSONReport(report *run.Report) jsonReport {
	shown := jsonReport{
		Result:        report.Result(),
		Reason:        report.Obstacle,
		ServiceOutput: report.Clean.ServiceOutput(),
		Basis:         report.PassBasis(),
		Settle:        report.Offers(),
		Runs:          []*jsonRun{},
		JSONAccept:    report.JSONAccept(),
		Executions:    report.Executions,
		Untested:      append([]string{}, report.Untested...),
		RefusedHosts:  report.RefusedHosts,
	}
	if report.Clean.Exit.Duration > 0 {
		shown.Clean = newJSONRun(&report.Clean)
		shown.Contract = report.Clean.Contract
	}
	for _, r := range report.Runs {
		if r.Outcome != "" && r.Outcome != run.NotTested {
			shown.Runs = append(shown.Runs, newJSONRun(r))
		}
	}
	return shown
}

func newJSONRun(r *run.Run) *jsonRun {
	return &jsonRun{
		API:           r.API,
		Operation:     r.Operation,
		Occurrence:    r.Occurrence,
		Fault:         r.Scenario.Name,
		Outcome:       r.Found(),
		JSONAccepted:  r.JSONAccepted(),
		ExitCode:      r.Exit.ExitCode,
		Findings:      append([]verdict.Finding{}, r.Findings...),
		Message:       r.Headline(),
		ServiceOutput: r.ServiceOutput(),
	}
}
