package render

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/verdict"
)

// This file has what only the report of a probe shows.

// probed shows how the probe came to send a request, and what the server said.
func (p *page) probed(e *journal.Entry, sent string, culprit bool) {
	indent, got := margin("").text, span{text: response(e)}
	if culprit {
		got = span{got.text + "  <- the flaw", red}
	}
	p.paragraph(span{indent + "sent: ", faint}, span{text: sent})
	p.paragraph(span{indent + "got:  ", faint}, got)
}

func response(e *journal.Entry) string {
	if e.SentStatus == 0 {
		return "no response"
	}
	text := strings.TrimSpace(fmt.Sprint(e.Status, " ", http.StatusText(e.Status)))
	if e.Named != "" {
		text += ", id " + e.Named
	}
	if tag := e.Response.Get("Etag"); tag != "" && e.IfMatch != "" {
		text += ", with ETag: " + clip(tag, 80)
	}
	if why := explanation(e.Response.Body); why != "" && e.Status >= http.StatusBadRequest {
		text += ": " + clip(brief(why), 240)
	}
	return text
}

type probeReport struct {
	Result   verdict.Result `json:"result"`
	Reason   string         `json:"reason,omitempty"`
	Runs     []probeRun     `json:"runs"`
	Untested []string       `json:"untested"`
}

type probeRun struct {
	Operation  string         `json:"operation"`
	Occurrence int            `json:"occurrence"`
	Experiment string         `json:"experiment"`
	Outcome    check.Outcome  `json:"outcome"`
	Findings   []probeFinding `json:"findings"`
	Message    string         `json:"message,omitempty"`
	Reason     string         `json:"reason,omitempty"` // why it is inconclusive
}

type probeFinding struct {
	verdict.Finding
	Cause string `json:"cause"`
	// Exchanges spell out the finding's Requests.
	Exchanges []exchange `json:"exchanges"`
}

type exchange struct {
	Seq     int64  `json:"seq"`
	Sent    string `json:"sent"`
	Method  string `json:"method"`
	Path    string `json:"path"`
	Key     string `json:"key,omitempty"`
	IfMatch string `json:"if_match,omitempty"`
	Status  int    `json:"status,omitempty"`
	Named   string `json:"named,omitempty"`
	ETag    string `json:"etag,omitempty"`
}

func newProbeReport(r *check.Report) probeReport {
	report := probeReport{Result: r.Result(), Reason: r.Obstacle, Runs: []probeRun{}, Untested: append([]string{}, r.Untested...)}
	for _, run := range r.Runs {
		if run.Outcome == "" {
			continue
		}
		shown := probeRun{
			Operation: run.Operation, Occurrence: run.Occurrence, Experiment: run.Scenario.Name, Outcome: run.Outcome,
			Findings: []probeFinding{}, Message: headline(run),
		}
		for i := range run.Problems {
			if p := &run.Problems[i]; p.Outcome == check.Inconclusive {
				shown.Reason = p.Message + " " + p.Fix
			} else {
				shown.Findings = append(shown.Findings, newProbeFinding(run, p))
			}
		}
		report.Runs = append(report.Runs, shown)
	}
	return report
}

func newProbeFinding(run *check.Run, p *check.Problem) probeFinding {
	f := probeFinding{Cause: p.Cause, Finding: verdict.Finding{
		Rule: run.Scenario.Name, Severity: verdict.Warning, Operation: run.Operation, Requests: p.Requests,
		Message: p.Message, Fix: p.Fix, Evidence: verdict.Observed,
	}}
	if run.Outcome == check.Broken {
		f.Severity, f.Ignored = verdict.Error, !run.Fails
	}
	for _, seq := range p.Requests {
		e := run.Entry(seq)
		f.Exchanges = append(f.Exchanges, exchange{
			Seq: seq, Sent: run.Sent[seq], Method: e.Method, Path: e.Path, Key: e.Key, IfMatch: e.IfMatch,
			Status: e.SentStatus, Named: e.Named, ETag: e.Response.Get("Etag"),
		})
	}
	return f
}
