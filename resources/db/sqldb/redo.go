package sqldb

import "cmp"

// A savepoint costs SQLite a copy of each page that is changed in it, and is almost never rolled back: most refusals
// come before the first write. So a group takes one savepoint, at its start, and logs the statements that write. The
// savepoints within it are only places in that log. To undo one, the connection goes back to the start, and runs the
// log again up to that place. The rest of that write takes real savepoints, and the group ends with it, so no
// log is run many times.
type redoLog struct {
	statements []loggedStatement
	// used says that the log has been run again. It then takes no more statements.
	used bool
}

type loggedStatement struct {
	query string
	args  []any
}

func (c *conn) beginGroup() error {
	if err := cmp.Or(c.exec("BEGIN IMMEDIATE"), c.exec("SAVEPOINT start")); err != nil {
		return err
	}
	c.redo = &redoLog{}
	return nil
}

// commitGroup fails if the transaction is broken.
func (c *conn) commitGroup() error {
	c.redo = nil
	return c.exec("COMMIT")
}

// loggedSavepoint is [conn.savepoint] as a place in the log.
func (c *conn) loggedSavepoint(fn func() error) (err error) {
	place, undo := len(c.redo.statements), true
	defer func() {
		// A read that has failed may have ended the transaction, which going back will show.
		if cause := c.broken; undo && (len(c.redo.statements) > place || c.redo.used || cause != nil) {
			if c.goBackTo(place); c.broken != nil {
				c.broken = cmp.Or(cause, c.broken)
				err = c.broken
			}
		}
	}()
	err = c.result(fn())
	undo = err != nil
	return err
}

// goBackTo leaves the transaction broken if it fails.
func (c *conn) goBackTo(place int) {
	kept, cost := c.redo.statements[:place], c.cost
	c.broken, c.redo = nil, &redoLog{used: true}
	_ = c.exec("ROLLBACK TO start")
	for _, s := range kept {
		// A query, since one that returns rows must be run to its end.
		if rows, err := c.QueryContext(c.ctx, s.query, s.args...); err == nil {
			for rows.Next() {
			}
			_ = c.note(cmp.Or(rows.Err(), rows.Close()))
		}
	}
	c.redo.statements, c.cost = kept, cost // the cost was counted when it first ran
}
