package sqldb

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/idempotency/gormstore"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A keyRow has the columns by which keys are picked. Package gormstore reads and writes the whole row.
type keyRow struct {
	Seq int64 `gorm:"->;primaryKey;autoIncrement:false"`
	// Tenant is the sandbox.
	Tenant     string
	Key        string
	ForgetAt   int64
	LeaseUntil int64
}

func (keyRow) TableName() string { return "idempotency_keys" }

func (tx *Tx) keys() *gorm.DB { return tx.Gorm().Model(&keyRow{}) }

// UpdateKeys implements [store.Keys].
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
	query := tx.keys().Where("(forget_at > ? OR lease_until > ?)", q.Now.UnixMicro(), time.Now().UnixMicro())
	switch {
	case !store.IsText(q.Key):
		return nil, nil
	case q.Key == "":
		query = query.Where("tenant = ?", tx.sandbox)
	case q.AnyCase:
		query = query.Where("tenant = ? AND lower(key) = lower(?)", tx.sandbox, q.Key)
	default: // given the tenant outside, SQLite would walk all of its keys in order to spare itself a sort
		query = query.Where("seq IN (?)", tx.keys().Select("seq").Where("tenant = ? AND key = ?", tx.sandbox, q.Key))
	}
	const columns = `seq, key, scope, request, fingerprint, status, substr(body, 1, ?) AS body,
		created_at, blocked_until, expires_at, lease_until`
	err = within(query, q.Window).Select(columns, q.BodyBytes).Find(&keys).Error
	return keys, err
}

// SweepKeys implements [store.Keys].
func (tx *Tx) SweepKeys(now time.Time) (int, error) {
	forgotten := tx.keys().Select("seq").Limit(store.BatchRows).
		Where("tenant = ? AND forget_at <= ? AND lease_until <= ?", tx.sandbox, now.UnixMicro(), time.Now().UnixMicro())
	return deleteBatch(tx.conn, tx.keys().Where("seq IN (?)", forgotten))
}
