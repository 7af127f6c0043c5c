package render

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/check"
	"github.com/onceplane/onceplane/lab/journal"
)

// A cause is a problem, told through one run, and the other runs that the same change would mend.
type cause struct {
	run     *check.Run
	problem *check.Problem
	others  []*check.Run
}

// causes gathers the problems of all runs: the clean run's, then those that did damage, then the rest.
func causes(r *check.Report) []*cause {
	var all []*cause
	for _, run := range everyRun(r) {
		for i := range run.Problems {
			problem := &run.Problems[i]
			at := slices.IndexFunc(all, func(c *cause) bool { return sameCause(c.problem, problem) })
			if at < 0 {
				at, all = len(all), append(all, &cause{run: run, problem: problem})
			}
			c := all[at]
			if !slices.Contains(c.others, run) {
				c.others = append(c.others, run)
			}
			if harm(run, problem) > harm(c.run, c.problem) {
				c.run, c.problem = run, problem // damage teaches more than a near miss
			}
		}
	}
	for _, c := range all {
		c.others = slices.DeleteFunc(c.others, func(run *check.Run) bool { return run == c.run })
	}
	order := func(c *cause) int {
		place := 0
		if c.run != &r.Clean {
			place = 2 + 2*rank(c.problem.Outcome)
		}
		if c.problem.Cost == "" {
			place++
		}
		return place
	}
	slices.SortStableFunc(all, func(a, b *cause) int { return cmp.Compare(order(a), order(b)) })
	return all
}

// harm is 2 for damage that is left, 1 for work that was done twice and then cleaned up, and 0 for a near miss.
func harm(run *check.Run, problem *check.Problem) int {
	done := slices.DeleteFunc(slices.Clone(run.Entries), func(e journal.Entry) bool { return !e.Committed || !slices.Contains(problem.Requests, e.Seq) })
	switch {
	case problem.Cost != "":
		return 2
	case problem.Rule != "" && len(done) > 1:
		return 1
	}
	return 0
}

// sameCause reports whether one change to the client would mend both. A rule's fix may name the operation.
func sameCause(a, b *check.Problem) bool {
	return a.Title == b.Title && (a.Rule != "" || a.Fix == b.Fix)
}

func (p *page) cause(r *check.Report, c *cause) {
	run, problem := c.run, c.problem
	label := span{string(problem.Outcome) + ": ", inkOf(run)}
	if run == &r.Clean {
		label = span{"clean run: ", red}
	} else if run.Outcome == check.Held {
		label = span{"Warning: ", yellow}
	}
	p.paragraph(label, span{problem.Title, bold})
	if run != &r.Clean {
		p.field("Run", name(run)+": "+run.Scenario.Story+".")
	}
	if problem.Cost != "" {
		p.paragraph(margin("Cost"), span{problem.Cost + ".", red})
	}
	p.requests(run, problem)

	why := problem.Message
	if problem.Cost != "" {
		why, _, _ = strings.Cut(why, " Cost: ") // the verdict's own count, which the line above has bettered
	}
	p.field("Why", why)
	if problem.Cause != "" {
		p.field("Cause", problem.Cause)
	}
	p.field("Fix", problem.Fix)
	switch {
	case problem.Rule != "":
		p.field("Rule", problem.Rule)
	case problem.Outcome != check.Unsafe && len(run.Sent) == 0:
		p.output(run)
	}
	if len(c.others) > 0 {
		p.field("Also in", english.Plural(len(c.others), "more run", "")+": "+listRuns(c.others))
	}
	if run != &r.Clean && run.Exit.Duration > 0 {
		p.repeat(r, run)
	}
}

// listRuns names runs briefly: with their scenarios if they are few, and otherwise by operation.
func listRuns(runs []*check.Run) string {
	const few, most = 4, 5
	var operations []string
	scenarios := map[string][]string{}
	for _, run := range runs {
		if scenarios[run.Operation] == nil {
			operations = append(operations, run.Operation)
		}
		scenarios[run.Operation] = append(scenarios[run.Operation], run.Scenario.Name)
	}
	var parts []string
	for _, operation := range operations[:min(len(operations), most)] {
		switch under := scenarios[operation]; {
		case operation == check.EveryOperation:
			parts = append(parts, under...)
		case len(runs) <= few:
			parts = append(parts, operation+" under "+english.WordSeries(slices.Compact(under), "and"))
		default:
			parts = append(parts, fmt.Sprintf("%d of %s", len(under), operation))
		}
	}
	if len(operations) > most {
		parts = append(parts, "and those of "+english.Plural(len(operations)-most, "more operation", ""))
	}
	return strings.Join(parts, ", ") + "."
}

// output shows the end of what the command printed: more of it where it is the only clue.
func (p *page) output(run *check.Run) {
	most := 8
	if run.Outcome == "" {
		most = 40
	}
	lines := outputLines(run.Exit.Output)
	label := margin("Output")
	if len(lines) > most || run.Exit.Omitted > 0 {
		p.line(label, span{"(only its end is shown)", faint})
		label, lines = margin(""), lines[max(0, len(lines)-most):]
	}
	for _, line := range lines {
		p.line(label, span{"| ", faint}, span{text: clip(line, 4*p.Width)})
		label = margin("")
	}
}

// repeat shows the command that does just this run again, in a form that can be pasted.
func (p *page) repeat(r *check.Report, run *check.Run) {
	label, indent := margin("Repeat"), margin("").text
	text := title(r)
	used := width(label.text + text)
	parts := r.Options.Repeat(run)
	for i, part := range parts {
		room := p.Width
		if i < len(parts)-1 {
			room -= width(` \`)
		}
		if used += 1 + width(part); used > room && runtime.GOOS != "windows" {
			text, used = text+" \\\n"+indent+part, width(indent+part)
		} else {
			text += " " + part
		}
	}
	// A script's own lines must stay as they are, inside their quotes.
	for line := range strings.SplitSeq(text, "\n") {
		p.line(label, span{line, cyan})
		label = span{}
	}
}
