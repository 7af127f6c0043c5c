package sqldb

import (
	"cmp"

	"github.com/onceplane/onceplane/resources/db/store"
)

// insertRows is how many rows one statement of an import adds.
const insertRows = 64

// Export implements [store.Tx].
func (tx *Tx) Export() (store.Contents, error) {
	var (
		contents   store.Contents
		resources  []resourceRow
		operations []operationRow
	)
	// The subquery makes both databases use the index of what is due, and not go through all that has ended.
	due := tx.own(&operationRow{}).Where("due_at IS NOT NULL").Select("seq")
	err := cmp.Or(
		tx.own(&resourceRow{}).Order("seq").Find(&resources).Error,
		tx.Gorm().Where("seq IN (?)", due).Order("seq").Find(&operations).Error,
		tx.own(&refRow{}).Find(&contents.Refs).Error,
		tx.own(&rangeRow{}).Find(&contents.Ranges).Error,
	)
	contents.Resources = convert(resources, tx.resource)
	contents.Operations = convert(operations, tx.operation)
	return contents, err
}

// Import implements [store.Tx].
func (tx *Tx) Import(c store.Contents) error {
	return cmp.Or(
		insert(tx, c.Resources, tx.resourceRow),
		insert(tx, c.Operations, tx.operationRow),
		insert(tx, c.Refs, tx.refRow),
		insert(tx, c.Ranges, tx.rangeRow),
	)
}

func insert[Item, Row any](tx *Tx, items []Item, toRow func(Item) Row) error {
	return tx.Gorm().CreateInBatches(convert(items, toRow), insertRows).Error
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
