package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// Text is the report from its grid on: each cause of failure once, then warnings, then the result. A pass
// ends with what it does not cover, and what it rests on.
func Text(report *run.Report, style Style) string {
	if report.OnlyListed && len(report.Clean.Problems) == 0 {
		return planText(report, style) + list(report, style)
	}
	p := &page{Style: style, method: report.Method}
	p.grid(report)
	for _, c := range causes(report) {
		p.cause(report, c)
		if repeatable(report, c.run) {
			p.repeat(report, c.run)
		}
		p.line()
	}
	p.howToAccept(report)
	p.accepted(report)
	p.warnings(report)
	p.contract(specifiedContract(report))
	p.summary(report)
	if report.Result() == verdict.Pass {
		p.untested(report)
		p.line()
		p.line(span{text: basis(report)})
	}
	return p.String()
}

func (p *page) summary(report *run.Report) {
	label := map[verdict.Result]span{
		verdict.Pass: {"PASS  ", green}, verdict.Fail: {"FAIL  ", red}, verdict.Inconclusive: {"INCONCLUSIVE  ", yellow},
	}[report.Result()]
	for _, sentence := range conclusions(report) {
		p.paragraph(label, span{text: sentence})
		label = span{text: pad("", width(label.text))}
	}
}

func (p *page) untested(report *run.Report) {
	if len(report.Untested) > 0 {
		p.line()
		p.line(span{"What was not tested", bold})
	}
	for _, sentence := range report.Untested {
		p.paragraph(span{text: "  - "}, span{text: sentence})
	}
}

func conclusions(report *run.Report) []string {
	var counts []string
	for _, row := range report.Method.Outcomes {
		counts = append(counts, counted(report.Count(row.Outcome), string(row.Outcome))...)
	}
	counts = append(counts, counted(report.Count(""), "not run")...)
	var sentences []string
	if report.Obstacle != "" {
		sentences = append(sentences, run.Sentence(report.Obstacle))
	}
	if len(report.Runs) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s in %s: %s.",
			english.Plural(len(report.Runs), "run", ""), run.Round(report.Duration), strings.Join(counts, ", ")))
	}
	if report.OnlyListed {
		sentences = append(sentences, "--list stopped the "+report.Method.Name+" before its runs.")
	}
	if report.Clean.Fails {
		sentences = append(sentences, "The clean run itself broke a rule.")
	}
	sentences = append(sentences, report.Notes...)
	ignored, inVain := countIgnored(report)
	if inVain {
		sentences = append(sentences, "--ignore does not cover a duplicate. An entry under accept does.")
	}
	if ignored > 0 {
		sentences = append(sentences, "--ignore excused "+english.Plural(ignored, "finding", "")+".")
	}
	return sentences
}

// counted words a count, unless it is 0.
func counted(n int, what string) []string {
	if n == 0 {
		return nil
	}
	return []string{strconv.Itoa(n) + " " + what}
}

// countIgnored leaves out a rule that is ignored in vain, since it led to a duplicate that fails the check.
func countIgnored(report *run.Report) (ignored int, inVain bool) {
	duplicated := map[string]bool{} // by operation
	for _, r := range report.EveryRun() {
		for _, p := range r.Problems {
			if p.Cost != "" && p.Operation != "" {
				duplicated[p.Operation] = true
			}
		}
	}
	for _, r := range report.EveryRun() {
		if r.Excused {
			ignored++
		}
		for _, f := range r.Findings {
			switch {
			case !f.Ignored:
			case duplicated[f.Operation] && f.CanCauseDuplicate():
				inVain = true
			default:
				ignored++
			}
		}
	}
	return ignored, inVain
}

func basis(report *run.Report) string { return "This pass rests on " + report.Basis + "." }

func title(report *run.Report) string { return "onceplane " + report.Method.Name }

func runName(r *run.Run) string {
	switch r.Operation {
	case "":
		return "the clean run"
	case run.EveryOperation:
		return r.Scenario.Name
	}
	if r.Occurrence > 1 {
		return "the " + humanize.Ordinal(r.Occurrence) + " " + r.Operation + " under " + r.Scenario.Name
	}
	return r.Operation + " under " + r.Scenario.Name
}
