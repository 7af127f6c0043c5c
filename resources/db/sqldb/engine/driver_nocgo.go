//go:build !cgo

package engine

import (
	"errors"

	"modernc.org/sqlite"
)

const sqliteDriver = "sqlite"

// sqliteCode is the primary result code of an error of SQLite's, and 0 for any other.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff // the driver turns extended codes on
	}
	return 0
}
