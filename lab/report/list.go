package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/onceplane/onceplane/lab/run"
)

// list shows the planned runs by scenario, for --list.
func list(report *run.Report, style Style) string {
	p := &page{Style: style, method: report.Method}
	for _, scenario := range report.Method.Scenarios {
		runs := slices.DeleteFunc(slices.Clone(report.Runs), func(r *run.Run) bool { return r.Scenario.Name != scenario.Name })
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

// operationsOf names those that the runs hit, which are in the order of the plan.
func operationsOf(runs []*run.Run) (names []string) {
	for len(runs) > 0 {
		operation := runs[0].Operation
		same := 1
		for same < len(runs) && runs[same].Operation == operation {
			same++
		}
		switch {
		case operation == run.EveryOperation:
			operation = "every request"
		case same > 1:
			operation += fmt.Sprintf(" (%d requests)", same)
		}
		names = append(names, operation)
		runs = runs[same:]
	}
	return names
}
