// Package engine runs transactions on a SQLite file or on PostgreSQL, and lends each a connection with GORM on it.
// It opens and migrates the database, and leaves the rows to package sqldb. It may import package store.
//
// No statement is given a request's context, since cancelling one would close its connection.
package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
)

// An Engine lends connections on the terms of one kind of database. Its own failures wrap [refusal.ErrStorage].
type Engine interface {
	// Read gives fn one consistent view.
	Read(fn func(*Conn) error) error
	// Peek is Read for a single statement, which needs no transaction to be consistent.
	Peek(fn func(*Conn) error) error
	// Write runs fn alone among the sandbox's writers, and returns once its changes are durable. If fn
	// fails or panics they are undone.
	Write(sandbox string, fn func(*Conn) error) error
	Close() error
}

// Open opens a SQLite file's path or a postgres:// URL, and brings its schema up to date. A database of another
// program or of a later version is refused, untouched. A transaction that waits longer than patience fails.
func Open(ctx context.Context, location string, patience time.Duration) (Engine, error) {
	if isPostgresURL(location) {
		return openPostgres(ctx, location, patience)
	}
	if err := checkPath(location); err != nil {
		return nil, err
	}
	return openFile(ctx, location, patience)
}

func storageError(err error) error {
	if err == nil || errors.Is(err, refusal.ErrStorage) {
		return err
	}
	return fmt.Errorf("%w: %w", refusal.ErrStorage, err)
}
