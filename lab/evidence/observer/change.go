package observer

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/evidence/field"
)

// A Span is what the observer printed before and after something happened.
type Span struct{ Start, End Output }

// A Change is what happened to the state over a [Span].
type Change struct {
	// Moves has how far each number moved, and how many items each list gained or lost. The numbers in the items of a
	// list are added up, as orders[].amount. What did not move is absent.
	Moves map[string]float64
	// Values has what each other value ended as, and the values in the new items of a list, as orders[].status.
	Values map[string]string
	// Altered names the Values that are not as they were at the start.
	Altered []string
}

func changeBetween(start, end *state) Change {
	c := Change{Moves: map[string]float64{}, Values: maps.Clone(end.values)}
	c.addNumbers(start, -1)
	c.addNumbers(end, +1)
	for name, move := range c.Moves {
		c.Moves[name] = Round(move)
	}
	maps.DeleteFunc(c.Moves, func(_ string, move float64) bool { return move == 0 })

	for name, value := range end.values {
		if start.values[name] != value {
			c.Altered = append(c.Altered, name)
		}
	}
	for list, items := range end.lists {
		for name, values := range valuesIn(list, newItems(start.lists[list], items)) {
			slices.Sort(values)
			c.Values[name] = strings.Join(values, ", ")
			c.Altered = append(c.Altered, name)
		}
	}
	return c
}

func (c *Change) addNumbers(s *state, sign float64) {
	for name, number := range s.numbers {
		c.Moves[name] += sign * number
	}
	for list, items := range s.lists {
		c.Moves[list] += sign * float64(len(items))
		roles := roles{}
		for _, item := range items {
			for _, cell := range item {
				number, isNumber := field.Number(cell.value)
				if isNumber && roles.isCompared(cell.name) && cell.name != "" {
					c.Moves[cellName(list, cell.name)] += sign * number
				}
			}
		}
	}
}

// Round drops the error that binary fractions have.
func Round(number float64) float64 { return math.Round(number*1e6) / 1e6 }

func newItems(before, after []item) []item {
	had := map[string]int{}
	for _, i := range before {
		had[i.text()]++
	}
	var added []item
	for _, i := range after {
		text := i.text()
		if had[text] > 0 {
			had[text]--
		} else {
			added = append(added, i)
		}
	}
	return added
}

// valuesIn gathers the values of items by name. It leaves out numbers, which are added up, and ids.
func valuesIn(list string, items []item) map[string][]string {
	values := map[string][]string{}
	roles := roles{}
	for _, item := range items {
		for _, cell := range item {
			if !field.IsNumber(cell.value) && roles.isCompared(cell.name) && !isMadeUp(cell.value) {
				name := cellName(list, cell.name)
				values[name] = append(values[name], cell.value)
			}
		}
	}
	return values
}

const itemSuffix = "[]"

func cellName(list, cell string) string { return join(list+itemSuffix, cell) }

// ListOf returns the list whose items have the value of this name, or "" if it is no item's.
func ListOf(name string) string {
	list, _, isCell := strings.Cut(name, itemSuffix)
	if !isCell {
		return ""
	}
	return list
}

// roles remembers which names of a list's cells are compared.
type roles map[string]bool

// isCompared is false for what a correct retry may change in an item: its id, its times, and its counts of attempts.
func (r roles) isCompared(name string) bool {
	compared, known := r[name]
	if !known {
		role := field.RoleOf(name, "")
		compared = role == field.Content || role == field.Status
		r[name] = compared
	}
	return compared
}
