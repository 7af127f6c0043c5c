package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/onceplane/onceplane/internal/db"
)

// A Search asks for one numbered page of the resources under a parent, for an API that pages by number
// and tells the total. A nil list narrows nothing, and any other must hold the resource's value.
type Search struct {
	Parent               string
	IDs, Names, Statuses []string
	// Wildcards lets a * in one of the Names stand for any text.
	Wildcards bool
	// Page counts from 1.
	Page, Size int
	// Brief leaves out the fields from the [Kind.Bulk] on, and does not read them.
	Brief bool
}

// maxBrief is the most characters that a document may have before its [Kind.Bulk].
const maxBrief = 64 << 10

// Search returns the page, newest first, and how many resources match in all. The items are copies.
func (k *Kind[T]) Search(tx *Tx, s Search) (items []T, total int, err error) {
	matching := func() *gorm.DB {
		query := tx.Gorm().Table("resources").Where("sandbox = ? AND type = ? AND parent = ?", tx.Sandbox.ID, k.Type, s.Parent)
		if s.IDs != nil {
			query = query.Where("id IN ?", onlyText(s.IDs))
		}
		if s.Statuses != nil {
			query = query.Where("status IN ?", onlyText(s.Statuses))
		}
		if s.Names != nil {
			query = query.Where(s.byName(query.Name()))
		}
		return query
	}
	var (
		count     int64
		documents []string
	)
	if err := db.Check(matching().Count(&count)); err != nil {
		return nil, 0, err
	}
	column, brief := "document", s.Brief && k.Bulk != ""
	if brief {
		column = fmt.Sprintf("substr(document, 1, %d)", maxBrief)
	}
	if err := db.Check(matching().Order("seq DESC").Offset((s.Page-1)*s.Size).Limit(s.Size).Pluck(column, &documents)); err != nil {
		return nil, 0, err
	}
	items = make([]T, len(documents))
	for i, document := range documents {
		// No string can hold this text, as its quotes would be escaped.
		if head, _, found := strings.Cut(document, `,"`+k.Bulk+`":`); brief && found {
			document = head + "}"
		}
		if err := json.Unmarshal([]byte(document), &items[i]); err != nil {
			return nil, 0, err
		}
	}
	return items, int(count), nil
}

// These turn a name with wildcards into a pattern. SQLite's LIKE would ignore case.
var (
	toLike = strings.NewReplacer(`*`, `%`, `%`, `\%`, `_`, `\_`, `\`, `\\`)
	toGlob = strings.NewReplacer(`?`, `[?]`, `[`, `[[]`)
)

func (s Search) byName(dialect string) clause.Expr {
	var exact, patterns []any
	for _, name := range s.Names {
		switch {
		case !s.Wildcards || !strings.Contains(name, "*") || !db.IsText(name):
			exact = append(exact, []byte(name))
		case dialect == "postgres":
			patterns = append(patterns, gorm.Expr("name LIKE ?", []byte(toLike.Replace(name))))
		default:
			patterns = append(patterns, gorm.Expr("CAST(name AS TEXT) GLOB ?", toGlob.Replace(name)))
		}
	}
	return gorm.Expr("(name IN ?"+strings.Repeat(" OR ?", len(patterns))+")", append([]any{exact}, patterns...)...)
}

func onlyText(values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !db.IsText(value) })
}
