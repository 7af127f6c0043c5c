//go:build !cgo

package db

import _ "modernc.org/sqlite" // SQLite in pure Go

const sqliteDriver = "sqlite"
