package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// findViews finds, among collections of one noun, those that are views of another.
func findViews(alike []*Collection) {
	lacks := func(c *Collection, role Role) int {
		if c.Has(role) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(alike, func(a, b *Collection) int {
		return cmp.Or(a.Scope-b.Scope, a.Depth-b.Depth, lacks(a, Create)-lacks(b, Create), lacks(a, Get)-lacks(b, Get))
	})
	for i, c := range alike {
		primary := xslices.First(alike[:i], func(other *Collection) bool { return !other.IsView() && c.isViewOf(other) })
		if primary == nil {
			continue
		}
		c.Primary = primary
		if c.IDs[0].Parameter == "" || c.Item == nil {
			c.IDs[0].Member = primary.IDs[0].Member
		}
	}
}

// findGatherers finds, among collections of one noun, those that nothing fills and that are wider than one which can be.
func findGatherers(alike []*Collection) {
	for _, wide := range alike {
		if wide.IsView() || wide.Creatable || wide.Singleton {
			continue
		}
		for _, narrow := range alike {
			if narrow.IsView() || !narrow.makesObjects() || !wide.isWiderThan(narrow) {
				continue
			}
			wide.Gathers = append(wide.Gathers, narrow)
			wide.IDs[0].Member = cmp.Or(wide.IDs[0].Member, narrow.IDs[0].Member)
		}
	}
}

// makesObjects is false of a collection whose create only links an object that exists, as a team's members do.
func (c *Collection) makesObjects() bool {
	create := c.First(Create)
	if create == nil || create.Input().Member(c.Noun+"id") != nil && !c.IDIsName() {
		return false
	}
	hasValues := len(create.Input().Members()) > 0 && c.Has(Get)
	return !isListOfMany(create.Success.Schema, c.Noun) && (!create.reachesItem() || hasValues)
}

func (c *Collection) isWiderThan(narrow *Collection) bool {
	isDeeper := c.Scope < narrow.Scope || len(c.IDs) > 1 // as /repos/{owner}/{repo} is beside /user/repos
	shared := max(overlap(c.Item, narrow.Item), overlap(narrow.Item, c.Item))
	isAlike := c.untyped || isSameKind(c.Item, narrow.Item) || shared > 0.8
	hasItsWord := xslices.Last(c.steps).word != "" && xslices.Last(c.steps).word == xslices.Last(narrow.steps).word
	return isDeeper && narrow.steps.startsWith(c.steps.scope()) && hasItsWord && len(narrow.IDs) == 1 && isAlike
}

// isTwinOf is true of /snapshots beside /snapshot, where only the latter has a create.
func (c *Collection) isTwinOf(other *Collection) bool {
	isBeside := c.Depth > 0 && c.Depth == other.Depth && c.steps.startsWith(other.steps.parent())
	return isBeside && !c.steps.endsInParameter() && !other.steps.endsInParameter() && !c.Has(Create) && other.Has(Create)
}

func (c *Collection) isViewOf(other *Collection) bool {
	if len(c.IDs) != 1 || len(other.IDs) != 1 {
		return false
	}
	id := other.IDs[0].Member
	isDeeper := c.Scope > other.Scope
	switch {
	case c.isTwinOf(other):
		return true
	case !other.Has(Get) || !c.steps.startsWith(other.steps.scope()):
		return false
	case c.Item == nil && c.Has(List) && !c.Has(Create):
		return isDeeper && other.Has(Create)
	case !isSameKind(c.Item, other.Item) || c.IDs[0].Member != id && c.IDs[0].Parameter != "":
		return false
	case !c.Has(Create):
		return isDeeper || c.Has(Get) && !c.Has(Update) || len(c.Operations) == 1 && isOneOf(c.Noun, jobNouns)
	}
	// Where the client picks the id, two parents may each have an item of that id.
	clientPicks := c.First(Create).Method != http.MethodPost || !strings.HasSuffix(naming.Fold(id), "id")
	return !clientPicks && (isDeeper || !c.Has(Get))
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
