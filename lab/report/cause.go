package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// A cause is a problem, told through one run, and the other runs that the same change would mend.
type cause struct {
	run     *run.Run
	problem *run.Problem
	others  []*run.Run
}

// causes gathers the problems of all runs: the clean run's, then those that did damage, then the rest.
func causes(report *run.Report) []*cause {
	var all []*cause
	for _, r := range report.EveryRun() {
		for i := range r.Problems {
			problem := &r.Problems[i]
			at := slices.IndexFunc(all, func(c *cause) bool { return sameCause(c.problem, problem) })
			if at < 0 {
				at = len(all)
				all = append(all, &cause{run: r, problem: problem})
			}
			c := all[at]
			c.others = xslices.AddNew(c.others, r)
			if harm(r, problem) > harm(c.run, c.problem) {
				c.run = r // damage teaches more than a near miss
				c.problem = problem
			}
		}
	}
	for _, c := range all {
		c.others = slices.DeleteFunc(c.others, func(r *run.Run) bool { return r == c.run })
	}
	order := func(c *cause) int {
		position := 0
		if c.run != &report.Clean {
			position = 2 + 2*report.Method.Rank(c.problem.Outcome)
		}
		if c.problem.Cost == "" {
			position++
		}
		return position
	}
	slices.SortStableFunc(all, func(a, b *cause) int { return cmp.Compare(order(a), order(b)) })
	return all
}

// harm is 2 for damage that is left, 1 for work that was done twice and then cleaned up, and 0 for a near miss.
func harm(r *run.Run, problem *run.Problem) int {
	done := xslices.Where(r.Entries, func(e journal.Entry) bool {
		return e.Committed && slices.Contains(problem.Requests, e.Seq)
	})
	switch {
	case problem.Cost != "":
		return 2
	case problem.Rule != "" && len(done) > 1:
		return 1
	}
	return 0
}

// sameCause reports whether one change to the client would mend both. A rule's fix may name the operation.
func sameCause(a, b *run.Problem) bool {
	return a.Title == b.Title && (a.Rule != "" || a.Fix == b.Fix)
}

func (p *page) cause(report *run.Report, c *cause) {
	r := c.run
	problem := c.problem
	label := span{string(problem.Outcome) + ": ", p.inkOf(r)}
	if r == &report.Clean {
		label = span{"clean run: ", red}
	} else if r.Outcome == report.Method.Good {
		label = span{"Warning: ", yellow}
	}
	p.paragraph(label, span{problem.Title, bold})
	if r != &report.Clean {
		p.field("Run", runName(r)+": "+r.Scenario.Story+".")
	}
	if problem.Cost != "" {
		p.paragraph(margin("Cost"), span{problem.Cost + ".", red})
	}
	p.requests(r, problem)

	p.field("Why", why(problem))
	if problem.Cause != "" {
		p.field("Cause", problem.Cause)
	}
	p.field("Fix", problem.Fix)
	p.offers(problem.Offers)
	row, _ := report.Method.Row(problem.Outcome)
	switch {
	case problem.Rule != "":
		p.field("Rule", problem.Rule)
	case !row.HidesOutput && len(r.Sent) == 0:
		p.output(r)
	}
	if len(c.others) > 0 {
		p.field("Also in", alsoIn(c))
	}
}

// why leaves out the verdict's own count of the damage, which the problem's Cost has bettered.
func why(problem *run.Problem) string {
	if problem.Cost == "" {
		return problem.Message
	}
	message, _, _ := strings.Cut(problem.Message, " Cost: ")
	return message
}

func alsoIn(c *cause) string {
	return english.Plural(len(c.others), "more run", "") + ": " + listRuns(c.others)
}

// offers puts each set of flags on a line of its own, however long, so that it can be pasted.
func (p *page) offers(offers []run.Offer) {
	label := margin("Settle")
	for _, offer := range offers {
		p.paragraph(label, span{text: offer.Condition() + ":"})
		label = margin("")
		p.line(label, span{"  " + offer.Flags, cyan})
	}
}

// listRuns names runs briefly: with their scenarios if they are few, and otherwise by operation.
func listRuns(runs []*run.Run) string {
	const few, most = 4, 5
	operations, groups := xslices.Group(runs, operationOf)
	var parts []string
	for _, operation := range xslices.AtMost(operations, most) {
		under := xslices.Map(groups[operation], func(r *run.Run) string { return r.Scenario.Name })
		switch {
		case operation == run.EveryOperation:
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

func operationOf(r *run.Run) string { return r.Operation }
