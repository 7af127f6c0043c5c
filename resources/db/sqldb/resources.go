package sqldb

import (
	"database/sql"
	"fmt"

	"gorm.io/gorm"

	"github.com/onceplane/onceplane/resources/db/store"
)

const briefColumns = "seq, id, type, parent, name, status"

// claimColumn is NULL for no claim, which the unique index leaves out.
func claimColumn(claim string) sql.Null[[]byte] {
	return sql.Null[[]byte]{V: []byte(claim), Valid: claim != ""}
}

// Resource implements [store.Resources].
func (tx *Tx) Resource(id string) (r store.Resource, found bool, err error) {
	var claim []byte
	found, err = tx.Row("SELECT seq, type, parent, name, status, claim, operation, document FROM resources WHERE sandbox = $1 AND id = $2",
		tx.sandbox, id).Scan(&r.Seq, &r.Type, &r.Parent, &r.Name, &r.Status, &claim, &r.Operation, &r.Document)
	if found {
		r.ID, r.Claim = id, string(claim)
	}
	return r, found, err
}

var resourceRows = newInserter("resources", func(values []any, r *store.Resource) []any {
	return append(values, r.ID, r.Type, r.Parent, []byte(r.Name), r.Status, claimColumn(r.Claim), r.Operation, string(r.Document))
}, "id", "type", "parent", "name", "status", "claim", "operation", "document")

// AddResource implements [store.Resources].
func (tx *Tx) AddResource(r store.Resource) error { return resourceRows.insert(tx, r) }

// UpdateResource implements [store.Resources].
func (tx *Tx) UpdateResource(r store.Resource, renamed bool) error {
	if renamed {
		return tx.Exec("UPDATE resources SET name = $1, status = $2, claim = $3, operation = $4, document = $5 WHERE sandbox = $6 AND id = $7",
			[]byte(r.Name), r.Status, claimColumn(r.Claim), r.Operation, string(r.Document), tx.sandbox, r.ID)
	}
	// SQLite rewrites the index of each column that is set, changed or not.
	return tx.Exec("UPDATE resources SET status = $1, claim = $2, operation = $3, document = $4 WHERE sandbox = $5 AND id = $6",
		r.Status, claimColumn(r.Claim), r.Operation, string(r.Document), tx.sandbox, r.ID)
}

// DeleteResource implements [store.Resources].
func (tx *Tx) DeleteResource(id string) error {
	return tx.Exec("DELETE FROM resources WHERE sandbox = $1 AND id = $2", tx.sandbox, id)
}

func (tx *Tx) resources(q store.ResourceQuery) *gorm.DB {
	return tx.conn.matching(tx.Gorm().Table("resources").Where("sandbox = ?", tx.sandbox), q)
}

// matching narrows a query on the resources, but not to the window.
func (c *conn) matching(query *gorm.DB, q store.ResourceQuery) *gorm.DB {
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
		query = query.Where(c.like(nameColumn, q.Names...))
	}
	if q.IDLike != nil {
		query = query.Where(c.like("lower(id)", q.IDLike...))
	}
	if q.IDNotLike != nil {
		query = query.Where("NOT ?", c.like("lower(id)", q.IDNotLike))
	}
	if q.ParentLike != nil {
		query = query.Where(c.like("parent", q.ParentLike))
	}
	if q.ParentNotLike != nil {
		query = query.Where("NOT ?", c.like("parent", q.ParentNotLike))
	}
	if q.DocumentLike != nil {
		query = query.Where(c.like("document", q.DocumentLike...))
	}
	return query
}

// Briefs implements [store.Resources].
func (tx *Tx) Briefs(q store.ResourceQuery) (briefs []store.Brief, err error) {
	err = check(within(tx.resources(q), q.Window).Select(briefColumns).Find(&briefs))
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
	var count int64
	err := check(query.Count(&count))
	return int(count), err
}

// CountByParent implements [store.Resources].
func (tx *Tx) CountByParent(q store.ResourceQuery, parents int) (counts []store.ParentCount, err error) {
	order := "parent"
	if tx.conn.isPostgres() {
		order += ` COLLATE "C"`
	}
	err = check(tx.resources(q).Select("parent, count(*) AS count").Group("parent").Order(order).Limit(parents).Find(&counts))
	return counts, err
}

// ResourceBytes implements [store.Resources].
func (tx *Tx) ResourceBytes() (size int64, err error) {
	_, err = tx.Row("SELECT coalesce(sum(octet_length(document)), 0) FROM resources WHERE sandbox = $1", tx.sandbox).Scan(&size)
	return size, err
}

// LastClaimant implements [store.Resources].
func (tx *Tx) LastClaimant(low, high string) (b store.Brief, err error) {
	_, err = tx.Row("SELECT "+briefColumns+" FROM resources WHERE sandbox = $1 AND claim >= $2 AND claim <= $3 ORDER BY claim DESC LIMIT 1",
		tx.sandbox, []byte(low), []byte(high)).Scan(&b.Seq, &b.ID, &b.Type, &b.Parent, &b.Name, &b.Status)
	return b, err
}
