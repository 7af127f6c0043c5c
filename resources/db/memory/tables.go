package memory

import (
	"cmp"
	"iter"
	"maps"

	"github.com/onceplane/onceplane/resources/db/store"
)

// tables are all that a sandbox holds.
type tables struct {
	resources  resourceTable
	refs       refTable
	ranges     rangeTable
	operations operationTable
	keys       keyTable
	nonces     nonceTable
	outbox     outboxTable
}

func newTables() *tables {
	return &tables{newResourceTable(), newRefTable(), newRangeTable(), newOperationTable(), newKeyTable(), newNonceTable(), newOutboxTable()}
}

// usage is what counts against the database's limits.
type usage struct{ bytes, nonces int64 }

func (t *tables) usage() usage {
	return usage{
		bytes:  t.resources.bytes + t.refs.bytes + t.ranges.bytes + t.operations.bytes + t.keys.bytes + t.nonces.bytes + t.outbox.bytes,
		nonces: int64(len(t.nonces.rows)),
	}
}

func (t *tx) Export() (store.Contents, error) {
	return store.Contents{
		Resources:  copies(t, t.resources.table, sorted(maps.Values(t.resources.rows), store.Window{}, resourceSeq)),
		Operations: copies(t, t.operations.table, sorted(t.operations.due.tree.Scan, store.Window{}, func(o *store.Operation) int64 { return o.Seq })),
		Refs:       copies(t, t.refs.table, t.refs.byTarget.tree.Scan),
		Ranges:     copies(t, t.ranges.table, t.ranges.byPool.tree.Scan),
	}, nil
}

func copies[K comparable, R any](t *tx, tb *table[K, R], rows iter.Seq[*R]) (all []R) {
	t.cost++
	for row := range rows {
		t.cost.AddBytes(tb.size(row))
		all = append(all, *row)
	}
	return all
}

func (t *tx) Import(c store.Contents) error {
	return cmp.Or(addAll(c.Resources, t.AddResource), addAll(c.Operations, t.AddOperation), addAll(c.Refs, t.AddRef), addAll(c.Ranges, t.AddRange))
}

func addAll[R any](rows []R, add func(R) error) error {
	for _, row := range rows {
		if err := add(row); err != nil {
			return err
		}
	}
	return nil
}
