package render

import (
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/check"
)

// A grid is the runs of a check by operation and scenario.
type grid struct {
	Scenarios []check.Scenario
	Rows      []gridRow
	// Whole are the runs that hit no single operation.
	Whole []*check.Run
}

// A gridRow has a cell for each of the grid's scenarios: the worst of its runs, or nil if it has none.
type gridRow struct {
	Operation string
	Cells     []*check.Run
}

func newGrid(r *check.Report) *grid {
	g, runs := &grid{}, r.Runs
	g.Scenarios = slices.DeleteFunc(slices.Clone(r.Options.Scenarios()), func(s check.Scenario) bool {
		return !slices.ContainsFunc(runs, func(run *check.Run) bool { return run.Scenario.Name == s.Name && run.Operation != check.EveryOperation })
	})
	for i, run := range runs {
		if run.Operation == check.EveryOperation {
			g.Whole = append(g.Whole, run)
			continue
		}
		if i == 0 || runs[i-1].Operation != run.Operation {
			g.Rows = append(g.Rows, gridRow{run.Operation, make([]*check.Run, len(g.Scenarios))})
		}
		cell := &g.Rows[len(g.Rows)-1].Cells[slices.IndexFunc(g.Scenarios, func(s check.Scenario) bool { return s.Name == run.Scenario.Name })]
		if *cell == nil || rank(run.Outcome) < rank((*cell).Outcome) {
			*cell = run
		}
	}
	return g
}

// rank puts the worst outcome first, and a run that was not made last.
func rank(outcome check.Outcome) int { return slices.Index(append(check.Outcomes(), ""), outcome) }

func word(run *check.Run) string {
	if run.Outcome == "" {
		return "not run"
	}
	return string(run.Outcome)
}

// sign is an outcome in one character.
func sign(outcome check.Outcome) string {
	return map[check.Outcome]string{
		check.Unsafe: "U", check.LostWrite: "L", check.BrokeOnReplay: "R", check.Brittle: "B",
		check.Inconclusive: "?", check.GaveUp: "g", check.Recovered: ".", check.NotTested: "~", "": "_",
		check.Broken: "B", check.Held: ".",
	}[outcome]
}

const gap = 2

// grid shows the outcomes in words if they fit the width, and otherwise in signs.
func (p *page) grid(r *check.Report) {
	g := newGrid(r)
	if len(g.Rows) > 0 {
		if !p.gridOfWords(g) {
			p.gridOfSigns(g)
		}
		p.line()
	}
	for _, run := range g.Whole {
		p.line(span{text: "  " + pad(run.Scenario.Name, len("drop_then_throttle")+gap)}, span{word(run), inkOf(run)})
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
		for i, run := range row.Cells {
			cell := span{"-", faint}
			if run != nil {
				cell = span{word(run), inkOf(run)}
			}
			table[i+1] = append(table[i+1], cell)
		}
	}
	widths, total := make([]int, len(table[0])), 0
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
			spans, owed = append(spans, span{text: pad("", owed)}, cell), widths[column]-width(cell.text)+gap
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
	margin = gap + max(min(margin, p.Width-2*gap-2*len(g.Scenarios)), len("drop_then_throttle")) + gap
	for i, s := range slices.Backward(g.Scenarios) {
		p.line(span{text: pad("", margin+2*i-width(s.Name)-1)}, span{s.Name, bold}, span{" +" + strings.Repeat(" |", len(g.Scenarios)-1-i), faint})
	}
	var seen []*check.Run
	for _, row := range g.Rows {
		spans := []span{{text: "  " + pad(clip(row.Operation, margin-2*gap), margin-gap-1)}}
		for _, run := range row.Cells[:lastRun(row.Cells)+1] {
			if run == nil {
				spans = append(spans, span{text: "  "})
				continue
			}
			spans, seen = append(spans, span{" " + sign(run.Outcome), inkOf(run)}), append(seen, run)
		}
		p.line(spans...)
	}
	slices.SortStableFunc(seen, func(a, b *check.Run) int { return rank(a.Outcome) - rank(b.Outcome) })
	var legend []string
	for _, run := range slices.CompactFunc(seen, func(a, b *check.Run) bool { return a.Outcome == b.Outcome }) {
		legend = append(legend, sign(run.Outcome)+" "+word(run))
	}
	p.line()
	p.paragraph(span{text: "  "}, span{strings.Join(legend, "   "), faint})
}

func lastRun(cells []*check.Run) int {
	last := len(cells) - 1
	for cells[last] == nil {
		last--
	}
	return last
}
