package sqldb

import (
	"database/sql"
	"math"
	"time"

	"github.com/onceplane/onceplane/resources/db/store"
)

type operationRow struct {
	Seq     int64 `gorm:"->;primaryKey;autoIncrement:false"`
	Sandbox string
	ID      string
	Listed  bool
	Status  string
	// DueAt is set while the operation runs, and ForgetAt once it has ended.
	DueAt    sql.NullInt64
	ForgetAt sql.NullInt64
	Document string
}

func (operationRow) TableName() string { return "operations" }

func (tx *Tx) operationRow(o store.Operation) operationRow {
	return operationRow{
		Sandbox: tx.sandbox, ID: o.ID, Listed: o.Listed, Status: o.Status, Document: string(o.Document),
		DueAt:    sql.NullInt64{Int64: o.At, Valid: o.Running},
		ForgetAt: sql.NullInt64{Int64: o.At, Valid: !o.Running},
	}
}

func (tx *Tx) operation(row operationRow) store.Operation {
	o := store.Operation{Seq: row.Seq, ID: row.ID, Listed: row.Listed, Status: row.Status, Document: tx.document(row.Document)}
	switch {
	case row.DueAt.Valid:
		o.Running = true
		o.At = row.DueAt.Int64
	case row.ForgetAt.Valid:
		o.At = row.ForgetAt.Int64
	default: // a server of format 1 has ended it, and it is never forgotten
		o.At = math.MaxInt64
	}
	return o
}

// Operation implements [store.Operations].
func (tx *Tx) Operation(id string) (store.Operation, bool, error) {
	row, found, err := first[operationRow](tx.own(&operationRow{}).Where(is("id", id)))
	if !found {
		return store.Operation{}, false, err
	}
	return tx.operation(row), true, err
}

// FirstDue implements [store.Operations].
//
// It is raw SQL, as are the two updates that end an operation: through GORM, the three make a create on a file take
// a fifth more CPU.
func (tx *Tx) FirstDue(now time.Time) (store.Operation, bool, error) {
	const query = `SELECT seq, id, listed, status, due_at, document FROM operations
		WHERE sandbox = $1 AND due_at IS NOT NULL AND due_at <= $2 ORDER BY due_at, seq LIMIT 1`
	var row operationRow
	found, err := tx.conn.Found(tx.conn.QueryRow(query, tx.sandbox, now.UnixMicro()).Scan(
		&row.Seq, &row.ID, &row.Listed, &row.Status, &row.DueAt, &row.Document))
	if !found {
		return store.Operation{}, false, err
	}
	return tx.operation(row), true, err
}

// AddOperation implements [store.Operations].
func (tx *Tx) AddOperation(o store.Operation) error {
	return tx.Gorm().Create(new(tx.operationRow(o))).Error
}

// UpdateOperation implements [store.Operations]. It is raw SQL for the reason that [Tx.FirstDue] gives.
func (tx *Tx) UpdateOperation(o store.Operation) error {
	row := tx.operationRow(o)
	const update = `UPDATE operations SET status = $1, due_at = $2, forget_at = $3, document = $4
		WHERE sandbox = $5 AND id = $6`
	return tx.conn.Exec(update, row.Status, row.DueAt, row.ForgetAt, row.Document, row.Sandbox, row.ID)
}

// OperationDocuments implements [store.Operations].
func (tx *Tx) OperationDocuments(q store.OperationQuery) ([]store.Document, error) {
	query := tx.own(&operationRow{}).
		Where("listed = ? AND (forget_at IS NULL OR forget_at > ?)", q.Listed, q.Now.UnixMicro())
	if q.Status != "" {
		query = query.Where(is("status", q.Status))
	}
	if q.DocumentLike != nil {
		among := within(query, store.Window{Descending: q.Descending, After: q.After, Limit: q.Among})
		query = tx.Gorm().Table("(?) AS among", among.Select("seq, document")).
			Where(like(tx.conn, "document", q.DocumentLike))
	}
	return documents(query, q.Window, "document")
}

// SweepOperations implements [store.Operations].
func (tx *Tx) SweepOperations(now time.Time, statuses ...string) (int, error) {
	for _, listed := range []bool{true, false} {
		for _, status := range statuses {
			oldest := tx.own(&operationRow{}).Where("listed = ? AND status = ?", listed, status).
				Select("seq").Order("seq").Limit(store.BatchRows)
			forgotten := tx.Gorm().Model(&operationRow{}).Where("forget_at <= ? AND seq IN (?)", now.UnixMicro(), oldest)
			rows, err := deleteBatch(tx.conn, forgotten)
			if rows > 0 || err != nil {
				return rows, err
			}
		}
	}
	return 0, nil
}
