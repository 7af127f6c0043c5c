// Package suggest words the message for a misspelt name. It imports nothing else
// of this module.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	listAllUpTo = 20 // a set this small is shown whole when nothing is near
	nearest     = 3
	longestName = 80
)

// Unknown says that name is no known noun, and offers the known names nearest to it.
func Unknown(noun, name string, known []string) string {
	name = fmt.Sprintf("%.*s", longestName, name)
	message := fmt.Sprintf("there is no %s %q", noun, name)
	names := near(name, known)
	if len(names) > 0 {
		return message + "; did you mean " + strings.Join(names, " or ") + "?"
	}
	if len(known) > 0 && len(known) <= listAllUpTo {
		return message + "; use one of " + strings.Join(known, ", ")
	}
	return message
}

func near(name string, known []string) []string {
	name = strings.ToLower(name)
	distance := map[string]int{}
	var names []string
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		d := levenshtein.ComputeDistance(name, lower)
		if d <= max(2, len(name)/3) || len(name) > 2 && strings.Contains(lower, name) {
			distance[candidate] = d
			names = append(names, candidate)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return names[:min(len(names), nearest)]
}
