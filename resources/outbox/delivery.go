package outbox

import (
	"database/sql"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/resources/core"
)

// A Parcel names a pending message.
type Parcel struct {
	Sandbox string
	Seq     int64
}

// Due lists up to limit messages, of all sandboxes, that are ready for an attempt.
func Due(database *db.DB, limit int) (due []Parcel, err error) {
	err = database.Survey(func(tx *db.Tx) error {
		return db.Check(tx.Gorm().Table("outbox").Select("sandbox, seq").
			Where("deliver_at IS NOT NULL AND deliver_at <= ?", time.Now().UnixMicro()).Order("deliver_at").Limit(limit).Find(&due))
	})
	return due, err
}

// Take begins an attempt, and keeps others from the message for the lease, in real time. If the attempt is
// never reported, the message falls due again. It returns nil if someone else was first.
func (p Parcel) Take(tx *core.Tx, lease time.Duration) (*Message, error) {
	m, due, err := p.load(tx)
	if m == nil || due.After(time.Now()) {
		return nil, err
	}
	m.Attempts++
	return m, p.save(tx, m, lease)
}

// Report stores how the attempt on a message that was taken has left it. One that is still Pending falls due
// after the wait. A failure is dropped if a later attempt has begun.
func (p Parcel) Report(tx *core.Tx, m *Message, wait time.Duration) error {
	stored, _, err := p.load(tx)
	if stored == nil || stored.Attempts != m.Attempts && m.Delivery != Delivered {
		return err
	}
	return p.save(tx, m, wait)
}

// load returns nil for a message that is not pending.
func (p Parcel) load(tx *core.Tx) (*Message, time.Time, error) {
	var (
		m        Message
		due      int64
		document []byte
	)
	found, err := tx.Row("SELECT deliver_at, document FROM outbox WHERE seq = $1 AND deliver_at IS NOT NULL", p.Seq).Scan(&due, &document)
	if !found {
		return nil, time.Time{}, err
	}
	if err := json.Unmarshal(document, &m); err != nil {
		return nil, time.Time{}, err
	}
	return &m, time.UnixMicro(due), nil
}

func (p Parcel) save(tx *core.Tx, m *Message, wait time.Duration) error {
	document, err := json.Marshal(m, json.Deterministic(true))
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE outbox SET deliver_at = $1, document = $2 WHERE seq = $3", m.dueAfter(wait), string(document), p.Seq)
}

func (m *Message) dueAfter(wait time.Duration) sql.NullInt64 {
	return sql.NullInt64{Int64: time.Now().Add(wait).UnixMicro(), Valid: m.Delivery == Pending}
}
