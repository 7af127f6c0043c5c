package observer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/evidence/field"
)

// readJSON takes a valid document. Its shape is the user's, and so is not known.
func readJSON(text string) *state {
	var document any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&document) // Read has checked it

	s := newState()
	s.addJSON("", document)
	return s
}

func (s *state) addJSON(path string, value any) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, element := range value {
			s.addItem(path, cellsOf("", element))
		}
	case map[string]any:
		for name, member := range value {
			if isMadeUp(name) { // the object is a list by id
				s.addItem(path, append(item{{"id", name}}, cellsOf("", member)...))
			} else {
				s.addJSON(join(path, name), member)
			}
		}
	default:
		s.addValue(path, fmt.Sprint(value))
	}
}

func (s *state) addItem(list string, i item) {
	list = cmp.Or(list, "items")
	s.lists[list] = append(s.lists[list], i)
}

func (s *state) addValue(path, value string) {
	role := field.RoleOf(path, value)
	number, isNumber := field.Number(value)
	switch {
	case role == field.Time:
	case isNumber:
		s.numbers[path] = number
	default:
		s.values[path] = field.WithoutTimes(value)
	}
}

// cellsOf flattens an item.
func cellsOf(path string, value any) item {
	var cells item
	switch value := value.(type) {
	case nil:
	case []any:
		for _, element := range value {
			cells = append(cells, cellsOf(path, element)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			cells = append(cells, cellsOf(join(path, name), value[name])...)
		}
	default:
		cells = item{{path, field.WithoutTimes(fmt.Sprint(value))}}
	}
	return cells
}

func join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// isMadeUp is true of a name such as ord_17, which a server has made up.
func isMadeUp(name string) bool {
	return strings.ContainsAny(name, "0123456789") && !ordinaryName.MatchString(name)
}
