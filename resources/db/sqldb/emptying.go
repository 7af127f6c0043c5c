package sqldb

import (
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A sandbox may hold more than one transaction should delete. So a reset or a delete first commits one of these to
// the sandbox's Emptying column, and the rows go in batches. No transaction of the sandbox runs until the column is
// empty again, so nobody sees it half empty, even after a crash.
const (
	resetting = "resetting"
	deleting  = "deleting"
)

// errEmptying says that a transaction did not run, because its sandbox is being emptied.
var errEmptying = errors.New("the sandbox is being emptied")

// A table holds rows of sandboxes.
type table struct {
	model         schema.Tabler
	sandboxColumn string
	primaryKey    string
}

// tables has the outbox first, since that is also read across sandboxes.
var tables = []table{
	{messageRow{}, "sandbox", "seq"},
	{resourceRow{}, "sandbox", "seq"},
	{refRow{}, "sandbox", "sandbox, target, source, field"},
	{rangeRow{}, "sandbox", "sandbox, pool, low"},
	{operationRow{}, "sandbox", "seq"},
	{nonceRow{}, "sandbox", "sandbox, nonce"},
	{keyRow{}, "tenant", "seq"},
}

func (t table) rowsOf(c *engine.Conn, sandbox string) *gorm.DB {
	return c.Gorm().Model(t.model).Where(t.sandboxColumn+" = ?", sandbox)
}

// Clear implements [store.Tx].
func (tx *Tx) Clear() error {
	for _, t := range tables {
		if err := t.rowsOf(tx.conn, tx.sandbox).Delete(nil).Error; err != nil {
			return err
		}
	}
	return nil
}

// Reset implements [store.Tx].
func (tx *Tx) Reset() error { return tx.empty(resetting) }

// DeleteSandbox implements [store.Tx].
func (tx *Tx) DeleteSandbox() error { return tx.empty(deleting) }

func (tx *Tx) empty(emptying string) error {
	if err := sandboxWithID(tx.conn, tx.sandbox).Update("emptying", emptying).Error; err != nil {
		return err
	}
	done, err := emptyBatch(tx.conn, tx.sandbox, emptying)
	tx.leftRows = !done
	return err
}

// emptyBatch deletes some of the sandbox's rows. If that was all of them, it ends the reset or the delete.
func emptyBatch(c *engine.Conn, sandbox, emptying string) (done bool, err error) {
	end := *c.Cost() + store.BatchCost
	for _, t := range tables {
		some := t.rowsOf(c, sandbox).Select(t.primaryKey).Limit(store.BatchRows)
		rows, err := deleteBatch(c, c.Gorm().Model(t.model).Where("("+t.primaryKey+") IN (?)", some))
		if err != nil || rows == store.BatchRows || *c.Cost() >= end {
			return false, err
		}
	}
	if emptying == deleting {
		return true, sandboxWithID(c, sandbox).Delete(nil).Error
	}
	return true, sandboxWithID(c, sandbox).Update("emptying", "").Error
}

// finishEmptying returns once the sandbox's reset or delete has ended. Those who call it together share the work.
func (d *Database) finishEmptying(id string) error {
	_, err, _ := d.emptiers.Do(id, func() (any, error) {
		return nil, store.InBatches(func() (bool, error) { return d.emptyMore(id) })
	})
	if errors.Is(err, refusal.ErrNoSandbox) { // another process has finished the delete
		return nil
	}
	return err
}

// emptyMore runs one batch in a transaction of its own.
func (d *Database) emptyMore(id string) (done bool, err error) {
	err = d.engine.Write(id, d.observed(func(c *engine.Conn) error {
		row, err := readSandbox(c, id)
		done = err != nil || row.Emptying == ""
		if done {
			return err
		}
		done, err = emptyBatch(c, id, row.Emptying)
		return err
	}))
	return done, err
}

// Recover implements [store.Database].
func (d *Database) Recover() error {
	var ids []string
	err := d.engine.Peek(func(c *engine.Conn) error {
		return c.Gorm().Model(&sandboxRow{}).Where("emptying <> ''").Pluck("id", &ids).Error
	})
	for _, id := range ids {
		err = errors.Join(err, d.finishEmptying(id))
	}
	return err
}
