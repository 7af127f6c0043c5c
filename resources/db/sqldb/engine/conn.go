package engine

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/store"
)

// maxStatements bounds a connection's prepared statements. GORM writes a new one for each page size.
const maxStatements = 512

// A Conn is one connection, used by one goroutine at a time. It is a [gorm.ConnPool] that prepares each
// statement once and ignores its callers' contexts.
type Conn struct {
	sql *sql.Conn
	// ctx has a deadline on PostgreSQL, and never ends on SQLite.
	ctx context.Context
	// statements is nil on PostgreSQL, whose driver keeps them itself.
	statements map[string]*sql.Stmt

	// root is the engine's GORM, and session is that on this connection.
	root, session *gorm.DB

	// broken is the first failure of a statement. Until it is rolled back nothing is written or committed,
	// whatever the caller made of it. SQLite may have ended the transaction by itself, as it does on a
	// full disk, and would commit each later statement alone. PostgreSQL would answer COMMIT with a
	// rollback and no error.
	broken error
	// answered is set once a statement has succeeded.
	answered bool
	// savepointDue says that nothing has been written in the innermost savepoint, which has not begun.
	savepointDue bool
	// redo is set while a group of writes runs on a file.
	redo *redoLog
	cost store.Cost
}

// IsPostgres is false on SQLite.
func (c *Conn) IsPostgres() bool { return c.statements == nil }

// Cost points at the sum of all that the connection has done.
func (c *Conn) Cost() *store.Cost { return &c.cost }

// placeholder finds the parameters that prepare wraps in a unary plus, which changes no value. SQLite
// compiles a statement again on every run if its plan looked at a bare parameter, as it does for a LIMIT
// and for a table with a partial index.
var placeholder = regexp.MustCompile(`\$\d+|\?`)

// prepare is the first step of running any statement. It returns nil for one that is to run unprepared,
// and that run reports any error in it.
func (c *Conn) prepare(query string) *sql.Stmt {
	c.cost++
	if prepared, ok := c.statements[query]; ok || c.IsPostgres() {
		return prepared
	}
	if len(c.statements) >= maxStatements {
		c.forgetStatements()
	}
	prepared, err := c.sql.PrepareContext(c.ctx, placeholder.ReplaceAllString(query, "+$0"))
	if err != nil {
		return nil
	}
	c.statements[query] = prepared
	return prepared
}

// admit returns why the query may not run. Any but a SELECT is taken for a write.
func (c *Conn) admit(query string, args []any) error {
	if c.broken != nil || strings.HasPrefix(strings.TrimSpace(query), "SELECT") {
		return c.broken
	}
	if c.redo != nil && !c.redo.replayed {
		c.redo.statements = append(c.redo.statements, loggedStatement{query, args})
	}
	return c.beginSavepoint()
}

func (c *Conn) forgetStatements() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

// PrepareContext implements [gorm.ConnPool].
func (c *Conn) PrepareContext(_ context.Context, query string) (*sql.Stmt, error) {
	return c.sql.PrepareContext(c.ctx, query)
}

// ExecContext implements [gorm.ConnPool].
func (c *Conn) ExecContext(_ context.Context, query string, args ...any) (result sql.Result, err error) {
	if err := c.admit(query, args); err != nil {
		return nil, err
	}
	c.cost.AddBytes(sizeOf(args))
	if statement := c.prepare(query); statement != nil {
		result, err = statement.ExecContext(c.ctx, args...)
	} else {
		result, err = c.sql.ExecContext(c.ctx, query, args...)
	}
	return result, c.note(err)
}

// QueryContext implements [gorm.ConnPool].
func (c *Conn) QueryContext(_ context.Context, query string, args ...any) (rows *sql.Rows, err error) {
	if err := c.admit(query, args); err != nil {
		return nil, err
	}
	if statement := c.prepare(query); statement != nil {
		rows, err = statement.QueryContext(c.ctx, args...)
	} else {
		rows, err = c.sql.QueryContext(c.ctx, query, args...)
	}
	return rows, c.note(err)
}

// QueryRowContext implements [gorm.ConnPool].
func (c *Conn) QueryRowContext(_ context.Context, query string, args ...any) (row *sql.Row) {
	_ = c.admit(query, args) // a row cannot carry the error, but the transaction keeps it
	if statement := c.prepare(query); statement != nil {
		row = statement.QueryRowContext(c.ctx, args...)
	} else {
		row = c.sql.QueryRowContext(c.ctx, query, args...)
	}
	// All three drivers fetch the first row before they return, so its error is known here. Scan returns it.
	_ = c.note(row.Err())
	return row
}

// QueryRow runs a raw query. Give the error of its Scan to [Conn.Found].
func (c *Conn) QueryRow(query string, args ...any) *sql.Row {
	return c.QueryRowContext(c.ctx, query, args...)
}

// Found takes the error of scanning a row from [Conn.QueryRow], and reports whether there was one.
// It fails if the transaction has failed, at this statement or an earlier one.
func (c *Conn) Found(scanned error) (bool, error) {
	if !errors.Is(scanned, sql.ErrNoRows) {
		_ = c.note(scanned)
	}
	return scanned == nil && c.broken == nil, c.broken
}

// Exec runs a raw statement. Number its placeholders $1, $2, … in the order in which they first appear, as SQLite
// takes them for names.
func (c *Conn) Exec(query string, args ...any) error {
	_, err := c.ExecContext(c.ctx, query, args...)
	return err
}

// note takes the result of a statement, and returns it as an [refusal.ErrStorage].
func (c *Conn) note(err error) error {
	if err == nil {
		c.answered = true
		return nil
	}
	if c.broken == nil {
		c.broken = storageError(err)
	}
	return storageError(err)
}

func (c *Conn) close() error {
	c.forgetStatements()
	return c.sql.Close()
}

// sizeOf is the bytes in a statement's arguments.
func sizeOf(args []any) (size int) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			size += len(arg)
		case []byte:
			size += len(arg)
		}
	}
	return size
}
