package sqldb

import (
	"context"
	"database/sql"
	"regexp"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/onceplane/onceplane/resources/db/store"
)

// maxStatements bounds a connection's prepared statements. GORM writes a new one for each page size.
const maxStatements = 512

// A conn is one connection, used by one goroutine at a time. It is a [gorm.ConnPool] that prepares each
// statement once and ignores its callers' contexts.
type conn struct {
	sql *sql.Conn
	// ctx has a deadline on PostgreSQL, and never ends on SQLite.
	ctx context.Context
	// statements is nil on PostgreSQL, whose driver keeps them itself.
	statements map[string]*sql.Stmt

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
	// work is the sum of all that it has done.
	cost store.Cost
}

func openGorm(dialector gorm.Dialector) (*gorm.DB, error) {
	return gorm.Open(dialector, &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true})
}

func (c *conn) gorm() *gorm.DB {
	if c.session == nil {
		// Naming a context makes GORM copy the statement, so that the root keeps its own pool.
		c.session = c.root.Session(&gorm.Session{NewDB: true, Context: context.Background()})
		c.session.Statement.ConnPool = c
	}
	return c.session
}

func (c *conn) isPostgres() bool { return c.statements == nil }

// placeholder finds the parameters that prepare wraps in a unary plus, which changes no value. SQLite
// compiles a statement again on every run if its plan looked at a bare parameter, as it does for a LIMIT
// and for a table with a partial index.
var placeholder = regexp.MustCompile(`\$\d+|\?`)

// prepare is the first step of running any statement. It returns nil for one that is to run unprepared,
// and that run reports any error in it.
func (c *conn) prepare(query string) *sql.Stmt {
	c.cost++
	prepared, ok := c.statements[query]
	if !ok && c.statements != nil {
		if len(c.statements) >= maxStatements {
			c.forgetStatements()
		}
		if prepared, _ = c.sql.PrepareContext(c.ctx, placeholder.ReplaceAllString(query, "+$0")); prepared != nil {
			c.statements[query] = prepared
		}
	}
	return prepared
}

// admit returns why the query may not run. Any but a SELECT is taken for a write.
func (c *conn) admit(query string, args []any) error {
	if c.broken != nil || strings.HasPrefix(strings.TrimSpace(query), "SELECT") {
		return c.broken
	}
	if c.redo != nil && !c.redo.used {
		c.redo.statements = append(c.redo.statements, loggedStatement{query, args})
	}
	return c.beginSavepoint()
}

func (c *conn) forgetStatements() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

func (c *conn) PrepareContext(_ context.Context, query string) (*sql.Stmt, error) {
	return c.sql.PrepareContext(c.ctx, query)
}

func (c *conn) ExecContext(_ context.Context, query string, args ...any) (result sql.Result, err error) {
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

func (c *conn) QueryContext(_ context.Context, query string, args ...any) (rows *sql.Rows, err error) {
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

func (c *conn) QueryRowContext(_ context.Context, query string, args ...any) *sql.Row {
	_ = c.admit(query, args) // a row cannot carry the error, but the transaction keeps it
	return c.queryRow(query, args)
}

func (c *conn) queryRow(query string, args []any) (row *sql.Row) {
	if statement := c.prepare(query); statement != nil {
		row = statement.QueryRowContext(c.ctx, args...)
	} else {
		row = c.sql.QueryRowContext(c.ctx, query, args...)
	}
	// All three drivers fetch the first row before they return, so its error is known here. Scan returns it.
	_ = c.note(row.Err())
	return row
}

func (c *conn) exec(query string, args ...any) error {
	_, err := c.ExecContext(c.ctx, query, args...)
	return err
}

// note takes the result of a statement, and returns it as an [refusal.ErrStorage].
func (c *conn) note(err error) error {
	if err == nil {
		c.answered = true
		return nil
	}
	if c.broken == nil {
		c.broken = storageError(err)
	}
	return storageError(err)
}

func (c *conn) close() error {
	c.forgetStatements()
	return c.sql.Close()
}
