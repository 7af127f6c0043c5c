package render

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

	"al.essio.dev/pkg/shellescape"

	"github.com/onceplane/onceplane/handlers/console/timeline"
	look "github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/internal/check"
	"github.com/onceplane/onceplane/internal/lab/verdict"
)

var (
	//go:embed report.html
	reportTemplate string
	//go:embed report.css
	reportStyle string
)

// HTML writes the report as one file, with the grid and the timeline of each run. It has no script, and
// its content security policy lets it load nothing.
func HTML(w io.Writer, r *check.Report) error {
	t, err := template.New("report").Parse(timeline.Templates() + reportTemplate)
	if err != nil {
		return err
	}
	// A browser hashes the styles after it has made their line ends plain.
	style := strings.ReplaceAll(look.Theme()+timeline.Style()+reportStyle, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	v := htmlReport{
		Style:       template.CSS(style),
		Policy:      "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
		Result:      timeline.ResultMark(r.Result()),
		Command:     shellescape.QuoteCommand(r.Options.Command),
		Started:     r.Started.UTC().Format("2006-01-02 15:04:05 UTC"),
		Conclusions: conclusions(r),
	}
	for i, run := range everyRun(r) {
		v.Runs = append(v.Runs, newHTMLRun(r, run, fmt.Sprint("run", i)))
	}
	v.Scenarios, v.Grid = grid(v.Runs[1:])
	for _, c := range causes(r) {
		at := slices.IndexFunc(v.Runs, func(run *htmlRun) bool { return run.Run == c.run })
		v.Causes = append(v.Causes, htmlCause{c.problem, v.Runs[at], len(c.others)})
	}
	return t.Execute(w, v)
}

type htmlReport struct {
	Style                    template.CSS
	Policy, Command, Started string
	Result                   timeline.Mark
	Conclusions              []string
	Scenarios                []check.Scenario
	Grid                     []gridRow
	Causes                   []htmlCause
	Runs                     []*htmlRun
}

// A gridRow has a cell for each scenario, which is nil where that one does not fit the operation.
type gridRow struct {
	Operation string
	Cells     []*htmlRun
}

type htmlCause struct {
	*check.Problem
	Run    *htmlRun
	Others int
}

type htmlRun struct {
	*check.Run
	ID, Name, Repeat string
	Mark             timeline.Mark
	Made             bool
	// Narrowed says that the timeline has only the run's own operation.
	Narrowed bool
	Timeline timeline.View
}

func newHTMLRun(r *check.Report, run *check.Run, id string) *htmlRun {
	clean := run == &r.Clean
	h := &htmlRun{Run: run, ID: id, Name: name(run), Mark: runMark(run, clean), Made: clean || run.Outcome != ""}
	if !clean {
		h.Repeat = "onceplane check " + shellescape.QuoteCommand(slices.Concat(slices.Concat(r.Options.Repeat(run)...), []string{"--"}, r.Options.Command))
	}
	findings := findingsOf(run)
	options := timeline.Options{Anchor: id + "-", OpenFindings: true}
	// Where nothing went wrong the other requests are the clean run's again, and would multiply the file's size.
	if h.Narrowed = !clean && len(findings) == 0; h.Narrowed {
		options.Filter.Operation = run.Operation
	}
	h.Timeline = timeline.Build(run.Entries, findings, options)
	return h
}

// findingsOf returns a run's problems, and then what else the verdict found.
func findingsOf(run *check.Run) []verdict.Finding {
	var all []verdict.Finding
	for _, p := range run.Problems {
		f := verdict.Finding{
			Rule: cmp.Or(p.Rule, string(run.Outcome), "clean run"), Severity: verdict.Warning, Operation: run.Operation,
			Requests: p.Requests, Message: p.Message, Fix: p.Fix,
		}
		if run.Fails {
			f.Severity = verdict.Error
		}
		if culprit := run.Entry(p.Culprit); culprit != nil {
			f.Operation = culprit.Operation.ID
		}
		all = append(all, f)
	}
	for _, f := range run.Findings {
		if !slices.ContainsFunc(run.Problems, func(p check.Problem) bool { return p.Rule == f.Rule }) {
			all = append(all, f)
		}
	}
	return all
}

func runMark(run *check.Run, clean bool) timeline.Mark {
	word := string(run.Outcome)
	if clean {
		word = "clean"
	}
	switch {
	case run.Fails:
		return timeline.Mark{Sign: "✕", Word: word, Tone: "bad"}
	case word == "":
		return timeline.Mark{Sign: "–", Word: "not run", Tone: "plain"}
	case run.Outcome == check.Recovered, clean && len(run.Problems) == 0:
		return timeline.Mark{Sign: "✓", Word: word, Tone: "good"}
	}
	return timeline.Mark{Sign: "!", Word: word, Tone: "warn"}
}

// grid has a row for each operation, since a page has more height than width to spare.
func grid(runs []*htmlRun) (scenarios []check.Scenario, rows []gridRow) {
	scenarios = slices.DeleteFunc(check.Scenarios(), func(s check.Scenario) bool {
		return !slices.ContainsFunc(runs, func(run *htmlRun) bool { return run.Scenario.Name == s.Name })
	})
	for i, run := range runs {
		if i == 0 || runs[i-1].Operation != run.Operation {
			rows = append(rows, gridRow{run.Operation, make([]*htmlRun, len(scenarios))})
		}
		rows[len(rows)-1].Cells[slices.IndexFunc(scenarios, func(s check.Scenario) bool { return s.Name == run.Scenario.Name })] = run
	}
	return scenarios, rows
}
