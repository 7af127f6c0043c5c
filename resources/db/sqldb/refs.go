package sqldb

import "github.com/onceplane/onceplane/resources/db/store"

// In this file CROSS JOIN makes SQLite go through the tables in the order given.

var refRows = newInserter("refs", func(values []any, r *store.Ref) []any {
	return append(values, r.Target, r.Source, r.Field, r.Weak)
}, "target", "source", "field", "weak")

// AddRef implements [store.Refs].
func (tx *Tx) AddRef(ref store.Ref) error { return refRows.insert(tx, ref) }

// DeleteRef implements [store.Refs].
func (tx *Tx) DeleteRef(ref store.Ref) error {
	return tx.Exec("DELETE FROM refs WHERE sandbox = $1 AND target = $2 AND source = $3 AND field = $4", tx.sandbox, ref.Target, ref.Source, ref.Field)
}

// CountRefs implements [store.Refs].
func (tx *Tx) CountRefs(target, field string) (count int, err error) {
	_, err = tx.Row("SELECT count(*) FROM refs WHERE sandbox = $1 AND target = $2 AND field = $3", tx.sandbox, target, field).Scan(&count)
	return count, err
}

// Referrers implements [store.Refs].
func (tx *Tx) Referrers(q store.RefQuery) (referrers []store.Referrer, err error) {
	refs := tx.Gorm().Table("refs").Select("source, field").Where("sandbox = ?", tx.sandbox).Where(is("target", q.Target))
	if q.NotField != "" {
		refs = refs.Where("field <> ?", q.NotField)
	}
	if q.Strong {
		refs = refs.Where("NOT weak")
	}
	if q.Among > 0 {
		refs = refs.Limit(q.Among)
	}
	sources := tx.Gorm().Table("(?) AS some_refs CROSS JOIN resources", refs).Where("sandbox = ? AND id = source", tx.sandbox)
	if q.Type != "" {
		sources = sources.Where("type = ?", q.Type)
	}
	err = check(sources.Select(briefColumns + ", field").Order("seq, field").Find(&referrers))
	return referrers, err
}

// FirstReferrer implements [store.Refs].
func (tx *Tx) FirstReferrer(target, resourceType, notField string) (id string, err error) {
	many, err := tx.Row("SELECT 1 FROM refs WHERE sandbox = $1 AND target = $2 LIMIT 1 OFFSET $3", tx.sandbox, target, store.ManyRefs).Scan(new(int))
	if err != nil {
		return "", err
	}
	tables := "refs CROSS JOIN resources r"
	if many {
		tables = "resources r CROSS JOIN refs"
	}
	_, err = tx.Row(`SELECT r.id FROM `+tables+` WHERE refs.sandbox = $1 AND refs.target = $2 AND refs.field <> $3
		AND r.sandbox = $1 AND r.id = refs.source AND r.type = $4 AND r.parent = '' ORDER BY r.seq LIMIT 1`,
		tx.sandbox, target, notField, resourceType).Scan(&id)
	return id, err
}

// FirstReferrerThrough implements [store.Refs].
func (tx *Tx) FirstReferrerThrough(target, field string) (id string, err error) {
	_, err = tx.Row(`SELECT r.id FROM refs near CROSS JOIN refs far CROSS JOIN resources r
		WHERE near.sandbox = $1 AND near.target = $2 AND far.sandbox = $1 AND far.target = near.source
			AND far.field = $3 AND r.sandbox = $1 AND r.id = far.source
		ORDER BY r.seq LIMIT 1`, tx.sandbox, target, field).Scan(&id)
	return id, err
}
