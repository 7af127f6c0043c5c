package sqldb

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

type nonceRow struct {
	Sandbox string
	Nonce   []byte
	// ExpiresAt is in real time.
	ExpiresAt int64
}

func (nonceRow) TableName() string { return "nonces" }

// renewing gives a nonce that is there already the new row's time, if it meets the conditions.
func renewing(conditions ...clause.Expression) clause.OnConflict {
	return clause.OnConflict{
		Columns:   []clause.Column{{Name: "sandbox"}, {Name: "nonce"}},
		DoUpdates: clause.AssignmentColumns([]string{"expires_at"}),
		Where:     clause.Where{Exprs: conditions},
	}
}

func nonceHasExpired() clause.Expr {
	return gorm.Expr("nonces.expires_at <= ?", time.Now().UnixMicro())
}

// SpendNonce implements [store.Tx].
func (tx *Tx) SpendNonce(nonce string, until time.Time) (bool, error) {
	row := nonceRow{Sandbox: tx.sandbox, Nonce: []byte(nonce), ExpiresAt: until.UnixMicro()}
	result := tx.Gorm().Clauses(renewing(nonceHasExpired())).Create(&row)
	return result.RowsAffected > 0, result.Error
}

// SweepNonces implements [store.Tx].
func (tx *Tx) SweepNonces() (int, error) {
	expired := tx.own(&nonceRow{}).Where(nonceHasExpired()).Select("nonce").Limit(store.BatchRows)
	return deleteBatch(tx.conn, tx.own(&nonceRow{}).Where("nonce IN (?)", expired))
}

// sessionOwner files the console's sessions among the nonces, since they expire alike. It is no sandbox's id, so no
// reset removes them.
const sessionOwner = "(console)"

func sessions(c *engine.Conn) *gorm.DB {
	return c.Gorm().Model(&nonceRow{}).Where("sandbox = ?", sessionOwner)
}

// SetSession implements [store.Database]. It borrows the default sandbox's lock, since every write needs one.
func (d *Database) SetSession(id []byte, until time.Time) error {
	return d.engine.Write(store.DefaultSandbox, func(c *engine.Conn) error {
		row := nonceRow{Sandbox: sessionOwner, Nonce: id, ExpiresAt: until.UnixMicro()}
		if err := c.Gorm().Clauses(renewing()).Create(&row).Error; err != nil {
			return err
		}
		return sessions(c).Where(nonceHasExpired()).Delete(nil).Error
	})
}

// HasSession implements [store.Database].
func (d *Database) HasSession(id []byte) (found bool, err error) {
	err = d.engine.Peek(func(c *engine.Conn) error {
		_, found, err = first[nonceRow](sessions(c).Where("nonce = ? AND expires_at > ?", id, time.Now().UnixMicro()))
		return err
	})
	return found, err
}
