package report

import (
	"cmp"
	_ "embed" // for the template and its styles
	"fmt"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

type htmlRun struct {
	*run.Run
	ID, Name, Repeat, Output, ServiceOutput, RerunNote string
	Mark                                               timeline.Mark
	Made                                               bool
	// Narrowed says that the timeline has only the run's own operation.
	Narrowed bool
	Timeline timeline.View
}

func newHTMLRun(report *run.Report, r *run.Run, id string) *htmlRun {
	clean := r == &report.Clean
	h := &htmlRun{
		Run:      r,
		ID:       id,
		Name:     runName(r),
		Mark:     runMark(report, r),
		Made:     clean || r.Outcome != "",
		Narrowed: r.Routine(),
	}
	if clean {
		h.Mark = cleanMark(report)
	} else {
		h.Repeat = repeatInFile(report, r)
	}
	if r.Rerun != nil {
		h.RerunNote = fmt.Sprintf("After request #%d %s.", r.Rerun.After, strings.Trim(rerunNote(r), "()"))
	}
	h.Output = visibleOutput(r.Exit.Output)
	if r.Service != nil {
		h.ServiceOutput = visibleOutput(r.Service.Output)
	}
	h.Timeline = timeline.Build(r.Entries, findingsOf(r), timeline.Options{
		Anchor:       id + "-",
		OpenFindings: true,
		Sent:         r.Sent,
	})
	return h
}

// findingsOf returns a run's problems, and then what else the verdict found.
func findingsOf(r *run.Run) []verdict.Finding {
	var all []verdict.Finding
	for i, p := range r.EveryProblem() {
		f := verdict.Finding{
			Rule: cmp.Or(p.Rule, string(p.Outcome), "clean run"), Severity: verdict.Warning, Operation: r.Operation,
			Requests: p.Requests, Message: p.Message, Fix: p.Fix,
		}
		if p.Cause != "" {
			f.Message += " " + p.Cause
		}
		if i >= len(r.Problems) {
			f.Message += " This is accepted: " + r.Accepted[i-len(r.Problems)].By.Reason
		} else if r.Fails {
			f.Severity = verdict.Error
		}
		culprit := r.Entry(p.Culprit)
		if culprit != nil {
			f.Operation = culprit.Operation.ID
		}
		all = append(all, f)
	}
	for _, f := range r.Findings {
		if !slices.ContainsFunc(r.EveryProblem(), func(p run.Problem) bool { return p.Rule == f.Rule }) {
			all = append(all, f)
		}
	}
	return all
}

func runMark(report *run.Report, r *run.Run) timeline.Mark {
	switch {
	case r.Fails:
		return timeline.Mark{Sign: "✕", Word: outcomeWord(r), Tone: "bad"}
	case r.Outcome == "", r.Outcome == run.NotTested:
		return timeline.Mark{Sign: "–", Word: outcomeWord(r), Tone: "plain"}
	case r.Outcome == report.Method.Good && len(r.Problems) > 0:
		return timeline.Mark{Sign: "!", Word: outcomeWord(r) + ", with a warning", Tone: "warn"}
	case r.Outcome == report.Method.Good:
		return timeline.Mark{Sign: "✓", Word: outcomeWord(r), Tone: "good"}
	}
	return timeline.Mark{Sign: "!", Word: outcomeWord(r), Tone: "warn"}
}

func cleanMark(report *run.Report) timeline.Mark {
	switch {
	case report.Clean.Fails:
		return timeline.Mark{Sign: "✕", Word: "broke a rule", Tone: "bad"}
	case report.Clean.Exit.Duration == 0:
		return timeline.Mark{Sign: "–", Word: "not run", Tone: "plain"}
	case len(report.Clean.Problems) > 0 && len(report.Clean.Problems[0].Offers) > 0:
		return timeline.Mark{Sign: "!", Word: "unproven", Tone: "warn"}
	case len(report.Clean.Problems) > 0:
		return timeline.Mark{Sign: "!", Word: "not usable", Tone: "warn"}
	case report.Clean.IsAccepted():
		return timeline.Mark{Sign: "!", Word: string(run.Accepted), Tone: "warn"}
	}
	return timeline.Mark{Sign: "✓", Word: "clean", Tone: "good"}
}
