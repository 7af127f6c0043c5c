//go:build cgo

package gormstore_test

// The driver is mattn/go-sqlite3, which GORM's SQLite driver registers.
const (
	sqliteDriver = "sqlite3"
	fileOptions  = "?_busy_timeout=30000&_journal_mode=WAL&_synchronous=OFF"
)
