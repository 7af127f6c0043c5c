package db

import (
	"database/sql"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"
)

// A Tx is a transaction. It is valid only within the function that was given it.
//
// Its SQL must run on both databases. Number the placeholders $1, $2, … in the order in which they first
// appear, as SQLite takes them for names. A statement that fails fails the transaction, or the savepoint
// that it is in, even if its error is ignored.
type Tx struct {
	Sandbox *Sandbox
	// Now is the sandbox's time when the transaction began: the one timestamp of all that it writes.
	Now time.Time
	// NextDue is when the sandbox's next operation fell due then, or zero if none was running.
	NextDue time.Time

	conn  *conn
	cache *sandboxCache
	// leftRows says that a reset or a delete has more to remove once this has committed.
	leftRows bool
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	return tx.conn.exec(query, args...)
}

// A Row is the first row of a query's result.
type Row struct {
	conn *conn
	row  *sql.Row // nil if the transaction had failed already
}

// Row runs a query of which only the first row matters.
func (tx *Tx) Row(query string, args ...any) Row { return tx.conn.row(query, args...) }

func (c *conn) row(query string, args ...any) Row {
	if c.admit(query) != nil {
		return Row{conn: c}
	}
	return Row{conn: c, row: c.QueryRowContext(c.ctx, query, args...)}
}

// Scan copies the row's columns, and reports whether there was a row.
func (r Row) Scan(columns ...any) (bool, error) {
	if r.row == nil {
		return false, r.conn.broken
	}
	err := r.row.Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	r.conn.work += workOf(columns)
	return err == nil, r.conn.note(err)
}

// Gorm returns GORM on this transaction, for queries that are put together from filters. Pass the result
// through [Check].
func (tx *Tx) Gorm() *gorm.DB { return tx.conn.gorm() }

// Check returns the error of a finished GORM call, marked as [ErrStorage].
func Check(result *gorm.DB) error { return result.Statement.ConnPool.(*conn).note(result.Error) }

// Savepoint runs fn, and if it fails undoes what it wrote and returns its error. The transaction goes on,
// unless the error is an [ErrStorage].
func (tx *Tx) Savepoint(fn func() error) error { return tx.conn.savepoint(fn) }

// CheckRoom returns [ErrFull] if the database should take no new writes.
func (tx *Tx) CheckRoom() error { return tx.conn.checkRoom() }

// IsText reports whether s can be compared with a TEXT column. PostgreSQL fails the whole transaction
// over one that cannot, so check whatever a client sent; no stored text equals it anyway.
func IsText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }
