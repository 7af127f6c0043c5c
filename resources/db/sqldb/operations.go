package sqldb

import (
	"database/sql"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

// dueAt and forgetAt are the two columns of [store.Operation.At], of which one is NULL.
func dueAt(o *store.Operation) sql.NullInt64    { return sql.NullInt64{Int64: o.At, Valid: o.Running} }
func forgetAt(o *store.Operation) sql.NullInt64 { return sql.NullInt64{Int64: o.At, Valid: !o.Running} }

// Operation implements [store.Operations].
func (tx *Tx) Operation(id string) (o store.Operation, found bool, err error) {
	// One that a server of format 1 has ended has neither time, and is never forgotten.
	found, err = tx.Row(`SELECT seq, id, listed, status, due_at IS NOT NULL, coalesce(due_at, forget_at, 9223372036854775807), document
		FROM operations WHERE sandbox = $1 AND id = $2`, tx.sandbox, id).Scan(&o.Seq, &o.ID, &o.Listed, &o.Status, &o.Running, &o.At, &o.Document)
	return o, found, err
}

// FirstDue implements [store.Operations].
func (tx *Tx) FirstDue(now time.Time) (o store.Operation, found bool, err error) {
	o.Running, err = tx.Row(`SELECT seq, id, listed, status, due_at, document FROM operations
		WHERE sandbox = $1 AND due_at IS NOT NULL AND due_at <= $2 ORDER BY due_at, seq LIMIT 1`,
		tx.sandbox, now.UnixMicro()).Scan(&o.Seq, &o.ID, &o.Listed, &o.Status, &o.At, &o.Document)
	return o, o.Running, err
}

var operationRows = newInserter("operations", func(values []any, o *store.Operation) []any {
	return append(values, o.ID, o.Listed, o.Status, dueAt(o), forgetAt(o), string(o.Document))
}, "id", "listed", "status", "due_at", "forget_at", "document")

// AddOperation implements [store.Operations].
func (tx *Tx) AddOperation(o store.Operation) error { return operationRows.insert(tx, o) }

// UpdateOperation implements [store.Operations].
func (tx *Tx) UpdateOperation(o store.Operation) error {
	return tx.Exec("UPDATE operations SET status = $1, due_at = $2, forget_at = $3, document = $4 WHERE sandbox = $5 AND id = $6",
		o.Status, dueAt(&o), forgetAt(&o), string(o.Document), tx.sandbox, o.ID)
}

// OperationDocuments implements [store.Operations].
func (tx *Tx) OperationDocuments(q store.OperationQuery) ([]store.Document, error) {
	query := tx.Gorm().Table("operations").
		Where("sandbox = ? AND listed = ? AND (forget_at IS NULL OR forget_at > ?)", tx.sandbox, q.Listed, q.Now.UnixMicro())
	if q.Status != "" {
		query = query.Where(is("status", q.Status))
	}
	if q.DocumentLike != nil {
		among := within(query, store.Window{Descending: q.Descending, After: q.After, Limit: q.Among}).Select("seq, document")
		query = tx.Gorm().Table("(?) AS among", among).Where(tx.conn.like("document", q.DocumentLike))
	}
	return documents(query, q.Window, "document")
}

// SweepOperations implements [store.Operations].
func (tx *Tx) SweepOperations(now time.Time, statuses ...string) (int, error) {
	for _, listed := range []bool{true, false} {
		for _, status := range statuses {
			rows, err := tx.conn.delete(`DELETE FROM operations WHERE forget_at <= $1 AND seq IN (
				SELECT seq FROM operations WHERE sandbox = $2 AND listed = $3 AND status = $4 ORDER BY seq LIMIT $5)`,
				now.UnixMicro(), tx.sandbox, listed, status, store.BatchRows)
			if rows > 0 || err != nil {
				return rows, err
			}
		}
	}
	return 0, nil
}
