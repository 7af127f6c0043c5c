package probe

import (
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// A jsonReport is what --json writes. It leaves out the runs that were not made.
type jsonReport struct {
	Result verdict.Result `json:"result"`
	Reason string         `json:"reason,omitempty"`
	Basis  string         `json:"basis,omitempty"`
	// Settle has the flags that would settle what is inconclusive.
	Settle       []run.Offer `json:"settle,omitempty"`
	Runs         []jsonRun   `json:"runs"`
	Untested     []string    `json:"untested"`
	RefusedHosts []string    `json:"refused_hosts,omitempty"`
	// ServiceOutput is that of the clean run.
	ServiceOutput string `json:"service_output,omitempty"`
	run.JSONAccept
}

type jsonRun struct {
	API           string        `json:"api,omitempty"`
	Operation     string        `json:"operation"`
	Occurrence    int           `json:"occurrence"`
	Experiment    string        `json:"experiment"`
	Dependency    string        `json:"dependency,omitempty"` // the outgoing write that went wrong
	Outcome       run.Outcome   `json:"outcome"`
	Findings      []jsonFinding `json:"findings"`
	Message       string        `json:"message,omitempty"`
	Reason        string        `json:"reason,omitempty"` // why it is inconclusive
	ServiceOutput string        `json:"service_output,omitempty"`
	run.JSONAccepted
}

type jsonFinding struct {
	verdict.Finding
	Cause string `json:"cause"`
	// Exchanges spell out the finding's Requests.
	Exchanges []jsonExchange `json:"exchanges"`
}

type jsonExchange struct {
	Seq        int64  `json:"seq"`
	Sent       string `json:"sent"`
	Method     string `json:"method"`
	Path       string `json:"path"`
	Key        string `json:"key,omitempty"`
	IfMatch    string `json:"if_match,omitempty"`
	Status     int    `json:"status,omitempty"`
	ReturnedID string `json:"named,omitempty"`
	ETag       string `json:"etag,omitempty"`
}

func (p *Probe) jsonReport(report *run.Report) jsonReport {
	shown := jsonReport{
		Result:        report.Result(),
		Reason:        report.Obstacle,
		ServiceOutput: report.Clean.ServiceOutput(),
		Basis:         report.PassBasis(),
		Settle:        report.Offers(),
		Runs:          []jsonRun{},
		RefusedHosts:  report.RefusedHosts,
		JSONAccept:    report.JSONAccept(),
		Untested:      append([]string{}, report.Untested...),
	}
	for _, r := range report.Runs {
		if r.Outcome != "" {
			shown.Runs = append(shown.Runs, newJSONRun(p.cells[r]))
		}
	}
	return shown
}

func newJSONRun(c *cell) jsonRun {
	r := c.run
	shown := jsonRun{
		API:           r.API,
		Operation:     r.Operation,
		Occurrence:    r.Occurrence,
		Experiment:    r.Scenario.Name,
		Outcome:       r.Found(),
		JSONAccepted:  r.JSONAccepted(),
		Findings:      []jsonFinding{},
		Message:       r.Headline(),
		ServiceOutput: r.ServiceOutput(),
	}
	if c.call != nil {
		shown.Dependency = c.call.Operation.ID
	}
	for _, problem := range r.EveryProblem() {
		if problem.Outcome == run.Inconclusive {
			shown.Reason = problem.Message + " " + problem.Fix
		} else {
			shown.Findings = append(shown.Findings, newJSONFinding(r, &problem))
		}
	}
	return shown
}

func newJSONFinding(r *run.Run, problem *run.Problem) jsonFinding {
	f := jsonFinding{Cause: problem.Cause, Finding: verdict.Finding{
		Rule:      r.Scenario.Name,
		Severity:  verdict.Warning,
		Operation: r.Operation,
		Requests:  problem.Requests,
		Message:   problem.Message,
		Fix:       problem.Fix,
		Evidence:  verdict.Observed,
		Ignored:   r.Excused,
	}}
	if r.Found() == Broken {
		f.Severity = verdict.Error
	}
	for _, seq := range problem.Requests {
		e := r.Entry(seq)
		f.Exchanges = append(f.Exchanges, jsonExchange{
			Seq:        seq,
			Sent:       r.Sent[seq],
			Method:     e.Method,
			Path:       e.Path,
			Key:        e.Key,
			IfMatch:    e.IfMatch,
			Status:     e.SentStatus,
			ReturnedID: e.ReturnedID,
			ETag:       e.Response.Get("Etag"),
		})
	}
	return f
}
