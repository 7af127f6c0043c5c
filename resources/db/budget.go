package db

import "github.com/onceplane/onceplane/resources/db/store"

// A Budget is one batch's worth of work in a transaction: [store.BatchCost].
type Budget struct {
	cost *store.Cost
	end  store.Cost
}

// Budget starts to count a batch from now.
func (tx *Tx) Budget() Budget {
	cost := tx.Store.Cost()
	return Budget{cost, *cost + store.BatchCost}
}

// Spent reports whether it is time to commit, and to go on in another transaction.
func (b Budget) Spent() bool { return *b.cost >= b.end }

// AddCost counts what a rule computes without the database, where that can be much.
func (tx *Tx) AddCost(cost store.Cost) { *tx.Store.Cost() += cost }

// InBatches runs a long job as one [DB.Write] after another, until batch reports that it is done. Each
// commits by itself.
func (d *DB) InBatches(sandbox *Sandbox, batch func(*Tx) (done bool, err error)) error {
	return store.InBatches(func() (done bool, err error) {
		err = d.Write(sandbox, func(tx *Tx) (err error) {
			done, err = batch(tx)
			return err
		})
		return done, err
	})
}
