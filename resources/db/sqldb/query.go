package sqldb

import (
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/resources/db/sqldb/engine"
	"github.com/onceplane/onceplane/resources/db/store"
)

// This file has what the queries of all tables share.

// first reads a query's first row, and reports whether it has one.
func first[Row any](query *gorm.DB) (row Row, found bool, err error) {
	result := query.Limit(1).Find(&row)
	return row, result.RowsAffected > 0, result.Error
}

func count(query *gorm.DB) (int, error) {
	var rows int64
	err := query.Count(&rows).Error
	return int(rows), err
}

// deleteBatch deletes what a query picks, which is at most [store.BatchRows], and returns how many rows went.
func deleteBatch(c *engine.Conn, query *gorm.DB) (int, error) {
	result := query.Delete(nil)
	*c.Cost() += store.BatchCost * store.Cost(result.RowsAffected) / store.BatchRows
	return int(result.RowsAffected), result.Error
}

// never is the condition for a value that no column can hold.
var never = gorm.Expr("1 = 0")

// is compares a TEXT column. A value that is no text matches nothing, where PostgreSQL would fail the transaction.
func is(column, value string) clause.Expr {
	if !store.IsText(value) {
		return never
	}
	return gorm.Expr(column+" = ?", value)
}

func isAny(column string, values []string) clause.Expr {
	if len(values) == 1 {
		return is(column, values[0])
	}
	texts := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !store.IsText(value) })
	return gorm.Expr(column+" IN ?", texts)
}

// These make a pattern's parts stand for themselves. SQLite has GLOB in place of LIKE, which would ignore case there.
var (
	escapeLike = strings.NewReplacer(`%`, `\%`, `_`, `\_`, `\`, `\\`)
	escapeGlob = strings.NewReplacer(`*`, `[*]`, `?`, `[?]`, `[`, `[[]`)
)

// nameColumn is the one that queries compare as bytes.
const nameColumn = "name"

// like says that a column fits one of the patterns.
func like(c *engine.Conn, column string, patterns ...store.Pattern) clause.Expr {
	conditions := make([]any, len(patterns))
	for i, p := range patterns {
		conditions[i] = fits(c, column, p)
	}
	if len(conditions) == 0 {
		return never
	}
	return gorm.Expr("(?"+strings.Repeat(" OR ?", len(conditions)-1)+")", conditions...)
}

func fits(c *engine.Conn, column string, p store.Pattern) clause.Expr {
	joined := func(escape *strings.Replacer, anything string) string {
		parts := make([]string, len(p))
		for i, part := range p {
			parts[i] = escape.Replace(part)
		}
		return strings.Join(parts, anything)
	}
	switch {
	case len(p) == 1 && column == nameColumn:
		return gorm.Expr("name = ?", []byte(p[0]))
	case len(p) == 1:
		return is(column, p[0])
	case !store.IsText(strings.Join(p, "*")):
		return never
	case !c.IsPostgres():
		return gorm.Expr("CAST("+column+" AS TEXT) GLOB ?", joined(escapeGlob, "*"))
	case column == nameColumn:
		return gorm.Expr("name LIKE ?", []byte(joined(escapeLike, "%")))
	}
	return gorm.Expr(column+" LIKE ?", joined(escapeLike, "%"))
}

// within narrows a query on a table with a seq column to the window. It seeks by seq, so a page costs the same at
// any depth.
func within(query *gorm.DB, w store.Window) *gorm.DB {
	beyond := "seq > ?"
	order := "seq"
	if w.Descending {
		beyond = "seq < ?"
		order = "seq DESC"
	}
	if w.After != 0 {
		query = query.Where(beyond, w.After)
	}
	if w.Limit > 0 {
		query = query.Limit(w.Limit)
	}
	return query.Order(order).Offset(w.Skip)
}

// smallDocument is the size up to which a full page of documents can be fetched without a look at their sizes.
const smallDocument = 4 << 10

// documents lists the window of a query, with the text that the expression gives. Where the window limits the
// bytes, a large document is read in a second query, once it is known to fit.
func documents(query *gorm.DB, w store.Window, text string) (all []store.Document, err error) {
	query = within(query, w).Session(&gorm.Session{})
	wholeColumns := "seq, " + text + " AS json"
	if w.MostBytes == 0 {
		err = query.Select(wholeColumns).Find(&all).Error
		return all, err
	}
	var rows []struct {
		store.Document
		Size int
	}
	size := "octet_length(" + text + ")"
	smallColumns := "seq, " + size + " AS size, CASE WHEN " + size + " <= ? THEN " + text + " END AS json"
	if err := query.Select(smallColumns, smallDocument).Find(&rows).Error; err != nil {
		return nil, err
	}
	var needed, bytes int
	for i, row := range rows {
		if bytes < w.MostBytes && row.Size > smallDocument {
			needed = i + 1
		}
		all = append(all, row.Document)
		bytes += row.Size
	}
	if needed == 0 {
		return all, nil
	}
	var whole []store.Document
	err = query.Limit(needed).Select(wholeColumns).Find(&whole).Error
	copy(all, whole)
	return all, err
}
