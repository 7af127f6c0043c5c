package sqldb

import (
	"cmp"
	"errors"

	"github.com/onceplane/onceplane/internal/refusal"
)

// lend runs fn, and leaves the connection fit for the next borrower.
func (c *conn) lend(fn func(*conn) error) error {
	defer func() { c.broken = nil }()
	return c.result(fn(c))
}

// result is what became of work that returned err. If a statement failed, that is an [refusal.ErrStorage], also
// where the work hid the failure, or passed on a driver's error from [conn.QueryRowContext] as it came.
func (c *conn) result(err error) error {
	if c.broken != nil && !errors.Is(err, refusal.ErrStorage) {
		return c.broken
	}
	return err
}

// transact runs fn between begin and COMMIT, and rolls back if it fails or panics.
func (c *conn) transact(begin string, fn func(*conn) error) error {
	if err := c.exec(begin); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			c.rollback()
		}
	}()
	if err := c.result(fn(c)); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	return err
}

func (c *conn) rollback() {
	c.broken, c.redo = nil, nil
	_ = c.exec("ROLLBACK") // fails only if the transaction or its connection is gone already
	c.broken = nil
}

// savepoint runs fn, and undoes what it wrote if it fails or panics. If that cannot be done, the whole
// transaction is gone, and stays broken.
//
// The database hears of a savepoint only at its first write. Nested ones that have the same first write share one.
func (c *conn) savepoint(fn func() error) (err error) {
	if c.broken != nil {
		return c.broken
	}
	if c.redo != nil && !c.redo.used {
		return c.loggedSavepoint(fn)
	}
	shared, undo := c.savepointDue, true
	c.savepointDue = true
	defer func() {
		if c.savepointDue {
			c.savepointDue = shared
			return
		}
		cause := c.broken
		if undo {
			c.broken = nil
			_ = c.exec("ROLLBACK TO step") // its failure breaks the transaction again
		}
		if !shared {
			_ = c.exec("RELEASE step")
		}
		if c.broken != nil {
			c.broken = cmp.Or(cause, c.broken)
			err = c.broken
		}
	}()
	err = c.result(fn())
	undo = err != nil
	return err
}

func (c *conn) beginSavepoint() (err error) {
	if c.savepointDue {
		c.savepointDue = false
		err = c.exec("SAVEPOINT step")
		c.savepointDue = err != nil
	}
	return err
}
