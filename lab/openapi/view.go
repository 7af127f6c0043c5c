package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// findHomes finds, among collections of one noun, those that are views of another.
func findHomes(alike []*Collection) {
	slices.SortStableFunc(alike, func(a, b *Collection) int {
		return cmp.Or(a.Scope-b.Scope, a.Depth-b.Depth, b.count(Create)-a.count(Create), b.count(Get)-a.count(Get))
	})
	for i, c := range alike {
		for _, home := range alike[:i] {
			if home.Home == home && c.Home == c && c.isViewOf(home) {
				if c.Home = home; c.IDs[0].Parameter == "" {
					c.IDs[0].Member = home.IDs[0].Member
				}
			}
		}
	}
}

func (c *Collection) count(role Role) int { return map[bool]int{true: 1}[c.First(role) != nil] }

// isTwinOf is true of /snapshots beside /snapshot, where only the latter has a create.
func (c *Collection) isTwinOf(home *Collection) bool {
	return c.Depth > 0 && c.Depth == home.Depth && c.steps.startsWith(home.steps[:c.Depth-1]) && !c.steps.endsInParameter() && !home.steps.endsInParameter() &&
		len(c.IDs) == 1 && len(home.IDs) == 1 && c.First(Create) == nil && home.First(Create) != nil
}

func (c *Collection) isViewOf(home *Collection) bool {
	if c.isTwinOf(home) {
		return true
	}
	if c.Singleton || home.Singleton || len(c.IDs) != 1 || len(home.IDs) != 1 || home.First(Get) == nil || !c.steps.startsWith(home.steps.scope()) {
		return false
	}
	create, member := c.First(Create), home.IDs[0].Member
	switch {
	case !isSameKind(c.Item, home.Item) || c.IDs[0].Member != member && c.IDs[0].Parameter != "":
		return false
	case create == nil:
		return c.Scope > home.Scope || c.First(Get) != nil && c.First(Update) == nil || len(c.Operations) == 1 && isOneOf(c.Noun, workNouns)
	}
	clientPicks := create.Method != http.MethodPost || !strings.HasSuffix(schema.Fold(member), "id") // so two parents may each have one of that id
	return !clientPicks && (c.Scope > home.Scope || c.First(Get) == nil)
}

// isSameKind reports whether two schemas describe one kind of object, though a spec may write it out twice.
func isSameKind(a, b *schema.Schema) bool {
	if a == nil || b == nil || a == b {
		return a == b && a != nil
	}
	if a.Name != "" && b.Name != "" {
		return a.Name == b.Name
	}
	return overlap(a, b) > 0.8 && overlap(b, a) > 0.8
}

// overlap is the share of a's members that b has too. It is 0 if they share fewer than two.
func overlap(a, b *schema.Schema) float64 {
	shared := 0
	for _, p := range a.Members() {
		if b.Has(p.Name) {
			shared++
		}
	}
	if shared < 2 {
		return 0
	}
	return float64(shared) / float64(len(a.Members()))
}
