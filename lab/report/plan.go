package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/run"
)

// list shows the planned runs by scenario, for --list.
func list(report *run.Report, style Style) string {
	p := &page{Style: style, method: report.Method}
	for _, scenario := range report.Method.Scenarios {
		runs := xslices.Where(report.Runs, func(r *run.Run) bool { return r.Scenario.Name == scenario.Name })
		if len(runs) == 0 {
			continue
		}
		var estimate time.Duration
		for _, r := range runs {
			estimate += report.EstimateOf(r)
		}
		cost := fmt.Sprintf("%s, %s, about %s", english.Plural(len(runs), "run", ""),
			english.Plural(plannedExecutions(report, runs), "execution", ""), roundedEstimate(estimate))
		p.line(span{"  " + pad(scenario.Name, nameWidth+gap), bold}, span{text: cost})
		p.paragraph(span{text: pad("", 2+gap)}, span{strings.Join(operationsOf(runs), ", "), faint})
	}
	return p.String()
}

// operationsOf names those that the runs hit.
func operationsOf(runs []*run.Run) (names []string) {
	operations, groups := xslices.Group(runs, operationOf)
	for _, operation := range operations {
		switch {
		case operation == run.EveryOperation:
			operation = "every request"
		case len(groups[operation]) > 1:
			operation += fmt.Sprintf(" (%d requests)", len(groups[operation]))
		}
		names = append(names, operation)
	}
	return names
}

// planText says what the clean run did, and what follows.
func planText(report *run.Report, style Style) string {
	p := &page{Style: style, method: report.Method}
	writes := xslices.Map(report.Clean.Writes(), func(op *journal.Operation) string { return op.ID })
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
