package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostSegments = 16
	// The weights of a route's likeness to a request. An equal segment counts 1.
	leastAlike = 0.6  // of two segments that count as one misspelt
	unmatched  = -0.1 // a segment that only one of the two has
	sameMethod = 0.05
)

// Route returns the route that is most like a request, or nothing if none is like it at all. A route is a
// method and a pattern, as in "GET /volumes/{id}".
func Route(method, path string, routes []string) (nearest string) {
	path = fmt.Sprintf("%.*s", 4*longestName, strings.ToLower(path))
	asked := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	asked = asked[:min(len(asked), mostSegments)]
	best := 2 * sameMethod
	for _, route := range routes {
		routeMethod, pattern, _ := strings.Cut(route, " /")
		score := likeness(asked, strings.Split(strings.ToLower(pattern), "/"))
		if routeMethod == method {
			score += sameMethod
		}
		if score > best {
			nearest = route
			best = score
		}
	}
	return nearest
}

// likeness is the score of the best alignment of two lists of segments.
func likeness(asked, pattern []string) float64 {
	row := make([]float64, len(pattern)+1)
	for j := range row {
		row[j] = float64(j) * unmatched
	}
	for _, segment := range asked {
		diagonal := row[0]
		row[0] += unmatched
		for j, wanted := range pattern {
			above := row[j+1]
			row[j+1] = max(above+unmatched, row[j]+unmatched, diagonal+alike(segment, wanted))
			diagonal = above
		}
	}
	return row[len(pattern)]
}

func alike(segment, wanted string) float64 {
	if strings.HasPrefix(wanted, "{") {
		return 0
	}
	score := 1 - float64(levenshtein.ComputeDistance(segment, wanted))/float64(max(len(segment), len(wanted)))
	if score < leastAlike {
		return 2 * unmatched
	}
	return score
}
