package db

import "time"

// Work measures what a transaction has asked of the database, in statements. Each 2 KiB that one writes or
// reads counts as another, which is about what they cost to encode or decode. Unlike a time, it is the same
// on every machine and database.
type Work float64

// BatchWork is how much of a long job goes into one transaction. SQLite has one writer for all sandboxes, so
// it sets how long the others wait: some tens of milliseconds.
const BatchWork Work = 1000

// workOf is the work of moving a statement's arguments, or a row's columns.
func workOf(values []any) Work { return Work(sizeOf(values)) / 2048 }

func sizeOf(values []any) (size int) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			size += len(value)
		case *[]byte:
			size += len(*value)
		}
	}
	return size
}

// A Budget is one batch's worth of work in a transaction.
type Budget struct {
	conn *conn
	end  Work
}

// Budget starts to count a batch from now.
func (tx *Tx) Budget() Budget { return Budget{tx.conn, tx.conn.work + BatchWork} }

// Spent reports whether it is time to commit, and to go on in another transaction.
func (b Budget) Spent() bool { return b.conn.work >= b.end }

// AddWork counts what a rule computes without the database, where that can be much.
func (tx *Tx) AddWork(work Work) { tx.conn.work += work }

// BatchRows is how many rows one batch deletes.
const BatchRows = 500

// Delete runs a DELETE, which should have a limit of [BatchRows], and returns how many rows went.
func (tx *Tx) Delete(query string, args ...any) (int, error) {
	result, err := tx.conn.ExecContext(tx.conn.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	rows, err := result.RowsAffected()
	tx.conn.work += BatchWork * Work(rows) / BatchRows
	return int(rows), tx.conn.note(err)
}

// InBatches runs a long job as one [DB.Write] after another, until batch reports that it is done. Each
// commits by itself.
func (d *DB) InBatches(sandbox *Sandbox, batch func(*Tx) (done bool, err error)) error {
	return inBatches(func() (done bool, err error) {
		err = d.Write(sandbox, func(tx *Tx) (err error) {
			done, err = batch(tx)
			return err
		})
		return done, err
	})
}

func inBatches(batch func() (done bool, err error)) error {
	for {
		if done, err := batch(); err != nil || done {
			return err
		}
		// Neither a Go mutex nor SQLite's lock on a file is fair: whoever asks again at once mostly gets it again.
		time.Sleep(time.Millisecond)
	}
}

// observed tells [Config.Observe] the work of fn.
func (d *DB) observed(fn func(*conn) error) func(*conn) error {
	if d.cfg.Observe == nil {
		return fn
	}
	return func(c *conn) error {
		defer func(before Work) { d.cfg.Observe(c.work - before) }(c.work)
		return fn(c)
	}
}
