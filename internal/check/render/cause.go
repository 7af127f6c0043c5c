package render

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/check"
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
			at := slices.IndexFunc(all, func(c *cause) bool { return c.problem.Title == problem.Title && c.problem.Fix == problem.Fix })
			if at < 0 {
				at, all = len(all), append(all, &cause{run: run, problem: problem})
			}
			c := all[at]
			if !slices.Contains(c.others, run) {
				c.others = append(c.others, run)
			}
			if c.problem.Cost == "" && problem.Cost != "" {
				c.run, c.problem = run, problem // damage teaches more than a near miss
			}
		}
	}
	for _, c := range all {
		c.others = slices.DeleteFunc(c.others, func(run *check.Run) bool { return run == c.run })
	}
	rank := func(c *cause) int {
		if c.problem.Cost != "" {
			return slices.Index(check.Outcomes(), c.run.Outcome) * 2
		}
		return slices.Index(check.Outcomes(), c.run.Outcome)*2 + 1
	}
	slices.SortStableFunc(all, func(a, b *cause) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

func (p *page) cause(r *check.Report, c *cause) {
	run, problem := c.run, c.problem
	label := span{string(run.Outcome) + ": ", inkOf(run)}
	if run == &r.Clean {
		label = span{"clean run: ", red}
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
	p.field("Fix", problem.Fix)
	if problem.Rule != "" {
		p.field("Rule", problem.Rule)
	} else if run.Outcome != check.Unsafe {
		p.output(run)
	}
	if len(c.others) > 0 {
		p.field("Also in", english.Plural(len(c.others), "more run", "")+": "+listRuns(c.others))
	}
	if run != &r.Clean {
		p.repeat(r, run)
	}
}

// listRuns names runs briefly: with their scenarios if they are few, and otherwise by operation.
func listRuns(runs []*check.Run) string {
	const few = 4
	var operations []string
	scenarios := map[string][]string{}
	for _, run := range runs {
		if scenarios[run.Operation] == nil {
			operations = append(operations, run.Operation)
		}
		scenarios[run.Operation] = append(scenarios[run.Operation], run.Scenario.Name)
	}
	var parts []string
	for _, operation := range operations {
		if len(runs) <= few {
			parts = append(parts, operation+" under "+english.WordSeries(scenarios[operation], "and"))
		} else {
			parts = append(parts, fmt.Sprintf("%d of %s", len(scenarios[operation]), operation))
		}
	}
	return strings.Join(parts, ", ") + "."
}

// output shows the end of what the command printed: more of it where it is the only clue.
func (p *page) output(run *check.Run) {
	most := 8
	if run.Outcome == "" {
		most = 40
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(run.Exit.Output)
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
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
	text, used := "onceplane check", width(label.text+"onceplane check")
	parts := append(r.Options.Repeat(run), append([]string{"--"}, r.Options.Command...))
	for i, words := range parts {
		part, room := shellescape.QuoteCommand(words), p.Width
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
