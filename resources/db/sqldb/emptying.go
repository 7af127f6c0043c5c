package sqldb

import (
	"errors"
	"fmt"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/store"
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

// Clear implements [store.Tx].
func (tx *Tx) Clear() error {
	for _, t := range tables {
		if err := tx.Exec(fmt.Sprintf("DELETE FROM %s WHERE %s = $1", t.name, t.sandbox), tx.sandbox); err != nil {
			return err
		}
	}
	return nil
}

// Reset implements [store.Tx].
func (tx *Tx) Reset() error { return tx.empty(resetting) }

// DeleteSandbox implements [store.Tx].
func (tx *Tx) DeleteSandbox() error { return tx.empty(deleting) }

func (tx *Tx) empty(mark string) error {
	if err := tx.Exec("UPDATE sandboxes SET emptying = $1 WHERE id = $2", mark, tx.sandbox); err != nil {
		return err
	}
	done, err := tx.conn.emptyBatch(tx.sandbox, mark)
	tx.leftRows = !done
	return err
}

// emptyBatch deletes some of the sandbox's rows. If that was all of them, it ends the reset or the delete.
func (c *conn) emptyBatch(sandbox, mark string) (done bool, err error) {
	end := c.cost + store.BatchCost
	for _, t := range tables {
		rows, err := c.delete(fmt.Sprintf("DELETE FROM %[1]s WHERE (%[2]s) IN (SELECT %[2]s FROM %[1]s WHERE %[3]s = $1 LIMIT %[4]d)",
			t.name, t.key, t.sandbox, store.BatchRows), sandbox)
		if err != nil || rows == store.BatchRows || c.cost >= end {
			return false, err
		}
	}
	if mark == deleting {
		return true, c.exec("DELETE FROM sandboxes WHERE id = $1", sandbox)
	}
	return true, c.exec("UPDATE sandboxes SET emptying = '' WHERE id = $1", sandbox)
}

// finishEmptying returns once the sandbox has no mark. Those who call it together share the work.
func (d *Database) finishEmptying(id string) error {
	_, err, _ := d.emptiers.Do(id, func() (any, error) {
		return nil, store.InBatches(func() (done bool, err error) {
			err = d.engine.write(id, d.observed(func(c *conn) error {
				row, err := c.sandboxRow(id)
				if done = err != nil || row.emptying == ""; done {
					return err
				}
				done, err = c.emptyBatch(id, row.emptying)
				return err
			}))
			return done, err
		})
	})
	if errors.Is(err, refusal.ErrNoSandbox) { // another process has finished the delete
		return nil
	}
	return err
}

// Recover implements [store.Database].
func (d *Database) Recover() error {
	var ids []string
	err := d.engine.peek(func(c *conn) error {
		return check(c.gorm().Table("sandboxes").Where("emptying <> ''").Pluck("id", &ids))
	})
	for _, id := range ids {
		err = errors.Join(err, d.finishEmptying(id))
	}
	return err
}
