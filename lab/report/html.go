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

	"github.com/onceplane/onceplane/internal/theme"
	"github.com/onceplane/onceplane/internal/visible"
	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/report/timeline"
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
func HTML(w io.Writer, r *check.Report) error {
	t, err := template.New("report").Parse(timeline.Templates() + reportTemplate)
	if err != nil {
		return err
	}
	// A browser hashes the styles after it has made their line ends plain.
	style := strings.ReplaceAll(theme.CSS()+timeline.Style()+reportStyle, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	v := htmlReport{
		Style:       template.CSS(style),
		Policy:      "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
		Result:      timeline.ResultMark(r.Result()),
		Command:     r.Options.QuotedCommand(),
		Title:       title(r),
		Good:        check.Recovered,
		Untested:    r.Untested,
		Started:     r.Started.UTC().Format("2006-01-02 15:04:05 UTC"),
		Conclusions: conclusions(r),
	}
	if r.Options.Probe != nil {
		v.Good = check.Held
	}
	for i, run := range everyRun(r) {
		v.Runs = append(v.Runs, newHTMLRun(r, run, fmt.Sprint("run", i)))
	}
	if v.Contract = specifiedContract(r); v.Contract != nil {
		v.Coverage = coverage(v.Contract)
	}
	v.Grid = newGrid(r)
	for _, c := range causes(r) {
		v.Causes = append(v.Causes, htmlCause{c.problem, v.View(c.run), len(c.others)})
	}
	return t.Execute(w, v)
}

type htmlReport struct {
	Style                    template.CSS
	Policy, Command, Started string
	Title                    string
	Good                     check.Outcome
	Result                   timeline.Mark
	Conclusions, Untested    []string
	Grid                     *grid
	Causes                   []htmlCause
	Contract                 *contract.Report
	Coverage                 string
	Runs                     []*htmlRun
}

// View returns how the page shows a run.
func (v htmlReport) View(run *check.Run) *htmlRun {
	return v.Runs[slices.IndexFunc(v.Runs, func(h *htmlRun) bool { return h.Run == run })]
}

type htmlCause struct {
	*check.Problem
	Run    *htmlRun
	Others int
}

type htmlRun struct {
	*check.Run
	ID, Name, Repeat, Output, RerunNote string
	Mark                                timeline.Mark
	Made                                bool
	// Narrowed says that the timeline has only the run's own operation.
	Narrowed bool
	Timeline timeline.View
}

func newHTMLRun(r *check.Report, run *check.Run, id string) *htmlRun {
	clean := run == &r.Clean
	h := &htmlRun{Run: run, ID: id, Name: name(run), Mark: runMark(run), Made: clean || run.Outcome != "", Narrowed: run.Routine()}
	if clean {
		h.Mark = cleanMark(r)
	} else {
		h.Repeat = title(r) + " " + strings.Join(r.Options.Repeat(run), " ")
	}
	if run.Rerun != nil {
		h.RerunNote = fmt.Sprintf("After request #%d %s.", run.Rerun.After, strings.Trim(rerunNote(run), "()"))
	}
	for _, line := range outputLines(run.Exit.Output) {
		h.Output += visible.Text(line) + "\n"
	}
	h.Timeline = timeline.Build(run.Entries, findingsOf(run), timeline.Options{Anchor: id + "-", OpenFindings: true})
	return h
}

// findingsOf returns a run's problems, and then what else the verdict found.
func findingsOf(run *check.Run) []verdict.Finding {
	var all []verdict.Finding
	for _, p := range run.Problems {
		f := verdict.Finding{
			Rule: cmp.Or(p.Rule, string(p.Outcome), "clean run"), Severity: verdict.Warning, Operation: run.Operation,
			Requests: p.Requests, Message: p.Message, Fix: p.Fix,
		}
		if p.Cause != "" {
			f.Message += " " + p.Cause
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

func runMark(run *check.Run) timeline.Mark {
	switch {
	case run.Fails:
		return timeline.Mark{Sign: "✕", Word: word(run), Tone: "bad"}
	case run.Outcome == "", run.Outcome == check.NotTested:
		return timeline.Mark{Sign: "–", Word: word(run), Tone: "plain"}
	case run.Outcome == check.Recovered, run.Outcome == check.Held:
		return timeline.Mark{Sign: "✓", Word: word(run), Tone: "good"}
	}
	return timeline.Mark{Sign: "!", Word: word(run), Tone: "warn"}
}

func cleanMark(r *check.Report) timeline.Mark {
	switch {
	case r.Clean.Fails:
		return timeline.Mark{Sign: "✕", Word: "broke a rule", Tone: "bad"}
	case r.Clean.Exit.Duration == 0:
		return timeline.Mark{Sign: "–", Word: "not run", Tone: "plain"}
	case len(r.Clean.Problems) > 0:
		return timeline.Mark{Sign: "!", Word: "not usable", Tone: "warn"}
	}
	return timeline.Mark{Sign: "✓", Word: "clean", Tone: "good"}
}
