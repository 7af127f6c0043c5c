package memory

import (
	"cmp"
	"strings"

	"github.com/onceplane/onceplane/resources/db/store"
)

type rangeKey struct {
	pool string
	low  int64
}

type rangeTable struct {
	*table[rangeKey, store.AddressRange]
	byPool *index[store.AddressRange]
}

func newRangeTable() rangeTable {
	tb := newTable(func(r *store.AddressRange) rangeKey { return rangeKey{r.Pool, r.Low} }, func(r *store.AddressRange) int { return len(r.Pool) })
	return rangeTable{tb, tb.index(func(a, b *store.AddressRange) int {
		return cmp.Or(strings.Compare(a.Pool, b.Pool), cmp.Compare(a.Low, b.Low))
	}, nil)}
}

func (t *tx) LastRange(pool string, n int64) (store.AddressRange, bool, error) {
	below := t.ranges.byPool.from(&store.AddressRange{Pool: pool, Low: n}, true, func(r *store.AddressRange) bool { return r.Pool == pool })
	r, found := t.ranges.read(t, first(below))
	return r, found, nil
}

func (t *tx) AddRange(r store.AddressRange) error {
	if t.ranges.rows[rangeKey{r.Pool, r.Low}] == nil {
		own(&r.Pool)
		t.ranges.put(t, &r)
	}
	return nil
}

func (t *tx) DeleteRange(pool string, low int64) error {
	t.ranges.delete(t, rangeKey{pool, low})
	return nil
}
