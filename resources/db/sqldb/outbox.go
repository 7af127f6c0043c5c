package sqldb

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

func deliverAt(m store.Message) sql.NullInt64 {
	return sql.NullInt64{Int64: m.DeliverAt, Valid: m.DeliverAt != 0}
}

// Message implements [store.Outbox].
func (tx *Tx) Message(seq int64) (m store.Message, found bool, err error) {
	found, err = tx.Row("SELECT seq, coalesce(deliver_at, 0), document FROM outbox WHERE sandbox = $1 AND seq = $2",
		tx.sandbox, seq).Scan(&m.Seq, &m.DeliverAt, &m.Document)
	return m, found, err
}

// AddMessage implements [store.Outbox].
func (tx *Tx) AddMessage(m store.Message, keep int) error {
	if err := tx.Exec("INSERT INTO outbox (sandbox, deliver_at, document) VALUES ($1, $2, $3)", tx.sandbox, deliverAt(m), string(m.Document)); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM outbox WHERE sandbox = $1 AND deliver_at IS NULL
		AND seq <= (SELECT seq FROM outbox WHERE sandbox = $1 ORDER BY seq DESC LIMIT 1 OFFSET $2)`, tx.sandbox, keep)
}

// UpdateMessage implements [store.Outbox].
func (tx *Tx) UpdateMessage(m store.Message) error {
	return tx.Exec("UPDATE outbox SET deliver_at = $1, document = $2 WHERE sandbox = $3 AND seq = $4", deliverAt(m), string(m.Document), tx.sandbox, m.Seq)
}

// MessageDocuments implements [store.Outbox].
func (tx *Tx) MessageDocuments(w store.Window, head store.Pattern) ([]store.Document, error) {
	query := tx.Gorm().Table("outbox").Where("sandbox = ?", tx.sandbox)
	if head != nil {
		query = query.Where(tx.conn.like(fmt.Sprintf("substr(document, 1, %d)", store.MessageHead), head))
	}
	return documents(query, w, "document")
}

// DueMessages implements [store.Database].
func (d *Database) DueMessages(now time.Time, limit int) (due []store.MessageID, err error) {
	err = d.engine.peek(func(c *conn) error {
		return check(c.gorm().Table("outbox").Select("sandbox, seq").
			Where("deliver_at IS NOT NULL AND deliver_at <= ?", now.UnixMicro()).Order("deliver_at").Limit(limit).Find(&due))
	})
	return due, err
}
