package memory

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

type outboxTable struct {
	*table[int64, store.Message]
	bySeq, pending *index[store.Message]
}

func newOutboxTable() outboxTable {
	tb := newTable(func(m *store.Message) int64 { return m.Seq }, func(m *store.Message) int { return len(m.Document) })
	return outboxTable{
		table: tb,
		bySeq: tb.index(func(a, b *store.Message) int { return cmp.Compare(a.Seq, b.Seq) }, nil),
		pending: tb.index(func(a, b *store.Message) int {
			return cmp.Or(cmp.Compare(a.DeliverAt, b.DeliverAt), cmp.Compare(a.Seq, b.Seq))
		},
			func(m *store.Message) bool { return m.DeliverAt != 0 }),
	}
}

func (tb outboxTable) list(w store.Window) iter.Seq[*store.Message] {
	return tb.bySeq.from(&store.Message{Seq: firstSeq(w)}, w.Descending, anyRow)
}

func (t *tx) Message(seq int64) (store.Message, bool, error) {
	m, found := t.outbox.get(t, seq)
	return m, found, nil
}

func (t *tx) AddMessage(m store.Message, keep int) error {
	m.Seq = t.nextSeq()
	t.outbox.put(t, &m)
	if surplus := len(t.outbox.rows) - keep; surplus > 0 {
		t.outbox.deleteAll(t, only(cut(t.outbox.list(store.Window{}), 0, surplus), func(m *store.Message) bool { return m.DeliverAt == 0 }))
	}
	return nil
}

func (t *tx) UpdateMessage(m store.Message) error {
	if t.outbox.rows[m.Seq] != nil {
		t.outbox.put(t, &m)
	}
	return nil
}

func (t *tx) MessageDocuments(w store.Window, start store.Pattern) ([]store.Document, error) {
	rows := only(t.outbox.list(w), func(m *store.Message) bool {
		return start == nil || start.Matches(string(head(m.Document, store.MessageHead)))
	})
	return documents(t, rows, w, func(m *store.Message) store.Document { return store.Document{Seq: m.Seq, JSON: m.Document} }), nil
}

// DueMessages implements [store.Database].
func (d *Database) DueMessages(now time.Time, limit int) (ids []store.MessageID, err error) {
	type dueMessage struct {
		store.MessageID
		at int64
	}
	var due []dueMessage
	err = d.readEach(func(t *tx) bool {
		ready := t.outbox.pending.from(&store.Message{}, false, func(m *store.Message) bool { return m.DeliverAt <= now.UnixMicro() })
		for m := range cut(ready, 0, limit) {
			due = append(due, dueMessage{store.MessageID{Sandbox: t.row.ID, Seq: m.Seq}, m.DeliverAt})
		}
		return true
	})
	slices.SortStableFunc(due, func(a, b dueMessage) int { return cmp.Compare(a.at, b.at) })
	for _, m := range due[:min(limit, len(due))] {
		ids = append(ids, m.MessageID)
	}
	return ids, err
}
