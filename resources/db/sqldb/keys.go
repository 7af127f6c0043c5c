package sqldb

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/resources/db/store"
)

// UpdateKeys implements [store.Keys]. The table is gormstore's, whose tenant is the sandbox.
func (tx *Tx) UpdateKeys(ctx context.Context, fn func(context.Context, idempotency.Tx) error) error {
	keys, err := gormstore.New(gormstore.Config{
		Tenant:   func(context.Context) string { return tx.sandbox },
		Transact: func(ctx context.Context, fn func(context.Context, *gorm.DB) error) error { return fn(ctx, tx.Gorm()) },
	})
	if err != nil {
		return err
	}
	return keys.Update(ctx, fn)
}

// ListKeys implements [store.Keys].
func (tx *Tx) ListKeys(q store.KeyQuery) (keys []store.ListedKey, err error) {
	query := tx.Gorm().Table("idempotency_keys").Where("(forget_at > ? OR lease_until > ?)", q.Now.UnixMicro(), time.Now().UnixMicro())
	switch {
	case !store.IsText(q.Key):
		return nil, nil
	case q.Key == "":
		query = query.Where("tenant = ?", tx.sandbox)
	case q.AnyCase:
		query = query.Where("tenant = ? AND lower(key) = lower(?)", tx.sandbox, q.Key)
	default: // given the tenant outside, SQLite would walk all of its keys in order to spare itself a sort
		query = query.Where("seq IN (SELECT seq FROM idempotency_keys WHERE tenant = ? AND key = ?)", tx.sandbox, q.Key)
	}
	err = check(within(query, q.Window).Select(`seq, key, scope, request, fingerprint, status, substr(body, 1, ?) AS body,
		created_at, blocked_until, expires_at, lease_until`, q.BodyBytes).Find(&keys))
	return keys, err
}

// SweepKeys implements [store.Keys].
func (tx *Tx) SweepKeys(now time.Time) (int, error) {
	return tx.conn.delete(`DELETE FROM idempotency_keys WHERE seq IN (
		SELECT seq FROM idempotency_keys WHERE tenant = $1 AND forget_at <= $2 AND lease_until <= $3 LIMIT $4)`,
		tx.sandbox, now.UnixMicro(), time.Now().UnixMicro(), store.BatchRows)
}
