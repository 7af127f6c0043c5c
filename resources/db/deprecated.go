package db

import (
	"database/sql"
	"fmt"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/onceplane/onceplane/resources/db/sqldb"
)

// This file keeps released names. They are methods of core.Tx, which embeds [Tx].

var errNoSQL = fmt.Errorf("%w: an in-memory database runs no SQL", ErrStorage)

// Exec runs a statement on a SQLite file or on PostgreSQL.
//
// Deprecated: the server asks [Tx.Store].
func (tx *Tx) Exec(query string, args ...any) error {
	if raw, ok := tx.Store.(*sqldb.Tx); ok {
		return raw.Exec(query, args...)
	}
	return errNoSQL
}

// A Row is the first row of a query's result.
type Row struct{ row *sqldb.Row }

// Row runs a query on a SQLite file or on PostgreSQL, of which only the first row matters.
//
// Deprecated: the server asks [Tx.Store].
func (tx *Tx) Row(query string, args ...any) Row {
	if raw, ok := tx.Store.(*sqldb.Tx); ok {
		return Row{new(raw.Row(query, args...))}
	}
	return Row{}
}

// Scan copies the row's columns, and reports whether there was a row.
func (r Row) Scan(columns ...any) (bool, error) {
	if r.row == nil {
		return false, errNoSQL
	}
	return r.row.Scan(columns...)
}

// Gorm returns GORM on a transaction of a SQLite file or of PostgreSQL.
//
// Deprecated: the server asks [Tx.Store].
func (tx *Tx) Gorm() *gorm.DB {
	if raw, ok := tx.Store.(*sqldb.Tx); ok {
		return raw.Gorm()
	}
	// GORM needs a dialect even to build a query, and runs none once it has an error.
	failed, _ := gorm.Open(postgres.New(postgres.Config{Conn: new(sql.DB)}), &gorm.Config{Logger: logger.Discard, DisableAutomaticPing: true})
	failed.Error = errNoSQL
	return failed
}
