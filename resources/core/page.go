package core

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"math"

	"github.com/go-json-experiment/json"
	"gorm.io/gorm"

	"github.com/onceplane/onceplane/internal/db"
	"github.com/onceplane/onceplane/internal/refusal"
)

const defaultLimit = 50

// A Query asks for one page. Its zero value is the first 50 of everything. It converts from the generated
// parameters of a list operation.
type Query struct {
	Limit  int
	Cursor string
	Name   string
	Status string
}

// A Page is part of a list, oldest first unless it is from [NewestFirst]. The last page has no NextCursor.
type Page[T any] struct {
	Items      []T
	NextCursor string

	limit   int
	falling bool
	last    int64 // the position of the last item, or at first the cursor's
}

// NewPage returns the empty page that a query's items go into.
func NewPage[T any](q Query) (*Page[T], error) {
	page := &Page[T]{Items: []T{}, limit: cmp.Or(q.Limit, defaultLimit), last: math.MinInt64}
	if q.Cursor == "" {
		return page, nil
	}
	raw, err := base64.RawURLEncoding.Strict().DecodeString(q.Cursor)
	if err != nil || len(raw) != 9 || raw[0] != cursorMark {
		return nil, refusal.BadRequest.Errorf("The cursor is not one that this server gave. Pass next_cursor unchanged, or leave it out to start again.")
	}
	page.last = int64(binary.BigEndian.Uint64(raw[1:]))
	return page, nil
}

// cursorMark starts a cursor, so that few other strings pass for one.
const cursorMark = 0x72

// Add offers the item at a position, in the page's order. One up to the cursor is passed over. If the page is
// full it gets its NextCursor instead, and Add returns false.
func (p *Page[T]) Add(position int64, item T) bool {
	if len(p.Items) == p.limit {
		p.NextCursor = base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64([]byte{cursorMark}, uint64(p.last)))
		return false
	}
	if position > p.last && !p.falling || position < p.last && p.falling {
		p.Items, p.last = append(p.Items, item), position
	}
	return true
}

// Wanted is [Page.Rest] for a list that is not in the database: the page takes up to so many items after
// this position.
func (p *Page[T]) Wanted() (after int64, count int) { return p.last, p.limit - len(p.Items) + 1 }

// Rest narrows a query on a table with a seq column to the rows that the page may still take. It seeks by
// seq, so a page costs the same at any depth.
func (p *Page[T]) Rest(query *gorm.DB) *gorm.DB {
	query = query.Limit(p.limit - len(p.Items) + 1)
	if p.falling {
		return query.Where("seq < ?", p.last).Order("seq DESC")
	}
	return query.Where("seq > ?", p.last).Order("seq")
}

// Fill adds the rows of a query on a table with seq and document columns.
func (p *Page[T]) Fill(query *gorm.DB) error {
	var rows []struct {
		Seq      int64
		Document []byte
	}
	if err := db.Check(p.Rest(query).Select("seq, document").Find(&rows)); err != nil {
		return err
	}
	for _, row := range rows {
		var item T
		if err := json.Unmarshal(row.Document, &item); err != nil {
			return err
		}
		p.Add(row.Seq, item)
	}
	return nil
}

// List returns a page of the resources that have no parent, the built-in ones first. The items are
// copies: to change one, Get it.
func (k *Kind[T]) List(tx *Tx, q Query) (*Page[T], error) { return k.ListIn(tx, "", q) }

// ListIn is [Kind.List] for the resources whose [Kind.Parent] is the one given.
func (k *Kind[T]) ListIn(tx *Tx, parent string, q Query) (*Page[T], error) {
	page, err := NewPage[T](q)
	if err != nil {
		return nil, err
	}
	builtins := k.builtins(tx.Sandbox)
	for i := range builtins {
		r, err := k.Find(tx, meta(&builtins[i]).ID)
		if err != nil {
			return nil, err
		}
		if m := meta(r); cmp.Or(q.Name, m.Name) == m.Name && cmp.Or(q.Status, m.Status) == m.Status {
			page.Add(int64(i-len(builtins)), *r)
		}
	}
	query := tx.Gorm().Table("resources").Where("sandbox = ? AND type = ? AND parent = ?", tx.Sandbox.ID, k.Type, parent)
	if q.Name != "" {
		query = query.Where("name = ?", []byte(q.Name))
	}
	return page, page.Fill(withStatus(query, q.Status))
}

func withStatus(query *gorm.DB, status string) *gorm.DB {
	switch {
	case status == "":
		return query
	case !db.IsText(status):
		return query.Where("1 = 0")
	}
	return query.Where("status = ?", status)
}
