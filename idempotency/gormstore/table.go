package gormstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
)

// Migrate creates the store's table, if it is not there. Several processes may call it at once. Times
// are Unix microseconds, and status is 0 while a record has no response.
func Migrate(db *gorm.DB) error {
	if db.Name() != "postgres" {
		return createTable(db, "INTEGER", "BLOB")
	}
	return db.Transaction(func(tx *gorm.DB) error {
		// IF NOT EXISTS does not see a table that another transaction is creating.
		if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended('idempotency_keys', 0))").Error; err != nil {
			return err
		}
		return createTable(tx, "BIGSERIAL", "BYTEA")
	})
}

func createTable(db *gorm.DB, serial, blob string) error {
	err := db.Exec(`CREATE TABLE IF NOT EXISTS idempotency_keys (
		seq ` + serial + ` PRIMARY KEY,
		tenant TEXT NOT NULL, scope TEXT NOT NULL, key TEXT NOT NULL,
		request TEXT NOT NULL, fingerprint TEXT NOT NULL, owner TEXT NOT NULL,
		created_at BIGINT NOT NULL, blocked_until BIGINT NOT NULL, expires_at BIGINT NOT NULL,
		forget_at BIGINT NOT NULL, lease_until BIGINT NOT NULL,
		status INTEGER NOT NULL, header TEXT NOT NULL, body ` + blob + `,
		UNIQUE (tenant, key, scope))`).Error
	if err != nil {
		return err
	}
	return db.Exec(`CREATE INDEX IF NOT EXISTS idempotency_keys_forget ON idempotency_keys (tenant, forget_at)`).Error
}

// A transaction speaks SQL to GORM's connection directly. Every keyed request runs these statements,
// and building them anew each time would cost more than running them.
type transaction struct {
	store  *Store
	ctx    context.Context
	db     *gorm.DB
	conn   gorm.ConnPool
	tenant string
	locked []string // the names of its advisory locks
}

func (tx *transaction) Get(id idempotency.ID) (*idempotency.Record, error) {
	if tx.store.postgres {
		if err := tx.lockKey(id); err != nil {
			return nil, err
		}
	}
	var (
		record                                   = idempotency.Record{ID: id}
		answer                                   idempotency.Response
		header                                   []byte
		created, blocked, expires, forget, lease int64
	)
	err := tx.conn.QueryRowContext(tx.ctx, `
		SELECT request, fingerprint, owner, created_at, blocked_until, expires_at, forget_at, lease_until, status, header, body
		FROM idempotency_keys WHERE tenant = $1 AND key = $2 AND scope = $3`, tx.tenant, id.Key, id.Scope,
	).Scan(&record.Request, &record.Fingerprint, &record.Owner, &created, &blocked, &expires, &forget, &lease,
		&answer.Status, &header, &answer.Body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	record.CreatedAt = fromMicro(created)
	record.BlockedUntil = fromMicro(blocked)
	record.ExpiresAt = fromMicro(expires)
	record.ForgetAt = fromMicro(forget)
	record.LeaseUntil = fromMicro(lease)
	if answer.Status != 0 {
		if answer.Header, err = decodeHeader(header); err != nil {
			return nil, fmt.Errorf("gormstore: the headers stored for key %q: %w", id.Key, err)
		}
		record.Response = &answer
	}
	return &record, nil
}

func (tx *transaction) Put(r *idempotency.Record) error {
	var answer idempotency.Response
	if r.Response != nil {
		answer = *r.Response
	}
	header, err := encodeHeader(answer.Header)
	if err != nil {
		return err
	}
	_, err = tx.conn.ExecContext(tx.ctx, `
		INSERT INTO idempotency_keys (tenant, key, scope, request, fingerprint, owner,
			created_at, blocked_until, expires_at, forget_at, lease_until, status, header, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
		ON CONFLICT (tenant, key, scope) DO UPDATE SET
			request = excluded.request, fingerprint = excluded.fingerprint, owner = excluded.owner,
			created_at = excluded.created_at, blocked_until = excluded.blocked_until, expires_at = excluded.expires_at,
			forget_at = excluded.forget_at, lease_until = excluded.lease_until,
			status = excluded.status, header = excluded.header, body = excluded.body`,
		tx.tenant, r.Key, r.Scope, r.Request, r.Fingerprint, r.Owner,
		r.CreatedAt.UnixMicro(), r.BlockedUntil.UnixMicro(), r.ExpiresAt.UnixMicro(), r.ForgetAt.UnixMicro(),
		r.LeaseUntil.UnixMicro(), answer.Status, string(header), answer.Body)
	return err
}

func (tx *transaction) Delete(id idempotency.ID) error {
	_, err := tx.conn.ExecContext(tx.ctx,
		`DELETE FROM idempotency_keys WHERE tenant = $1 AND key = $2 AND scope = $3`, tx.tenant, id.Key, id.Scope)
	return err
}

// sweep repeats its condition outside the subquery, so that PostgreSQL tests it again on a row that
// another transaction has just given a new life.
func (tx *transaction) sweep(now time.Time) (int64, error) {
	result, err := tx.conn.ExecContext(tx.ctx, `
		DELETE FROM idempotency_keys WHERE seq IN (
			SELECT seq FROM idempotency_keys WHERE tenant = $1 AND forget_at <= $2 AND lease_until <= $3 LIMIT $4
		) AND forget_at <= $2 AND lease_until <= $3`,
		tx.tenant, now.UnixMicro(), time.Now().UnixMicro(), sweepBatch)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func fromMicro(micro int64) time.Time { return time.UnixMicro(micro).UTC() }
