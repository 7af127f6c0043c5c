package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run"
	"github.com/onceplane/onceplane/lab/verdict"
)

// Plan says what the clean run did, and what follows.
func Plan(report *run.Report, style Style) string {
	p := &page{Style: style, method: report.Method}
	var writes []string
	for _, op := range report.Clean.Writes() {
		writes = append(writes, op.ID)
	}
	clean := fmt.Sprintf("The clean run took %s. Its writes: %s. %s",
		run.Round(report.Clean.Exit.Duration), strings.Join(writes, ", "), report.Learned)
	p.paragraph(span{}, span{text: strings.TrimSpace(clean)})
	p.paragraph(span{}, span{text: follows(report)})
	p.line()
	return p.String()
}

func follows(report *run.Report) string {
	runs := len(report.Runs)
	estimate := roundedEstimate(report.Estimate())
	switch runs {
	case 0:
		return "No run falls to this shard."
	case 1:
		return fmt.Sprintf("1 run follows, with %s: about %s.", report.Method.EachRunHas, estimate)
	}
	sentence := fmt.Sprintf("%d runs follow, each with %s: about %s.", runs, report.Method.EachRunHas, estimate)
	executions := plannedExecutions(report, report.Runs)
	if executions < runs {
		sentence += fmt.Sprintf(" If the command recovers, they take %s of it.", english.Plural(executions, "execution", ""))
	}
	return sentence
}

func roundedEstimate(d time.Duration) time.Duration { return max(time.Second, d.Round(time.Second)) }

func plannedExecutions(report *run.Report, runs []*run.Run) (n int) {
	for _, r := range runs {
		n += report.ExecutionsFor(r)
	}
	return n
}

// Text is the report from its grid on: each cause of failure once, then warnings, then the result. A pass
// ends with what it does not cover, and what it rests on.
func Text(report *run.Report, style Style) string {
	if report.OnlyListed && len(report.Clean.Problems) == 0 {
		return Plan(report, style) + list(report, style)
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

func name(r *run.Run) string {
	switch r.Operation {
	case "":
		return "the clean run"
	case run.EveryOperation:
		return r.Scenario.Name
	}
	return request(r) + " under " + r.Scenario.Name
}

// request names the request that a run hits.
func request(r *run.Run) string {
	if r.Occurrence > 1 {
		return "the " + humanize.Ordinal(r.Occurrence) + " " + r.Operation
	}
	return r.Operation
}
