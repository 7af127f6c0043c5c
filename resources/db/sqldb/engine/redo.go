package engine

import "cmp"

// A redoLog stands in for the savepoints of a group of writes.
//
// A savepoint costs SQLite a copy of each page that is changed in it, and is almost never rolled back: most refusals
// come before the first write. So a group takes one savepoint, at its start, and logs the statements that write. The
// savepoints within it are only positions in that log. To undo one, the connection goes back to the start, and runs the
// log again up to that position. The rest of that write takes real savepoints, and the group ends with it, so no
// log is run many times.
type redoLog struct {
	statements []loggedStatement
	// replayed says that the log has been run again. It then takes no more statements.
	replayed bool
}

type loggedStatement struct {
	query string
	args  []any
}

// beginGroup has the savepoint begin the transaction, since SQLite copies no page for one that does. The write that
// changes nothing takes the file's lock, as BEGIN IMMEDIATE would.
func (c *Conn) beginGroup() error {
	if err := cmp.Or(c.Exec("SAVEPOINT start"), c.Exec("DELETE FROM sandboxes WHERE false")); err != nil {
		return err
	}
	c.redo = &redoLog{}
	return nil
}

// commitGroup fails if the transaction is broken.
func (c *Conn) commitGroup() error {
	c.redo = nil
	return c.Exec("COMMIT")
}

// loggedSavepoint is [Conn.Savepoint] as a position in the log.
func (c *Conn) loggedSavepoint(fn func() error) (err error) {
	position := len(c.redo.statements)
	undo := true // unless fn returns nil
	defer func() {
		cause := c.broken
		mayHaveWritten := len(c.redo.statements) > position || c.redo.replayed
		// A read that has failed may have ended the transaction, which going back will show.
		if !undo || !mayHaveWritten && cause == nil {
			return
		}
		c.goBackTo(position)
		if c.broken != nil {
			c.broken = cmp.Or(cause, c.broken)
			err = c.broken
		}
	}()
	err = c.result(fn())
	undo = err != nil
	return err
}

// goBackTo leaves the transaction broken if it fails.
func (c *Conn) goBackTo(position int) {
	kept := c.redo.statements[:position]
	cost := c.cost
	c.broken = nil
	c.redo = &redoLog{statements: kept, replayed: true}
	_ = c.Exec("ROLLBACK TO start")
	for _, s := range kept {
		_ = c.Exec(s.query, s.args...)
	}
	c.cost = cost // the statements were counted when they first ran
}
