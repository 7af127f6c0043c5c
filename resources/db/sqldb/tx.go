package sqldb

import (
	"database/sql"
	"errors"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/store"
)

// A Tx is a [store.Tx]. Its methods for each table are in that table's file.
type Tx struct {
	conn    *conn
	sandbox string
	start   *sandboxRow
	// leftRows says that a reset or a delete has more to remove once this has committed.
	leftRows bool
}

// Savepoint implements [store.Tx].
func (tx *Tx) Savepoint(fn func() error) error { return tx.conn.savepoint(fn) }

// CheckRoom finds room always: a full disk shows itself when a write fails.
func (tx *Tx) CheckRoom() error { return nil }

// Cost implements [store.Tx].
func (tx *Tx) Cost() *store.Cost { return &tx.conn.cost }

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error { return tx.conn.exec(query, args...) }

// Row runs a query of which only the first row matters.
func (tx *Tx) Row(query string, args ...any) Row { return tx.conn.row(query, args...) }

// Gorm returns GORM on this transaction.
func (tx *Tx) Gorm() *gorm.DB { return tx.conn.gorm() }

// A Row is the first row of a query's result.
type Row struct {
	conn *conn
	row  *sql.Row // nil if the query did not run
}

// row finds nothing for a string that is no text, over which PostgreSQL would fail the transaction.
func (c *conn) row(query string, args ...any) Row {
	if !allText(args) || c.admit(query, args) != nil {
		return Row{conn: c}
	}
	return Row{conn: c, row: c.queryRow(query, args)}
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
	r.conn.cost.AddBytes(sizeOf(columns))
	return err == nil, r.conn.note(err)
}

// each runs a query, and calls next once each row has been copied into the columns. Next must run no statement.
func (c *conn) each(query string, args, columns []any, next func()) error {
	rows, err := c.QueryContext(c.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return c.note(err)
		}
		c.cost.AddBytes(sizeOf(columns))
		next()
	}
	return c.note(rows.Err())
}

// delete runs a DELETE that has a limit of [store.BatchRows], and returns how many rows went.
func (c *conn) delete(query string, args ...any) (int, error) {
	result, err := c.ExecContext(c.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	rows, err := result.RowsAffected()
	c.cost += store.BatchCost * store.Cost(rows) / store.BatchRows
	return int(rows), c.note(err)
}

// sizeOf is the bytes in a statement's arguments, or in a row's columns.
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
