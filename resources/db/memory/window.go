package memory

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/onceplane/onceplane/resources/db/store"
)

// firstSeq is the first position that a window may hold.
func firstSeq(w store.Window) int64 {
	switch {
	case !w.Descending:
		return min(w.After, math.MaxInt64-1) + 1
	case w.After == 0:
		return math.MaxInt64
	}
	return max(w.After, 0) - 1
}

// sorted yields rows that come in any order as an index would: from the window's start, and in its direction.
func sorted[R any](rows iter.Seq[*R], w store.Window, seq func(*R) int64) iter.Seq[*R] {
	compare := cmp.Compare[int64]
	if w.Descending {
		compare = func(a, b int64) int { return cmp.Compare(b, a) }
	}
	start := firstSeq(w)
	rest := only(rows, func(row *R) bool { return compare(seq(row), start) >= 0 })
	return slices.Values(slices.SortedFunc(rest, func(a, b *R) int { return compare(seq(a), seq(b)) }))
}

func only[R any](rows iter.Seq[*R], match func(*R) bool) iter.Seq[*R] {
	return func(yield func(*R) bool) {
		rows(func(row *R) bool { return !match(row) || yield(row) })
	}
}

// cut passes over so many rows, and then yields up to limit, or all if that is 0.
func cut[R any](rows iter.Seq[*R], skip, limit int) iter.Seq[*R] {
	return func(yield func(*R) bool) {
		taken := -skip
		rows(func(row *R) bool {
			taken++
			return taken <= 0 || yield(row) && taken != limit
		})
	}
}

func first[R any](rows iter.Seq[*R]) *R {
	for row := range rows {
		return row
	}
	return nil
}

func count[R any](rows iter.Seq[*R]) (n int) {
	for range rows {
		n++
	}
	return n
}

// documents lists rows that are in the window's order, from its start.
func documents[R any](t *tx, rows iter.Seq[*R], w store.Window, of func(*R) store.Document) (all []store.Document) {
	bytes := 0
	for row := range cut(rows, w.Skip, w.Limit) {
		document := of(row)
		if w.MostBytes > 0 && bytes >= w.MostBytes {
			document.JSON = nil
		}
		bytes += len(document.JSON)
		all = append(all, document)
	}
	t.cost++
	t.cost.AddBytes(bytes)
	return all
}

// anyRow is for an index that has no leading columns.
func anyRow[R any](*R) bool { return true }
