package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/verdict"
)

// Plan says what the clean run did, and what follows.
func Plan(r *check.Report, style Style) string {
	p := &page{Style: style}
	var writes []string
	for _, op := range check.Writes(r.Clean.Entries) {
		writes = append(writes, op.ID)
	}
	clean := fmt.Sprintf("The clean run took %s. Its writes: %s.", check.Round(r.Clean.Exit.Duration), strings.Join(writes, ", "))
	if r.Resumable {
		clean += " The command is resumable: run again, it does nothing twice."
	}
	p.paragraph(span{}, span{text: clean})
	follow := "%d runs follow, each with one thing going wrong: about %s."
	if len(r.Runs) == 1 {
		follow = "%d run follows, with one thing going wrong: about %s."
	}
	follow = fmt.Sprintf(follow, len(r.Runs), max(time.Second, r.Estimate().Round(time.Second)))
	if r.Options.Probe != nil {
		follow = strings.Replace(follow, "one thing going wrong", "one experiment", 1)
	}
	p.paragraph(span{}, span{text: follow})
	p.line()
	return p.String()
}

// Text is the report from its grid on: each cause of failure once, then warnings, then the result. A pass
// ends with what it does not cover.
func Text(r *check.Report, style Style) string {
	p := &page{Style: style}
	p.grid(r)
	for _, c := range causes(r) {
		p.cause(r, c)
		p.line()
	}
	p.warnings(r)
	p.contract(specifiedContract(r))
	p.summary(r)
	if r.Result() == verdict.Pass {
		p.untested(r)
	}
	return p.String()
}

// warnings shows each rule that only warned once, unless a failure has more to say about the same run.
func (p *page) warnings(r *check.Report) {
	type warning struct {
		*verdict.Finding
		run        *check.Run
		operations []string
	}
	var all []*warning
	for _, run := range everyRun(r) {
		for i := range run.Findings {
			f := &run.Findings[i]
			// The grid says who gave up.
			if f.Severity != verdict.Warning || f.Ignored || f.Rule == "gave-up" || run.Fails && run != &r.Clean {
				continue
			}
			at := slices.IndexFunc(all, func(w *warning) bool { return w.Rule == f.Rule })
			if at < 0 {
				at, all = len(all), append(all, &warning{Finding: f, run: run})
			}
			if !slices.Contains(all[at].operations, f.Operation) {
				all[at].operations = append(all[at].operations, f.Operation)
			}
		}
	}
	for _, w := range all {
		p.paragraph(span{"Warning: ", yellow}, span{w.Title(), bold})
		p.field("Why", fmt.Sprintf("In %s: %s", name(w.run), w.Message))
		p.field("Fix", w.Fix)
		p.field("Rule", w.Rule+", on "+strings.Join(w.operations, ", "))
		p.line()
	}
}

func (p *page) summary(r *check.Report) {
	label := map[verdict.Result]span{
		verdict.Pass: {"PASS  ", green}, verdict.Fail: {"FAIL  ", red}, verdict.Inconclusive: {"INCONCLUSIVE  ", yellow},
	}[r.Result()]
	for _, sentence := range conclusions(r) {
		p.paragraph(label, span{text: sentence})
		label = span{text: pad("", width(label.text))}
	}
}

func (p *page) untested(r *check.Report) {
	if len(r.Untested) > 0 {
		p.line()
		p.line(span{"What was not tested", bold})
	}
	for _, sentence := range r.Untested {
		p.paragraph(span{text: "  - "}, span{text: sentence})
	}
}

func conclusions(r *check.Report) []string {
	var counts []string
	for _, outcome := range append(check.Outcomes(), "") {
		if n := r.Count(outcome); n > 0 && outcome != "" {
			counts = append(counts, strconv.Itoa(n)+" "+string(outcome))
		} else if n > 0 {
			counts = append(counts, strconv.Itoa(n)+" not run")
		}
	}
	var sentences []string
	if r.Obstacle != "" {
		sentences = append(sentences, strings.ToUpper(r.Obstacle[:1])+r.Obstacle[1:]+".")
	}
	if len(r.Runs) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s in %s: %s.", english.Plural(len(r.Runs), "run", ""), check.Round(r.Duration), strings.Join(counts, ", ")))
	}
	if r.Clean.Fails {
		sentences = append(sentences, "The clean run itself broke a rule.")
	}
	return append(sentences, notes(r)...)
}

// notes keep a pass from saying more than it should.
func notes(r *check.Report) []string {
	var all []string
	retried, ignored := false, 0
	for _, run := range everyRun(r) {
		retried = retried || run.Retried
		if run.Outcome == check.Broken && !run.Fails {
			ignored++
		}
		for _, f := range run.Findings {
			if f.Ignored {
				ignored++
			}
		}
	}
	if r.Count(check.GaveUp) > 0 {
		note := "In a run that gave up, the command exited with an error and did nothing twice."
		if !retried {
			note = "The client never retries: one bad response ends its work. It does nothing twice."
		}
		if !r.Options.Strict {
			note += " --strict makes giving up a failure, and shows the requests."
		}
		all = append(all, note)
	}
	if ignored > 0 {
		all = append(all, "--ignore excused "+english.Plural(ignored, "finding", "")+".")
	}
	return all
}

func title(r *check.Report) string { return "onceplane " + r.Options.Name() }

// everyRun returns the clean run and then the others.
func everyRun(r *check.Report) []*check.Run { return append([]*check.Run{&r.Clean}, r.Runs...) }

func name(run *check.Run) string {
	switch run.Operation {
	case "":
		return "the clean run"
	case check.EveryOperation:
		return run.Scenario.Name
	}
	return request(run) + " under " + run.Scenario.Name
}

// request names the request that a run hits.
func request(run *check.Run) string {
	if run.Occurrence > 1 {
		return "the " + humanize.Ordinal(run.Occurrence) + " " + run.Operation
	}
	return run.Operation
}
