package outbox

import (
	"time"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/db"
	"github.com/onceplane/onceplane/resources/db/store"
)

// A Parcel names a pending message.
type Parcel struct {
	Sandbox string
	Seq     int64
}

// Due lists up to limit messages, of all sandboxes, that are ready for an attempt.
func Due(database *db.DB, limit int) (due []Parcel, err error) {
	ids, err := database.Store.DueMessages(time.Now(), limit)
	for _, id := range ids {
		due = append(due, Parcel(id))
	}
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
	row, _, err := tx.Store.Message(p.Seq)
	if row.DeliverAt == 0 {
		return nil, time.Time{}, err
	}
	var m Message
	if err := json.Unmarshal(row.Document, &m); err != nil {
		return nil, time.Time{}, err
	}
	return &m, time.UnixMicro(row.DeliverAt), nil
}

func (p Parcel) save(tx *core.Tx, m *Message, wait time.Duration) error {
	document, err := json.Marshal(m, json.Deterministic(true))
	if err != nil {
		return err
	}
	return tx.Store.UpdateMessage(store.Message{Seq: p.Seq, DeliverAt: m.dueAfter(wait), Document: document})
}

func (m *Message) dueAfter(wait time.Duration) int64 {
	if m.Delivery != Pending {
		return 0
	}
	return time.Now().Add(wait).UnixMicro()
}
