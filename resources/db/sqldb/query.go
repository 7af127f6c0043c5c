package sqldb

import (
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/resources/db/store"
)

// This file has what the queries of all tables share.

// check returns the error of a finished GORM call.
func check(result *gorm.DB) error { return result.Statement.ConnPool.(*conn).note(result.Error) }

func allText(args []any) bool {
	return !slices.ContainsFunc(args, func(arg any) bool {
		text, isString := arg.(string)
		return isString && !store.IsText(text)
	})
}

// never is the condition for a value that no column can hold.
var never = gorm.Expr("1 = 0")

// is compares a TEXT column.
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
	return gorm.Expr(column+" IN ?", slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !store.IsText(value) }))
}

// These make a pattern's parts stand for themselves. SQLite has GLOB in place of LIKE, which would ignore case there.
var (
	escapeLike = strings.NewReplacer(`%`, `\%`, `_`, `\_`, `\`, `\\`)
	escapeGlob = strings.NewReplacer(`*`, `[*]`, `?`, `[?]`, `[`, `[[]`)
)

// nameColumn is the one that queries compare as bytes.
const nameColumn = "name"

// like says that a column fits one of the patterns.
func (c *conn) like(column string, patterns ...store.Pattern) clause.Expr {
	conditions := make([]any, len(patterns))
	for i, p := range patterns {
		conditions[i] = c.fits(column, p)
	}
	if len(conditions) == 0 {
		return never
	}
	return gorm.Expr("(?"+strings.Repeat(" OR ?", len(conditions)-1)+")", conditions...)
}

func (c *conn) fits(column string, p store.Pattern) clause.Expr {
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
	case !c.isPostgres():
		return gorm.Expr("CAST("+column+" AS TEXT) GLOB ?", joined(escapeGlob, "*"))
	case column == nameColumn:
		return gorm.Expr("name LIKE ?", []byte(joined(escapeLike, "%")))
	}
	return gorm.Expr(column+" LIKE ?", joined(escapeLike, "%"))
}

// from orders a query on a table with a seq column, from the window's start. It seeks by seq, so a page costs the
// same at any depth.
func from(query *gorm.DB, w store.Window) *gorm.DB {
	beyond, order := "seq > ?", "seq"
	if w.Descending {
		beyond, order = "seq < ?", "seq DESC"
	}
	if w.After != 0 {
		query = query.Where(beyond, w.After)
	}
	return query.Order(order)
}

// within narrows such a query to the window.
func within(query *gorm.DB, w store.Window) *gorm.DB {
	if query = from(query, w).Offset(w.Skip); w.Limit > 0 {
		return query.Limit(w.Limit)
	}
	return query
}

// smallDocument is the size up to which a full page of documents can be fetched without a look at their sizes.
const smallDocument = 4 << 10

// documents lists the window of a query, with the text that the expression gives. Where the window limits the
// bytes, a large document is read in a second query, once it is known to fit.
func documents(query *gorm.DB, w store.Window, text string) (all []store.Document, err error) {
	query = within(query, w).Session(&gorm.Session{})
	if w.MostBytes == 0 {
		err = check(query.Select("seq, " + text + " AS json").Find(&all))
		return all, err
	}
	var rows []struct {
		store.Document
		Size int
	}
	size := "octet_length(" + text + ")"
	if err := check(query.Select("seq, "+size+" AS size, CASE WHEN "+size+" <= ? THEN "+text+" END AS json", smallDocument).Find(&rows)); err != nil {
		return nil, err
	}
	needed, bytes := 0, 0
	for i, row := range rows {
		if bytes < w.MostBytes && row.Size > smallDocument {
			needed = i + 1
		}
		all, bytes = append(all, row.Document), bytes+row.Size
	}
	if needed == 0 {
		return all, nil
	}
	var whole []store.Document
	err = check(query.Limit(needed).Select("seq, " + text + " AS json").Find(&whole))
	copy(all, whole)
	return all, err
}
