package sqldb

import "github.com/onceplane/onceplane/resources/db/store"

var rangeRows = newInserter("address_ranges", func(values []any, r *store.AddressRange) []any {
	return append(values, r.Pool, r.Low, r.High)
}, "pool", "low", "high")

// LastRange implements [store.AddressRanges].
func (tx *Tx) LastRange(pool string, n int64) (r store.AddressRange, found bool, err error) {
	found, err = tx.Row("SELECT pool, low, high FROM address_ranges WHERE sandbox = $1 AND pool = $2 AND low <= $3 ORDER BY low DESC LIMIT 1",
		tx.sandbox, pool, n).Scan(&r.Pool, &r.Low, &r.High)
	return r, found, err
}

// AddRange implements [store.AddressRanges].
func (tx *Tx) AddRange(r store.AddressRange) error {
	return tx.Exec("INSERT INTO address_ranges (sandbox, pool, low, high) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", tx.sandbox, r.Pool, r.Low, r.High)
}

// DeleteRange implements [store.AddressRanges].
func (tx *Tx) DeleteRange(pool string, low int64) error {
	return tx.Exec("DELETE FROM address_ranges WHERE sandbox = $1 AND pool = $2 AND low = $3", tx.sandbox, pool, low)
}
