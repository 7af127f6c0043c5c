package engine

import (
	"context"
	"database/sql"
	"errors"

	"github.com/pressly/goose/v3"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// A sqlitePool is a migrated file, from which connections are taken.
type sqlitePool struct {
	pool *sql.DB
	root *gorm.DB
}

// openSQLite migrates the database on a single connection, after setUp. That connection is the first that
// connect returns.
func openSQLite(ctx context.Context, dsn string, setUp func(*sql.DB) error) (_ *sqlitePool, err error) {
	pool, err := sql.Open(sqliteDriver, dsn)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = pool.Close()
		}
	}()
	pool.SetMaxOpenConns(1)
	if err := setUp(pool); err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool, goose.DialectSQLite3, "migrations/sqlite"); err != nil {
		return nil, err
	}
	root, err := openGorm(sqlite.New(sqlite.Config{Conn: pool}))
	pool.SetMaxOpenConns(0)
	return &sqlitePool{pool: pool, root: root}, err
}

func setPragmas(ctx context.Context, on gorm.ConnPool, pragmas ...string) error {
	for _, pragma := range pragmas {
		if _, err := on.ExecContext(ctx, "PRAGMA "+pragma); err != nil {
			return err
		}
	}
	return nil
}

// connect takes a connection for good. The drivers' defaults differ, so name every pragma that matters.
func (p *sqlitePool) connect(ctx context.Context, pragmas ...string) (*Conn, error) {
	raw, err := p.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := setPragmas(ctx, raw, append([]string{"temp_store = MEMORY"}, pragmas...)...); err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return &Conn{sql: raw, ctx: context.Background(), root: p.root, statements: map[string]*sql.Stmt{}}, nil
}
