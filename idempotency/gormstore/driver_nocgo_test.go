//go:build !cgo

package gormstore_test

import _ "modernc.org/sqlite" // SQLite in pure Go

const (
	sqliteDriver = "sqlite"
	fileOptions  = "?_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(OFF)"
)
