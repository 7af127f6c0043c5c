package db

import (
	"errors"
	"fmt"
)

// A sandbox may hold more than one transaction should delete. So a reset or a delete commits as a mark on the
// sandbox's row, and the rows go in batches. No transaction of the sandbox runs while the mark is there, so
// nobody sees it half empty, even after a crash.
const (
	resetting = "resetting"
	deleting  = "deleting"
)

// errEmptying says that a transaction did not run, because its sandbox has the mark.
var errEmptying = errors.New("the sandbox is being emptied")

// tables are all that hold a sandbox's rows. The outbox is first, since it is also read across sandboxes.
var tables = []struct{ name, sandbox, key string }{
	{"outbox", "sandbox", "seq"},
	{"resources", "sandbox", "seq"},
	{"refs", "sandbox", "sandbox, target, source, field"},
	{"address_ranges", "sandbox", "sandbox, pool, low"},
	{"operations", "sandbox", "seq"},
	{"nonces", "sandbox", "sandbox, nonce"},
	{"idempotency_keys", "tenant", "seq"},
}

// Reset empties the sandbox, and keeps its credentials, clock and settings. Transactions of requests
// that began earlier fail with [ErrReset]. Add no row after it in the same transaction: that may be deleted too.
func (tx *Tx) Reset() error { return tx.empty(resetting) }

// DeleteSandbox removes the sandbox and all that it holds.
func (tx *Tx) DeleteSandbox() error { return tx.empty(deleting) }

func (tx *Tx) empty(mark string) error {
	tx.Sandbox.Epoch, tx.Sandbox.Writer = tx.Sandbox.Epoch+1, ""
	err := tx.changeSandbox("UPDATE sandboxes SET epoch = $1, writer = '', emptying = $2 WHERE id = $3", tx.Sandbox.Epoch, mark, tx.Sandbox.ID)
	if err != nil {
		return err
	}
	done, err := tx.emptyBatch(mark)
	tx.leftRows = !done
	return err
}

// emptyBatch deletes some of the sandbox's rows. If that was all of them, it ends the reset or the delete.
func (tx *Tx) emptyBatch(mark string) (done bool, err error) {
	budget := tx.Budget()
	for _, t := range tables {
		rows, err := tx.Delete(fmt.Sprintf("DELETE FROM %[1]s WHERE (%[2]s) IN (SELECT %[2]s FROM %[1]s WHERE %[3]s = $1 LIMIT %[4]d)",
			t.name, t.key, t.sandbox, BatchRows), tx.Sandbox.ID)
		if err != nil || rows == BatchRows || budget.Spent() {
			return false, err
		}
	}
	if mark == deleting {
		return true, tx.changeSandbox("DELETE FROM sandboxes WHERE id = $1", tx.Sandbox.ID)
	}
	return true, tx.changeSandbox("UPDATE sandboxes SET emptying = '' WHERE id = $1", tx.Sandbox.ID)
}

// finishEmptying returns once the sandbox has no mark. Those who call it together share the work.
func (d *DB) finishEmptying(id string) error {
	_, err, _ := d.emptiers.Do(id, func() (any, error) {
		return nil, inBatches(func() (done bool, err error) {
			err = d.engine.write(id, d.observed(func(c *conn) error {
				row, err := d.sandboxRow(c, id)
				if done = err != nil || row.emptying == ""; done {
					return err
				}
				done, err = (&Tx{conn: c, cache: d.cache, Sandbox: &Sandbox{ID: id}}).emptyBatch(row.emptying)
				return err
			}))
			return done, err
		})
	})
	if errors.Is(err, ErrNoSandbox) { // another process has finished the delete
		return nil
	}
	return err
}

// Sweep finishes the resets and deletes that a crash has cut short.
func (d *DB) Sweep() error {
	var ids []string
	err := d.Survey(func(tx *Tx) error {
		return Check(tx.Gorm().Table("sandboxes").Where("emptying <> ''").Pluck("id", &ids))
	})
	for _, id := range ids {
		err = errors.Join(err, d.finishEmptying(id))
	}
	return err
}
