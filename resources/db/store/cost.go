package store

import "time"

// Cost measures what a transaction has asked of the database, in queries and writes. Each 2 KiB that one moves
// counts as another, which is about what they cost to encode or decode. Unlike a time, it is the same on every machine.
type Cost float64

// BatchCost is how much of a long job goes into one transaction. SQLite has one writer for all sandboxes, so
// it sets how long the others wait: some tens of milliseconds.
const BatchCost Cost = 1000

// BatchRows is how many rows one batch deletes.
const BatchRows = 500

// AddBytes counts the moving of so many bytes.
func (w *Cost) AddBytes(n int) { *w += Cost(n) / 2048 }

// InBatches runs a long job, until batch reports that it is done.
func InBatches(batch func() (done bool, err error)) error {
	for {
		if done, err := batch(); err != nil || done {
			return err
		}
		// Neither a Go mutex nor SQLite's lock on a file is fair: whoever asks again at once mostly gets it again.
		time.Sleep(time.Millisecond)
	}
}
