package sqldb

import (
	"database/sql"
	"fmt"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

type resourceRow struct {
	Seq     int64 `gorm:"->;primaryKey;autoIncrement:false"`
	Sandbox string
	ID      string
	Type    string
	Parent  string
	Name    []byte
	Status  string
	// Claim is NULL for none, which the unique index leaves out.
	Claim     sql.Null[[]byte]
	Operation string
	Document  string
}

func (resourceRow) TableName() string { return "resources" }

func (tx *Tx) resourceRow(r store.Resource) resourceRow {
	return resourceRow{
		Sandbox: tx.sandbox, ID: r.ID, Type: r.Type, Parent: r.Parent, Name: []byte(r.Name), Status: r.Status,
		Claim:     sql.Null[[]byte]{V: []byte(r.Claim), Valid: r.Claim != ""},
		Operation: r.Operation, Document: string(r.Document),
	}
}

func (tx *Tx) resource(row resourceRow) store.Resource {
	return store.Resource{
		Brief: store.Brief{Seq: row.Seq, ID: row.ID, Type: row.Type, Parent: row.Parent, Name: string(row.Name), Status: row.Status},
		Claim: string(row.Claim.V), Operation: row.Operation, Document: tx.document(row.Document),
	}
}

// Resource implements [store.Resources].
//
// It is raw SQL because nearly every request runs it: through GORM, a GET on a file takes a quarter more CPU.
func (tx *Tx) Resource(id string) (store.Resource, bool, error) {
	const query = `SELECT seq, type, parent, name, status, claim, operation, document
		FROM resources WHERE sandbox = $1 AND id = $2`
	if !store.IsText(id) {
		return store.Resource{}, false, nil
	}
	row := resourceRow{ID: id}
	found, err := tx.conn.Found(tx.conn.QueryRow(query, tx.sandbox, id).Scan(
		&row.Seq, &row.Type, &row.Parent, &row.Name, &row.Status, &row.Claim, &row.Operation, &row.Document))
	if !found {
		return store.Resource{}, false, err
	}
	return tx.resource(row), true, err
}

// AddResource implements [store.Resources].
func (tx *Tx) AddResource(r store.Resource) error {
	return tx.Gorm().Create(new(tx.resourceRow(r))).Error
}

// UpdateResource implements [store.Resources]. It is raw SQL for the reason that [Tx.FirstDue] gives.
func (tx *Tx) UpdateResource(r store.Resource, renamed bool) error {
	row := tx.resourceRow(r)
	const update = `UPDATE resources SET status = $1, claim = $2, operation = $3, document = $4
		WHERE sandbox = $5 AND id = $6`
	err := tx.conn.Exec(update, row.Status, row.Claim, row.Operation, row.Document, row.Sandbox, row.ID)
	if err != nil || !renamed {
		return err
	}
	// The name is apart, since SQLite rewrites the index of each column that is set, changed or not.
	return tx.own(&resourceRow{}).Where("id = ?", r.ID).Update("name", row.Name).Error
}

// DeleteResource implements [store.Resources].
func (tx *Tx) DeleteResource(id string) error {
	return tx.own(&resourceRow{}).Where("id = ?", id).Delete(nil).Error
}

func (tx *Tx) resources(q store.ResourceQuery) *gorm.DB {
	return matching(tx.conn, tx.own(&resourceRow{}), q)
}

// matching narrows a query on the resources, but not to the window.
func matching(c *engine.Conn, query *gorm.DB, q store.ResourceQuery) *gorm.DB {
	if q.Type != "" {
		query = query.Where(is("type", q.Type))
	}
	if q.NotType != "" {
		query = query.Where("type <> ?", q.NotType)
	}
	if q.Parent != nil {
		query = query.Where(is("parent", *q.Parent))
	}
	if q.IDs != nil {
		query = query.Where(isAny("id", q.IDs))
	}
	if q.Statuses != nil {
		query = query.Where(isAny("status", q.Statuses))
	}
	if q.NotStatus != "" {
		query = query.Where("status <> ?", q.NotStatus)
	}
	if q.Names != nil {
		query = query.Where(like(c, nameColumn, q.Names...))
	}
	if q.IDLike != nil {
		query = query.Where(like(c, "lower(id)", q.IDLike...))
	}
	if q.IDNotLike != nil {
		query = query.Where("NOT ?", like(c, "lower(id)", q.IDNotLike))
	}
	if q.ParentLike != nil {
		query = query.Where(like(c, "parent", q.ParentLike))
	}
	if q.ParentNotLike != nil {
		query = query.Where("NOT ?", like(c, "parent", q.ParentNotLike))
	}
	if q.DocumentLike != nil {
		query = query.Where(like(c, "document", q.DocumentLike...))
	}
	return query
}

// Briefs implements [store.Resources].
func (tx *Tx) Briefs(q store.ResourceQuery) (briefs []store.Brief, err error) {
	err = within(tx.resources(q), q.Window).Find(&briefs).Error
	return briefs, err
}

// ResourceDocuments implements [store.Resources].
func (tx *Tx) ResourceDocuments(q store.ResourceQuery) ([]store.Document, error) {
	text := "document"
	if q.Head > 0 {
		text = fmt.Sprintf("substr(document, 1, %d)", q.Head)
	}
	return documents(tx.resources(q), q.Window, text)
}

// CountResources implements [store.Resources].
func (tx *Tx) CountResources(q store.ResourceQuery) (int, error) {
	query := tx.resources(q)
	if q.Limit > 0 {
		query = tx.Gorm().Table("(?) AS first", query.Select("1").Limit(q.Limit))
	}
	return count(query)
}

// CountByParent implements [store.Resources].
func (tx *Tx) CountByParent(q store.ResourceQuery, parents int) (counts []store.ParentCount, err error) {
	order := "parent"
	if tx.conn.IsPostgres() {
		order += ` COLLATE "C"`
	}
	byParent := tx.resources(q).Select("parent, count(*) AS count").Group("parent")
	err = byParent.Order(order).Limit(parents).Find(&counts).Error
	return counts, err
}

// ResourceBytes implements [store.Resources].
func (tx *Tx) ResourceBytes() (int64, error) {
	size, _, err := first[int64](tx.own(&resourceRow{}).Select("coalesce(sum(octet_length(document)), 0)"))
	return size, err
}

// LastClaimant implements [store.Resources].
func (tx *Tx) LastClaimant(low, high string) (store.Brief, error) {
	claimants := tx.own(&resourceRow{}).Where("claim >= ? AND claim <= ?", []byte(low), []byte(high))
	brief, _, err := first[store.Brief](claimants.Order("claim DESC"))
	return brief, err
}
