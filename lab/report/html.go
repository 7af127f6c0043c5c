package report

import (
	"crypto/sha256"
	_ "embed" // for the template and its styles
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/theme"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/report/timeline"
	"github.com/onceplane/onceplane/lab/run"
)

var (
	//go:embed report.html
	reportTemplate string
	//go:embed report.css
	reportStyle string
)

// writeHTML writes the report as one file, with the grid and the timeline of each run. It has no script, and
// its content security policy lets it load nothing.
func writeHTML(w io.Writer, report *run.Report) error {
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
