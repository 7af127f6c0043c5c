package sqldb

import (
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/store"
)

// In this file CROSS JOIN makes SQLite go through the tables in the order given.

type refRow struct {
	Sandbox string
	store.Ref
}

func (refRow) TableName() string { return "refs" }

func (tx *Tx) refRow(ref store.Ref) refRow { return refRow{tx.sandbox, ref} }

func (tx *Tx) refsTo(target string) *gorm.DB { return tx.own(&refRow{}).Where(is("target", target)) }

// AddRef implements [store.Refs].
func (tx *Tx) AddRef(ref store.Ref) error { return tx.Gorm().Create(new(tx.refRow(ref))).Error }

// DeleteRef implements [store.Refs].
func (tx *Tx) DeleteRef(ref store.Ref) error {
	return tx.refsTo(ref.Target).Where("source = ? AND field = ?", ref.Source, ref.Field).Delete(nil).Error
}

// CountRefs implements [store.Refs].
func (tx *Tx) CountRefs(target, field string) (int, error) {
	return count(tx.refsTo(target).Where(is("field", field)))
}

// Referrers implements [store.Refs].
func (tx *Tx) Referrers(q store.RefQuery) (referrers []store.Referrer, err error) {
	refs := tx.refsTo(q.Target).Select("source, field")
	if q.NotField != "" {
		refs = refs.Where("field <> ?", q.NotField)
	}
	if q.Strong {
		refs = refs.Where("NOT weak")
	}
	if q.Among > 0 {
		refs = refs.Limit(q.Among)
	}
	sources := tx.Gorm().Table("(?) AS some_refs CROSS JOIN resources", refs).
		Where("sandbox = ? AND id = source", tx.sandbox)
	if q.Type != "" {
		sources = sources.Where("type = ?", q.Type)
	}
	err = sources.Select("seq, id, type, parent, name, status, field").Order("seq, field").Find(&referrers).Error
	return referrers, err
}

// FirstReferrer implements [store.Refs].
func (tx *Tx) FirstReferrer(target, resourceType, notField string) (string, error) {
	_, many, err := first[int](tx.refsTo(target).Select("1").Offset(store.ManyRefs))
	if err != nil {
		return "", err
	}
	tables := "refs CROSS JOIN resources"
	if many {
		tables = "resources CROSS JOIN refs"
	}
	return tx.oldestID(tx.Gorm().Table(tables).
		Where("refs.sandbox = ? AND field <> ?", tx.sandbox, notField).Where(is("target", target)).
		Where("id = source AND parent = ''").Where(is("type", resourceType)))
}

// FirstReferrerThrough implements [store.Refs].
func (tx *Tx) FirstReferrerThrough(target, field string) (string, error) {
	return tx.oldestID(tx.Gorm().Table("refs near CROSS JOIN refs far CROSS JOIN resources").
		Where("near.sandbox = ?", tx.sandbox).Where(is("near.target", target)).
		Where("far.sandbox = ? AND far.target = near.source", tx.sandbox).Where(is("far.field", field)).
		Where("id = far.source"))
}

// oldestID returns the id of the sandbox's oldest resource in a join, or the empty string.
func (tx *Tx) oldestID(join *gorm.DB) (string, error) {
	id, _, err := first[string](join.Where("resources.sandbox = ?", tx.sandbox).Select("id").Order("seq"))
	return id, err
}
