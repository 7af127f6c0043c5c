package sqldb

import (
	"cmp"

	"github.com/onceplane/onceplane/resources/db/store"
)

// Export implements [store.Tx].
func (tx *Tx) Export() (c store.Contents, err error) {
	var (
		sandbox = []any{tx.sandbox}
		r       store.Resource
		claim   []byte
		o       = store.Operation{Running: true}
		ref     store.Ref
		taken   store.AddressRange
	)
	err = cmp.Or(
		tx.conn.each("SELECT "+briefColumns+", claim, operation, document FROM resources WHERE sandbox = $1 ORDER BY seq", sandbox,
			[]any{&r.Seq, &r.ID, &r.Type, &r.Parent, &r.Name, &r.Status, &claim, &r.Operation, &r.Document}, func() {
				r.Claim = string(claim)
				c.Resources = append(c.Resources, r)
			}),
		// The subquery makes both databases use the index of what is due, and not go through all that has ended.
		tx.conn.each(`SELECT seq, id, listed, status, due_at, document FROM operations
			WHERE seq IN (SELECT seq FROM operations WHERE sandbox = $1 AND due_at IS NOT NULL) ORDER BY seq`, sandbox,
			[]any{&o.Seq, &o.ID, &o.Listed, &o.Status, &o.At, &o.Document}, func() { c.Operations = append(c.Operations, o) }),
		tx.conn.each("SELECT target, source, field, weak FROM refs WHERE sandbox = $1", sandbox,
			[]any{&ref.Target, &ref.Source, &ref.Field, &ref.Weak}, func() { c.Refs = append(c.Refs, ref) }),
		tx.conn.each("SELECT pool, low, high FROM address_ranges WHERE sandbox = $1", sandbox,
			[]any{&taken.Pool, &taken.Low, &taken.High}, func() { c.Ranges = append(c.Ranges, taken) }),
	)
	return c, err
}

// Import implements [store.Tx].
func (tx *Tx) Import(c store.Contents) error {
	return cmp.Or(resourceRows.insert(tx, c.Resources...), operationRows.insert(tx, c.Operations...),
		refRows.insert(tx, c.Refs...), rangeRows.insert(tx, c.Ranges...))
}
