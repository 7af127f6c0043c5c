package memory

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/resources/db/store"
)

// candidates yields at least the rows that match. If they are in order, they also start where the window does.
func (t *tx) candidates(q *store.ResourceQuery) (rows iter.Seq[*store.Resource], inOrder bool) {
	tb := t.resources
	start := &store.Resource{Brief: store.Brief{Type: q.Type}}
	switch {
	case q.IDs != nil:
		return func(yield func(*store.Resource) bool) {
			for _, id := range slices.Compact(slices.Sorted(slices.Values(q.IDs))) {
				if r := tb.rows[id]; r != nil && !yield(r) {
					return
				}
			}
		}, false
	case q.Type == "":
		return maps.Values(tb.rows), false
	case q.Parent == nil:
		return tb.byList.from(start, false, func(r *store.Resource) bool { return r.Type == q.Type }), false
	}
	start.Parent = *q.Parent
	start.Seq = firstSeq(q.Window)
	index := tb.byList
	compare := compareList
	if len(q.Names) == 1 && len(q.Names[0]) == 1 {
		index = tb.byName
		compare = compareName
		start.Name = q.Names[0][0]
	} else if len(q.Statuses) == 1 {
		index = tb.byStatus
		compare = compareStatus
		start.Status = q.Statuses[0]
	}
	return index.from(start, q.Descending, func(r *store.Resource) bool { return compare(r, start) == 0 }), true
}

// matching is candidates with no others.
func (t *tx) matching(q *store.ResourceQuery) (rows iter.Seq[*store.Resource], inOrder bool) {
	rows, inOrder = t.candidates(q)
	return only(rows, func(r *store.Resource) bool {
		return cmp.Or(q.Type, r.Type) == r.Type && r.Type != q.NotType && (q.Parent == nil || r.Parent == *q.Parent) &&
			(q.Statuses == nil || slices.Contains(q.Statuses, r.Status)) && (q.NotStatus == "" || r.Status != q.NotStatus) &&
			fitsAny(q.Names, r.Name) && (q.IDLike == nil || fitsAny(q.IDLike, strings.ToLower(r.ID))) &&
			(q.IDNotLike == nil || !q.IDNotLike.Matches(strings.ToLower(r.ID))) &&
			(q.ParentLike == nil || q.ParentLike.Matches(r.Parent)) && (q.ParentNotLike == nil || !q.ParentNotLike.Matches(r.Parent)) &&
			(q.DocumentLike == nil || fitsAny(q.DocumentLike, string(r.Document)))
	}), inOrder
}

func fitsAny(patterns []store.Pattern, text string) bool {
	return patterns == nil || slices.ContainsFunc(patterns, func(p store.Pattern) bool { return p.Matches(text) })
}

// listed yields the rows that match, from the window's start and in its order.
func (t *tx) listed(q *store.ResourceQuery) iter.Seq[*store.Resource] {
	rows, inOrder := t.matching(q)
	if inOrder {
		return rows
	}
	return sorted(rows, q.Window, resourceSeq)
}
