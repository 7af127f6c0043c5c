package db

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/dustin/go-humanize"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// maxStatements bounds a connection's prepared statements. GORM writes a new one for each page size.
const maxStatements = 512

// A conn is one connection, used by one goroutine at a time. It is a [gorm.ConnPool] that prepares each
// statement once and ignores contexts.
type conn struct {
	sql *sql.Conn
	// statements is nil on PostgreSQL, whose driver keeps them itself.
	statements map[string]*sql.Stmt

	root, session *gorm.DB

	// maxBytes limits an in-memory database. Its size is asked for only when the room found last time,
	// less a generous estimate of each write since, has run out.
	maxBytes, room int64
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

// prepared returns nil for a statement that is to run unprepared. That run reports any error in it.
func (c *conn) prepared(query string) *sql.Stmt {
	statement, ok := c.statements[query]
	if ok || c.statements == nil {
		return statement
	}
	if len(c.statements) >= maxStatements {
		c.forgetStatements()
	}
	if statement, _ = c.sql.PrepareContext(context.Background(), query); statement != nil {
		c.statements[query] = statement
	}
	return statement
}

func (c *conn) forgetStatements() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

func (c *conn) PrepareContext(_ context.Context, query string) (*sql.Stmt, error) {
	return c.sql.PrepareContext(context.Background(), query)
}

func (c *conn) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	c.room -= estimateGrowth(args)
	if statement := c.prepared(query); statement != nil {
		result, err := statement.ExecContext(context.Background(), args...)
		return result, storageError(err)
	}
	result, err := c.sql.ExecContext(context.Background(), query, args...)
	return result, storageError(err)
}

func (c *conn) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	if statement := c.prepared(query); statement != nil {
		return statement.QueryContext(context.Background(), args...)
	}
	return c.sql.QueryContext(context.Background(), query, args...)
}

func (c *conn) QueryRowContext(_ context.Context, query string, args ...any) *sql.Row {
	if statement := c.prepared(query); statement != nil {
		return statement.QueryRowContext(context.Background(), args...)
	}
	return c.sql.QueryRowContext(context.Background(), query, args...)
}

func (c *conn) exec(query string, args ...any) error {
	_, err := c.ExecContext(context.Background(), query, args...)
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
			_ = c.exec("ROLLBACK") // fails only if the transaction or its connection is gone already
		}
	}()
	if err := fn(c); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	return err
}

// savepoint runs fn, and undoes what it wrote if it fails or panics.
func (c *conn) savepoint(fn func() error) (err error) {
	if err := c.exec("SAVEPOINT step"); err != nil {
		return err
	}
	undo := true
	defer func() {
		var lost error
		if undo {
			lost = c.exec("ROLLBACK TO step")
		}
		if lost == nil {
			lost = c.exec("RELEASE step")
		}
		if lost != nil {
			err = &lostError{cause: err, lost: lost}
		}
	}()
	err = fn()
	undo = err != nil
	return err
}

// A lostError says that a whole transaction is gone: SQLite rolls one back by itself on some errors, a
// full disk among them.
type lostError struct{ cause, lost error }

func (e *lostError) Error() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	return e.lost.Error()
}

func (e *lostError) Unwrap() error { return e.lost }

func (c *conn) checkRoom() error {
	if c.maxBytes == 0 || c.room > 0 {
		return nil
	}
	var used int64
	err := c.QueryRowContext(context.Background(),
		"SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Scan(&used)
	if err != nil {
		return storageError(err)
	}
	if c.room = c.maxBytes - used; c.room <= 0 {
		return fmt.Errorf("%w (%s)", ErrFull, humanize.IBytes(uint64(c.maxBytes)))
	}
	return nil
}

// estimateGrowth allows for a page split, and for text that stands in an index as well as in its row.
func estimateGrowth(args []any) int64 {
	size := 4096
	for _, arg := range args {
		switch arg := arg.(type) {
		case string:
			size += 2 * len(arg)
		case []byte:
			size += 2 * len(arg)
		}
	}
	return int64(size)
}

func (c *conn) close() error {
	c.forgetStatements()
	return c.sql.Close()
}
