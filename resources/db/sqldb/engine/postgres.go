package engine

import (
	"cmp"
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

	"github.com/onceplane/onceplane/internal/refusal"
)

const (
	postgresConnections = 16
	migrationTimeout    = 5 * time.Minute

	beginRead = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	// A replica may freeze, or lose its network, while it holds a sandbox's lock. The settings have the
	// server end its session, whether it has stopped sending or stopped reading. pgx sends text without
	// arguments as one simple query, so they cost no round trip.
	beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL tcp_user_timeout = '5s'`
)

// postgres is PostgreSQL, which other replicas may be using too.
type postgres struct {
	pool     *sql.DB
	root     *gorm.DB
	patience time.Duration
	// writers lets one connection at a time ask for a sandbox's lock. Otherwise a stuck sandbox would take
	// the whole pool, and each waiting session of a frozen replica would get the lock and time out in turn.
	writers namedLocks
}

func openPostgres(ctx context.Context, url string, patience time.Duration) (Engine, error) {
	cfg, err := parsePostgresURL(url)
	if err != nil {
		return nil, err
	}
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, patience)
	if err := migratePostgres(ctx, cfg); err != nil {
		return nil, fmt.Errorf("database %s on %s: %w", cfg.Database, cfg.Host, err)
	}
	p := &postgres{pool: stdlib.OpenDB(*cfg), patience: patience}
	p.pool.SetMaxOpenConns(postgresConnections)
	p.pool.SetMaxIdleConns(postgresConnections)
	p.pool.SetConnMaxIdleTime(5 * time.Minute)
	p.root, err = openGorm(gormpostgres.New(gormpostgres.Config{Conn: p.pool}))
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// migratePostgres holds the schema's lock throughout, as replicas may start at the same moment. The session
// that migrates is the one that holds it, so a killed replica's lock outlasts its last commit.
func migratePostgres(ctx context.Context, cfg *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()
	pool := stdlib.OpenDB(*cfg)
	defer pool.Close()
	pool.SetMaxOpenConns(1)

	var schema sql.NullString
	if err := pool.QueryRowContext(ctx, "SELECT current_schema()").Scan(&schema); err != nil {
		return err
	}
	if !schema.Valid {
		return errors.New("no schema in its search_path exists for this user; create it first")
	}
	if _, err := pool.ExecContext(ctx, "SELECT pg_advisory_lock($1, hashtext($2))", applicationID, schema.String); err != nil {
		return err
	}
	var tables, ours int
	err := pool.QueryRowContext(ctx,
		"SELECT count(*), count(*) FILTER (WHERE tablename = $1) FROM pg_tables WHERE schemaname = current_schema()",
		versionTable).Scan(&tables, &ours)
	if err != nil {
		return err
	}
	if tables > 0 && ours == 0 {
		return errors.New("not an Onceplane database: it has another program's tables; give it an empty database or schema")
	}
	return migrate(ctx, pool, goose.DialectPostgres, "migrations/postgres")
}

// borrow runs fn on a connection of the pool. After a restart of the server those are dead, and pgx pings
// only one that has been idle for a second. So if fn's first statement fails, which is a BEGIN or a read,
// fn runs again on the next.
func (p *postgres) borrow(ctx context.Context, fn func(*Conn) error) error {
	for tries := postgresConnections; ; tries-- {
		raw, err := p.pool.Conn(ctx)
		if err != nil {
			return storageError(err)
		}
		c := &Conn{sql: raw, ctx: ctx, root: p.root}
		err = func() error {
			defer raw.Close()
			return c.lend(fn)
		}()
		if c.answered || !errors.Is(err, refusal.ErrStorage) || ctx.Err() != nil || tries == 0 {
			return err
		}
	}
}

func (p *postgres) Peek(fn func(*Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), p.patience)
	defer cancel()
	return p.borrow(ctx, fn)
}

func (p *postgres) Read(fn func(*Conn) error) error {
	return p.Peek(func(c *Conn) error { return c.transact(beginRead, fn) })
}

// Write locks the sandbox's row in a statement of its own: only the statements after it see what the
// lock's last holder committed.
func (p *postgres) Write(sandbox string, fn func(*Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), p.patience)
	defer cancel()
	locked := func(c *Conn) error {
		if err := c.Exec("SELECT 1 FROM sandboxes WHERE id = $1 FOR UPDATE", sandbox); err != nil {
			return err
		}
		return fn(c)
	}
	return p.writers.with(ctx, sandbox, func() error {
		return p.borrow(ctx, func(c *Conn) error { return c.transact(beginWrite, locked) })
	})
}

func (p *postgres) Close() error { return p.pool.Close() }
