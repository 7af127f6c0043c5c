package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	gormpostgres "gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const postgresConnections = 16

// postgres is PostgreSQL, which other replicas may be using too.
type postgres struct {
	pool *sql.DB
	root *gorm.DB
}

func openPostgres(ctx context.Context, url string) (engine, error) {
	cfg, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("database: %w", err)
	}
	if cfg.ConnectTimeout == 0 {
		cfg.ConnectTimeout = 5 * time.Second
	}
	p := &postgres{pool: stdlib.OpenDB(*cfg)}
	p.pool.SetMaxOpenConns(postgresConnections)
	p.pool.SetMaxIdleConns(postgresConnections)
	if err = p.migrate(ctx); err == nil {
		p.root, err = openGorm(gormpostgres.New(gormpostgres.Config{Conn: p.pool}))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("database %s on %s: %w", cfg.Database, cfg.Host, err), p.close())
	}
	return p, nil
}

// migrate holds a lock throughout, as replicas may start at the same moment.
func (p *postgres) migrate(ctx context.Context) error {
	guard, err := p.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = guard.Rollback() }()
	if _, err := guard.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", applicationID); err != nil {
		return err
	}
	var tables, ours int
	err = guard.QueryRowContext(ctx,
		"SELECT count(*), count(*) FILTER (WHERE tablename = $1) FROM pg_tables WHERE schemaname = current_schema()",
		versionTable).Scan(&tables, &ours)
	if err != nil {
		return err
	}
	if tables > 0 && ours == 0 {
		return errors.New("not an Onceplane database: it has another program's tables; give it an empty database or schema")
	}
	return migrate(ctx, p.pool, goose.DialectPostgres, "migrations/postgres")
}

func (p *postgres) peek(fn func(*conn) error) error {
	raw, err := p.pool.Conn(context.Background())
	if err != nil {
		return storageError(err)
	}
	defer raw.Close()
	return fn(&conn{sql: raw, root: p.root})
}

func (p *postgres) read(fn func(*conn) error) error {
	return p.peek(func(c *conn) error { return c.transact("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", fn) })
}

// write locks the sandbox's row in a statement of its own: only the statements after it see what the
// lock's last holder committed.
func (p *postgres) write(sandbox string, fn func(*conn) error) error {
	return p.peek(func(c *conn) error {
		return c.transact("BEGIN ISOLATION LEVEL READ COMMITTED", func(c *conn) error {
			if err := c.exec("SELECT 1 FROM sandboxes WHERE id = $1 FOR UPDATE", sandbox); err != nil {
				return err
			}
			return fn(c)
		})
	})
}

func (p *postgres) close() error { return p.pool.Close() }
