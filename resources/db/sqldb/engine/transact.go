package engine

import (
	"cmp"
	"errors"

	"github.com/onceplane/onceplane/internal/refusal"
)

// lend runs fn, and leaves the connection fit for the next borrower.
func (c *Conn) lend(fn func(*Conn) error) error {
	defer func() { c.broken = nil }()
	return c.result(fn(c))
}

// result is what became of work that returned err. If a statement failed, that is an [refusal.ErrStorage], also
// where the work hid the failure, or passed on a driver's error from [Conn.QueryRowContext] as it came.
func (c *Conn) result(err error) error {
	if c.broken != nil && !errors.Is(err, refusal.ErrStorage) {
		return c.broken
	}
	return err
}

// transact runs fn between begin and COMMIT, and rolls back if it fails or panics.
func (c *Conn) transact(begin string, fn func(*Conn) error) error {
	if err := c.Exec(begin); err != nil {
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
	err := c.Exec("COMMIT")
	committed = err == nil
	return err
}

func (c *Conn) rollback() {
	c.broken = nil
	c.redo = nil
	_ = c.Exec("ROLLBACK") // fails only if the transaction or its connection is gone already
	c.broken = nil
}

// Savepoint runs fn, and undoes what it wrote if it fails or panics. If that cannot be done, the whole
// transaction is gone, and stays broken.
//
// The database hears of a savepoint only at its first write. Nested ones that have the same first write share one.
func (c *Conn) Savepoint(fn func() error) (err error) {
	if c.broken != nil {
		return c.broken
	}
	if c.redo != nil && !c.redo.replayed {
		return c.loggedSavepoint(fn)
	}
	shared := c.savepointDue
	undo := true // unless fn returns nil
	c.savepointDue = true
	defer func() {
		if c.savepointDue {
			c.savepointDue = shared
			return
		}
		cause := c.broken
		if undo {
			c.broken = nil
			_ = c.Exec("ROLLBACK TO step") // its failure breaks the transaction again
		}
		if !shared {
			_ = c.Exec("RELEASE step")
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

func (c *Conn) beginSavepoint() (err error) {
	if c.savepointDue {
		c.savepointDue = false
		err = c.Exec("SAVEPOINT step")
		c.savepointDue = err != nil
	}
	return err
}
