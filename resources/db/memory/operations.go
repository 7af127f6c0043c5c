package memory

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

type operationTable struct {
	*table[string, store.Operation]
	// The first two have the listed operations apart from the others. The last has only those that are running.
	byList, byStatus, due *index[store.Operation]
}

func newOperationTable() operationTable {
	tb := newTable(func(o *store.Operation) string { return o.ID }, func(o *store.Operation) int {
		return len(o.ID) + len(o.Status) + len(o.Document)
	})
	return operationTable{
		table:  tb,
		byList: tb.index(func(a, b *store.Operation) int { return cmp.Or(compareListed(a, b), cmp.Compare(a.Seq, b.Seq)) }, nil),
		byStatus: tb.index(func(a, b *store.Operation) int {
			return cmp.Or(compareListed(a, b), strings.Compare(a.Status, b.Status), cmp.Compare(a.Seq, b.Seq))
		}, nil),
		due: tb.index(func(a, b *store.Operation) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Seq, b.Seq)) },
			func(o *store.Operation) bool { return o.Running }),
	}
}

func compareListed(a, b *store.Operation) int {
	switch {
	case a.Listed == b.Listed:
		return 0
	case a.Listed:
		return 1
	}
	return -1
}

// list yields the operations of one status, or of any if that is empty, from the window's start.
func (tb operationTable) list(listed bool, status string, w store.Window) iter.Seq[*store.Operation] {
	index := tb.byStatus
	if status == "" {
		index = tb.byList
	}
	return index.from(&store.Operation{Listed: listed, Status: status, Seq: firstSeq(w)}, w.Descending, func(o *store.Operation) bool {
		return o.Listed == listed && cmp.Or(status, o.Status) == o.Status
	})
}

func (t *tx) Operation(id string) (store.Operation, bool, error) {
	o, found := t.operations.get(t, id)
	return o, found, nil
}

func (t *tx) FirstDue(now time.Time) (store.Operation, bool, error) {
	next, running := t.operations.due.tree.Min()
	if running && next.At > now.UnixMicro() {
		next = nil
	}
	o, found := t.operations.read(t, next)
	return o, found, nil
}

func (t *tx) AddOperation(o store.Operation) error {
	if t.operations.rows[o.ID] != nil {
		return t.taken("id", o.ID)
	}
	o.Seq = t.nextSeq()
	own(&o.ID, &o.Status)
	t.operations.put(t, &o)
	return nil
}

func (t *tx) UpdateOperation(o store.Operation) error {
	if old := t.operations.rows[o.ID]; old != nil {
		o.Seq = old.Seq
		o.Listed = old.Listed
		own(&o.ID, &o.Status)
		t.operations.put(t, &o)
	}
	return nil
}

func (t *tx) OperationDocuments(q store.OperationQuery) ([]store.Document, error) {
	rows := only(t.operations.list(q.Listed, q.Status, q.Window), func(o *store.Operation) bool { return !o.Forgotten(q.Now) })
	if q.DocumentLike != nil {
		rows = only(cut(rows, 0, q.Among), func(o *store.Operation) bool { return q.DocumentLike.Matches(string(o.Document)) })
	}
	return documents(t, rows, q.Window, func(o *store.Operation) store.Document { return store.Document{Seq: o.Seq, JSON: o.Document} }), nil
}

func (t *tx) SweepOperations(now time.Time, statuses ...string) (int, error) {
	for _, listed := range []bool{true, false} {
		for _, status := range statuses {
			oldest := cut(t.operations.list(listed, status, store.Window{}), 0, store.BatchRows)
			if n := t.operations.deleteAll(t, only(oldest, func(o *store.Operation) bool { return o.Forgotten(now) })); n > 0 {
				return n, nil
			}
		}
	}
	return 0, nil
}
