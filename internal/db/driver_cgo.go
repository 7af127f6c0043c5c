//go:build cgo

package db

// sqliteDriver is mattn/go-sqlite3, which GORM's SQLite driver registers.
const sqliteDriver = "sqlite3"
