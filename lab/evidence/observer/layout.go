package observer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/evidence/field"
)

// A layout says which lines of an output are counters, such as "orders 3". All others are the items of one list.
// One output cannot show that, so it is learned from the clean runs.
type layout struct {
	bareHeader string
	// counters has how many lines of each name are counters.
	counters map[string]int
	// constant are the names of the counters that every output had.
	constant []string
}

func newLayout(first, second Span) *layout {
	var tables [][]line
	for _, output := range []Output{first.Start, first.End, second.Start, second.End} {
		lines, _ := readLines(output.text)
		tables = append(tables, lines)
	}
	l := &layout{bareHeader: bareHeader(tables), counters: map[string]int{}}
	start1 := byName(tables[0])
	end1 := byName(tables[1])
	start2 := byName(tables[2])
	end2 := byName(tables[3])
	for name, lines := range end1 {
		count := len(lines)
		switch {
		case len(lines[0].numbers) == 0 || len(end2[name]) != count:
		case len(start1[name]) == count && len(start2[name]) == count:
			l.counters[name] = count
			if !isMadeUp(name) && !lines[0].startsWithID {
				l.constant = append(l.constant, name)
			}
		case mayAppear(lines) && isOneNumberOrAbsent(start1[name], start2[name], end2[name]):
			if total(end1[name])-total(start1[name]) == total(end2[name])-total(start2[name]) {
				l.counters[name] = count
			}
		}
	}
	return l
}

// mayAppear is true of a counter that need not be printed while it is zero, as with GROUP BY or a key of Redis.
func mayAppear(lines []line) bool {
	first := lines[0]
	return len(lines) == 1 && len(first.numbers) == 1 && !first.startsWithID && !isMadeUp(first.name)
}

func isOneNumberOrAbsent(outputs ...[]line) bool {
	return xslices.All(outputs, func(lines []line) bool {
		return len(lines) == 0 || len(lines) == 1 && len(lines[0].numbers) > 0
	})
}

func total(lines []line) (sum float64) {
	for _, l := range lines {
		sum += l.numbers[0]
	}
	return Round(sum)
}

func byName(lines []line) map[string][]line {
	_, groups := xslices.Group(lines, func(l line) string { return l.name })
	return groups
}

// read reports false for an output that has none of the counters which the clean runs always had.
func (l *layout) read(text string) (s *state, fits bool) {
	lines, header := readLines(text)
	if len(lines) > 0 && l.bareHeader != "" && lines[0].name == l.bareHeader {
		header = lines[0]
		lines = lines[1:]
	}
	s = newState()
	seen := map[string]int{}
	for _, line := range lines {
		if seen[line.name] >= l.counters[line.name] || len(line.numbers) == 0 {
			s.addItem("lines", line.item(header))
			continue
		}
		seen[line.name]++
		titles := line.titlesOfNumbers(header)
		for column, number := range line.numbers {
			name := cmp.Or(line.name, header.name, "count")
			switch {
			case len(line.numbers) == 1:
			case titles != nil:
				name = strings.TrimSpace(line.name + " " + titles[column])
			default:
				name += fmt.Sprintf(", number %d", column+1)
			}
			if l.counters[line.name] > 1 {
				name += fmt.Sprintf(", line %d", seen[line.name])
			}
			s.numbers[name] = number
		}
	}
	return s, len(l.constant) == 0 || slices.ContainsFunc(l.constant, func(name string) bool { return seen[name] > 0 })
}

// fitsUnder reports whether the header has a title of its own for each cell.
func (l line) fitsUnder(header line) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(header.cells)))) == len(l.cells) &&
		len(header.cells) == len(l.cells)
}

// titlesOfNumbers returns nil if the line does not fit under the header.
func (l line) titlesOfNumbers(header line) (titles []string) {
	if !l.fitsUnder(header) {
		return nil
	}
	for i, value := range l.cells {
		if field.IsNumber(value) {
			titles = append(titles, header.cells[i])
		}
	}
	return titles
}

// item names a line's cells by their columns. If those have no titles, a number in the first is taken for the row's id.
func (l line) item(header line) item {
	cells := make(item, len(l.cells))
	hasTitles := l.fitsUnder(header)
	for i, value := range l.cells {
		cells[i] = cell{"column " + strconv.Itoa(i+1), value}
		if hasTitles {
			cells[i].name = header.cells[i]
		}
	}
	if len(l.numbers) > 0 && (l.startsWithID || l.name == "") {
		cells[0].name = "id"
	}
	return cells
}
