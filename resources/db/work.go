package db

import "github.com/onceplane/onceplane/resources/db/store"

// Work measures what a transaction has asked of the database.
type Work = store.Work

// A Budget is one batch's worth of work in a transaction: [store.BatchWork].
type Budget struct {
	work *Work
	end  Work
}

// Budget starts to count a batch from now.
func (tx *Tx) Budget() Budget {
	work := tx.Store.Work()
	return Budget{work, *work + store.BatchWork}
}

// Spent reports whether it is time to commit, and to go on in another transaction.
func (b Budget) Spent() bool { return *b.work >= b.end }

// AddWork counts what a rule computes without the database, where that can be much.
func (tx *Tx) AddWork(work Work) { *tx.Store.Work() += work }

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
