package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the template and its styles
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/theme"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

var (
	//go:embed report.html
	reportTemplate string
	//go:embed report.css
	reportStyle string
)

// HTML writes the report as one file, with the grid and the timeline of each run. It has no script, and
// its content security policy lets it load nothing.
func HTML(w io.Writer, report *run.Report) error {
	t, err := template.New("report").Parse(timeline.Templates() + reportTemplate)
	if err != nil {
		return err
	}
	// A browser hashes the styles after it has made their line ends plain.
	style := strings.ReplaceAll(theme.CSS()+timeline.Style()+reportStyle, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	v := htmlReport{
		Style: template.CSS(style),
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; " +
			"style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
		Result:      timeline.ResultMark(report.Result()),
		Title:       title(report),
		Good:        report.Method.Good,
		Untested:    report.Untested,
		Started:     report.Started.UTC().Format("2006-01-02 15:04:05 UTC"),
		Conclusions: conclusions(report),
	}
	if report.PassBasis() != "" {
		v.Conclusions = append(v.Conclusions, basis(report))
	}
	for i, r := range report.EveryRun() {
		v.Runs = append(v.Runs, newHTMLRun(report, r, fmt.Sprint("run", i)))
	}
	v.Contract = specifiedContract(report)
	if v.Contract != nil {
		v.Coverage = coverage(v.Contract)
	}
	v.Grid = newGrid(report)
	v.Accepted = acceptances(report)
	v.RuleWarnings = ruleWarnings(report)
	v.Warnings = report.Warnings()
	v.HowToAccept, v.ToAccept = entriesToPaste(report)
	for _, c := range causes(report) {
		v.Causes = append(v.Causes, newHTMLCause(report, c, v.View(c.run)))
	}
	return t.Execute(w, v)
}

type htmlReport struct {
	Style                 template.CSS
	Policy, Started       string
	Title                 string
	Good                  run.Outcome
	Result                timeline.Mark
	Conclusions, Untested []string
	Grid                  *grid
	Causes                []htmlCause
	RuleWarnings          []*ruleWarning
	Accepted              []*acceptance
	HowToAccept           string
	ToAccept, Warnings    []string
	Contract              *contract.Report
	Coverage              string
	Runs                  []*htmlRun
}

// View returns how the page shows a run.
func (v htmlReport) View(r *run.Run) *htmlRun {
	return v.Runs[slices.IndexFunc(v.Runs, func(h *htmlRun) bool { return h.Run == r })]
}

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
	h := &htmlRun{Run: r, ID: id, Name: name(r), Mark: runMark(report, r), Made: clean || r.Outcome != "", Narrowed: r.Routine()}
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
	h.Timeline = timeline.Build(r.Entries, findingsOf(r), timeline.Options{Anchor: id + "-", OpenFindings: true, Sent: r.Sent})
	return h
}

func visibleOutput(output string) string {
	var text strings.Builder
	for _, line := range outputLines(output) {
		text.WriteString(visible.Text(line) + "\n")
	}
	return text.String()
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
		return timeline.Mark{Sign: "✕", Word: word(r), Tone: "bad"}
	case r.Outcome == "", r.Outcome == run.NotTested:
		return timeline.Mark{Sign: "–", Word: word(r), Tone: "plain"}
	case r.Outcome == report.Method.Good && len(r.Problems) > 0:
		return timeline.Mark{Sign: "!", Word: word(r) + ", with a warning", Tone: "warn"}
	case r.Outcome == report.Method.Good:
		return timeline.Mark{Sign: "✓", Word: word(r), Tone: "good"}
	}
	return timeline.Mark{Sign: "!", Word: word(r), Tone: "warn"}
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
