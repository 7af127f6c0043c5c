//go:build cgo

package engine

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

const sqliteDriver = "sqlite3"

// sqliteCode is the primary result code of an error of SQLite's, and 0 for any other.
func sqliteCode(err error) int {
	e, _ := errors.AsType[sqlite3.Error](err)
	return int(e.Code)
}
