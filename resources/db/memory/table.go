package memory

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/btree"
)

// rowOverhead is about what a row takes beside its text: its struct, and its places in a map and a few trees.
const rowOverhead = 384

// A table has rows by their keys, and keeps its indexes in step. A row never changes: a write replaces it.
type table[K comparable, R any] struct {
	rows    map[K]*R
	indexes []*index[R]
	key     func(*R) K
	// size is the length of a row's text, and bytes is what all rows take.
	size  func(*R) int
	bytes int64
}

func newTable[K comparable, R any](key func(*R) K, size func(*R) int) *table[K, R] {
	return &table[K, R]{rows: map[K]*R{}, key: key, size: size}
}

// An index has those of a table's rows that pass has, in the order of compare. No two may be equal.
type index[R any] struct {
	tree    *btree.BTreeG[*R]
	compare func(a, b *R) int
	has     func(*R) bool
	// near is where the last row was put. Most are put at the end of a list, so the next one's search starts there.
	near btree.PathHint
}

// index adds an index to a table that is empty. A nil has passes every row.
func (tb *table[K, R]) index(compare func(a, b *R) int, has func(*R) bool) *index[R] {
	less := func(a, b *R) bool { return compare(a, b) < 0 }
	i := &index[R]{tree: btree.NewBTreeGOptions(less, btree.Options{NoLocks: true}), compare: compare, has: has}
	tb.indexes = append(tb.indexes, i)
	return i
}

// get returns a copy of a row, and whether there is one.
func (tb *table[K, R]) get(t *tx, key K) (R, bool) { return tb.read(t, tb.rows[key]) }

// read is get for a row that has been found, or nil.
func (tb *table[K, R]) read(t *tx, row *R) (copied R, found bool) {
	t.cost++
	if row == nil {
		return copied, false
	}
	t.cost.AddBytes(tb.size(row))
	return *row, true
}

// put adds a row, or replaces the one with its key.
func (tb *table[K, R]) put(t *tx, row *R) {
	t.cost.AddBytes(tb.size(row))
	tb.write(t, tb.rows[tb.key(row)], row)
}

// delete removes a row, if there is one.
func (tb *table[K, R]) delete(t *tx, key K) { tb.write(t, tb.rows[key], nil) }

// deleteAll removes the rows, which may come from one of its indexes, and returns how many they were.
func (tb *table[K, R]) deleteAll(t *tx, rows iter.Seq[*R]) int {
	all := slices.Collect(rows)
	for _, row := range all {
		tb.write(t, row, nil)
	}
	return len(all)
}

func (tb *table[K, R]) write(t *tx, old, next *R) {
	t.changing(func() { tb.swap(next, old) })
	tb.swap(old, next)
}

// swap puts one row in the place of another with the same key. Either may be nil.
func (tb *table[K, R]) swap(old, next *R) {
	if old != nil {
		tb.bytes -= int64(tb.size(old) + rowOverhead)
	}
	if next != nil {
		tb.bytes += int64(tb.size(next) + rowOverhead)
		tb.rows[tb.key(next)] = next
	} else if old != nil {
		delete(tb.rows, tb.key(old))
	}
	for _, i := range tb.indexes {
		adding := i.holds(next)
		if i.holds(old) && (!adding || i.compare(old, next) != 0) {
			i.tree.Delete(old)
		}
		if adding {
			i.tree.SetHint(next, &i.near)
		}
	}
}

func (i *index[R]) holds(row *R) bool { return row != nil && (i.has == nil || i.has(row)) }

// from yields the rows from the place of start on, for as long as they pass within.
func (i *index[R]) from(start *R, descending bool, within func(*R) bool) iter.Seq[*R] {
	return func(yield func(*R) bool) {
		visit := func(row *R) bool { return within(row) && yield(row) }
		if descending {
			i.tree.Descend(start, visit)
		} else {
			i.tree.Ascend(start, visit)
		}
	}
}

// own replaces the texts with copies, which share one allocation. A caller's text may be a slice of a large request,
// which a row must not keep alive.
func own(texts ...*string) {
	size := 0
	for _, text := range texts {
		size += len(*text)
	}
	var all strings.Builder
	all.Grow(size)
	for _, text := range texts {
		start := all.Len()
		all.WriteString(*text)
		*text = all.String()[start:]
	}
}
