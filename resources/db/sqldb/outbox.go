package sqldb

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

type messageRow struct {
	Seq     int64 `gorm:"->;primaryKey;autoIncrement:false"`
	Sandbox string
	// DeliverAt is NULL unless a webhook waits for delivery.
	DeliverAt sql.NullInt64
	Document  string
}

func (messageRow) TableName() string { return "outbox" }

func (tx *Tx) messageRow(m store.Message) messageRow {
	deliverAt := sql.NullInt64{Int64: m.DeliverAt, Valid: m.DeliverAt != 0}
	return messageRow{Sandbox: tx.sandbox, DeliverAt: deliverAt, Document: string(m.Document)}
}

// Message implements [store.Outbox].
func (tx *Tx) Message(seq int64) (store.Message, bool, error) {
	row, found, err := first[messageRow](tx.own(&messageRow{}).Where("seq = ?", seq))
	if !found {
		return store.Message{}, false, err
	}
	return store.Message{Seq: row.Seq, DeliverAt: row.DeliverAt.Int64, Document: tx.document(row.Document)}, true, err
}

// AddMessage implements [store.Outbox].
func (tx *Tx) AddMessage(m store.Message, keep int) error {
	if err := tx.Gorm().Create(new(tx.messageRow(m))).Error; err != nil {
		return err
	}
	newestNotKept := tx.own(&messageRow{}).Select("seq").Order("seq DESC").Offset(keep).Limit(1)
	return tx.own(&messageRow{}).Where("deliver_at IS NULL AND seq <= (?)", newestNotKept).Delete(nil).Error
}

// UpdateMessage implements [store.Outbox].
func (tx *Tx) UpdateMessage(m store.Message) error {
	return tx.own(&messageRow{}).Where("seq = ?", m.Seq).
		Select("deliver_at", "document").Updates(new(tx.messageRow(m))).Error
}

// MessageDocuments implements [store.Outbox].
func (tx *Tx) MessageDocuments(w store.Window, head store.Pattern) ([]store.Document, error) {
	query := tx.own(&messageRow{})
	if head != nil {
		query = query.Where(like(tx.conn, fmt.Sprintf("substr(document, 1, %d)", store.MessageHead), head))
	}
	return documents(query, w, "document")
}

// DueMessages implements [store.Database].
func (d *Database) DueMessages(now time.Time, limit int) (due []store.MessageID, err error) {
	err = d.engine.Peek(func(c *engine.Conn) error {
		waiting := c.Gorm().Model(&messageRow{}).Where("deliver_at IS NOT NULL AND deliver_at <= ?", now.UnixMicro())
		return waiting.Order("deliver_at").Limit(limit).Find(&due).Error
	})
	return due, err
}
