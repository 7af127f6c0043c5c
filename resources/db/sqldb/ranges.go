package sqldb

import (
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/resources/db/store"
)

type rangeRow struct {
	Sandbox string
	store.AddressRange
}

func (rangeRow) TableName() string { return "address_ranges" }

func (tx *Tx) rangeRow(r store.AddressRange) rangeRow { return rangeRow{tx.sandbox, r} }

// LastRange implements [store.AddressRanges].
func (tx *Tx) LastRange(pool string, n int64) (store.AddressRange, bool, error) {
	below := tx.own(&rangeRow{}).Where(is("pool", pool)).Where("low <= ?", n)
	return first[store.AddressRange](below.Order("low DESC"))
}

// AddRange implements [store.AddressRanges].
func (tx *Tx) AddRange(r store.AddressRange) error {
	return tx.Gorm().Clauses(clause.OnConflict{DoNothing: true}).Create(new(tx.rangeRow(r))).Error
}

// DeleteRange implements [store.AddressRanges].
func (tx *Tx) DeleteRange(pool string, low int64) error {
	return tx.own(&rangeRow{}).Where("pool = ? AND low = ?", pool, low).Delete(nil).Error
}
