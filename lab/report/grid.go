package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/run"
)

// A grid is the runs of a check by operation and scenario.
type grid struct {
	Scenarios []run.Scenario
	Rows      []gridRow
	// Whole are the runs that hit no single operation.
	Whole []*run.Run
}

// A gridRow has a cell for each of the grid's scenarios: the worst of its runs, or nil if it has none.
type gridRow struct {
	Operation string
	Cells     []*run.Run
}

func newGrid(report *run.Report) *grid {
	g := &grid{}
	runs := report.Runs
	g.Scenarios = xslices.Where(report.Method.Scenarios, func(s run.Scenario) bool {
		return slices.ContainsFunc(runs, func(r *run.Run) bool {
			return r.Scenario.Name == s.Name && r.Operation != run.EveryOperation
		})
	})
	for i, r := range runs {
		if r.Operation == run.EveryOperation {
			g.Whole = append(g.Whole, r)
			continue
		}
		if i == 0 || runs[i-1].Operation != r.Operation {
			g.Rows = append(g.Rows, gridRow{r.Operation, make([]*run.Run, len(g.Scenarios))})
		}
		cell := &g.Rows[len(g.Rows)-1].Cells[slices.Index(g.Scenarios, r.Scenario)]
		if *cell == nil || isWorse(report, r, *cell) {
			*cell = r
		}
	}
	return g
}

// isWorse goes by the outcome, and then by whether there is a warning.
func isWorse(report *run.Report, r, other *run.Run) bool {
	if r.Outcome == other.Outcome {
		return len(r.Problems) > 0 && len(other.Problems) == 0
	}
	return report.Method.Rank(r.Outcome) < report.Method.Rank(other.Outcome)
}

func outcomeWord(r *run.Run) string {
	if r.Outcome == "" {
		return "not run"
	}
	return string(r.Outcome)
}

// sign is an outcome in one character.
func (p *page) sign(outcome run.Outcome) string {
	row, _ := p.method.Row(outcome)
	return cmp.Or(row.Sign, "_")
}

// nameWidth is the room for a scenario's name, and gap that between two columns.
const (
	nameWidth = 18
	gap       = 2
)

// grid shows the outcomes in words if they fit the width, and otherwise in signs.
func (p *page) grid(report *run.Report) {
	g := newGrid(report)
	if len(g.Rows) > 0 {
		if !p.gridOfWords(g) {
			p.gridOfSigns(g)
		}
		p.line()
	}
	for _, r := range g.Whole {
		p.line(span{text: "  " + pad(r.Scenario.Name, nameWidth+gap)}, span{outcomeWord(r), p.inkOf(r)})
	}
	if len(g.Whole) > 0 {
		p.line()
	}
}

// gridOfWords has a row for each scenario and a column for each operation. It reports false, and writes
// nothing, if that is too wide.
func (p *page) gridOfWords(g *grid) bool {
	table := [][]span{{{}}} // by row, the header first
	for _, s := range g.Scenarios {
		table = append(table, []span{{text: s.Name}})
	}
	for _, row := range g.Rows {
		table[0] = append(table[0], span{row.Operation, bold})
		for i, r := range row.Cells {
			cell := span{"-", faint}
			if r != nil {
				cell = span{outcomeWord(r), p.inkOf(r)}
			}
			table[i+1] = append(table[i+1], cell)
		}
	}
	widths := make([]int, len(table[0]))
	total := 0
	for column := range widths {
		for _, row := range table {
			widths[column] = max(widths[column], width(row[column].text))
		}
		total += gap + widths[column]
	}
	if total > p.Width {
		return false
	}
	for _, row := range table {
		var spans []span
		owed := gap
		for column, cell := range row {
			spans = append(spans, span{text: pad("", owed)}, cell)
			owed = widths[column] - width(cell.text) + gap
		}
		p.line(spans...)
	}
	return true
}

// gridOfSigns has a row for each operation. The scenarios' names step down above their columns, from the right,
// so that each has the room to the left of its own.
func (p *page) gridOfSigns(g *grid) {
	margin := 0
	for _, row := range g.Rows {
		margin = max(margin, width(row.Operation))
	}
	margin = gap + max(min(margin, p.Width-2*gap-2*len(g.Scenarios)), nameWidth) + gap
	for i, s := range slices.Backward(g.Scenarios) {
		rules := " +" + strings.Repeat(" |", len(g.Scenarios)-1-i)
		p.line(span{text: pad("", margin+2*i-width(s.Name)-1)}, span{s.Name, bold}, span{rules, faint})
	}
	var seen []*run.Run
	for _, row := range g.Rows {
		spans := []span{{text: "  " + pad(clip(row.Operation, margin-2*gap), margin-gap-1)}}
		for _, r := range row.Cells[:lastRun(row.Cells)+1] {
			if r == nil {
				spans = append(spans, span{text: "  "})
				continue
			}
			spans = append(spans, span{" " + p.sign(r.Outcome), p.inkOf(r)})
			seen = append(seen, r)
		}
		p.line(spans...)
	}
	slices.SortStableFunc(seen, func(a, b *run.Run) int { return p.method.Rank(a.Outcome) - p.method.Rank(b.Outcome) })
	var legend []string
	for _, r := range slices.CompactFunc(seen, func(a, b *run.Run) bool { return a.Outcome == b.Outcome }) {
		legend = append(legend, p.sign(r.Outcome)+" "+outcomeWord(r))
	}
	p.line()
	p.paragraph(span{text: "  "}, span{strings.Join(legend, "   "), faint})
}

func lastRun(cells []*run.Run) int {
	last := len(cells) - 1
	for cells[last] == nil {
		last--
	}
	return last
}
