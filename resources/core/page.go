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

const (
	defaultLimit = 50
	// maxPageBytes ends a page of stored items, with the item that takes their JSON past it.
	maxPageBytes = 4 << 20
	// smallDocument is the size up to which a full page of documents can be fetched without a look at their sizes.
	smallDocument = 4 << 10
)

// A Query asks for one page. Its zero value is the first 50 of everything. It converts from the generated
// parameters of a list operation.
type Query struct {
	Limit  int
	Cursor string
	Name   string
	Status string
}

// A Page is part of a list, oldest first unless it is from [NewestFirst]. Any page may have fewer items
// than its limit: only the last has no NextCursor.
type Page[T any] struct {
	Items      []T
	NextCursor string

	limit   int
	bytes   int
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
	if p.endIfFull() {
		return false
	}
	if position > p.last && !p.falling || position < p.last && p.falling {
		p.Items, p.last = append(p.Items, item), position
	}
	return true
}

// endIfFull is called when the list is known to have another item.
func (p *Page[T]) endIfFull() bool {
	full := len(p.Items) == p.limit || p.bytes >= maxPageBytes
	if full {
		p.NextCursor = base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64([]byte{cursorMark}, uint64(p.last)))
	}
	return full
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
	return p.fill(query, func(*T) (int, error) { return 0, nil })
}

// fill lets complete add to each item, and say by how many bytes.
func (p *Page[T]) fill(query *gorm.DB, complete func(*T) (int, error)) error {
	rows, err := p.fetch(query)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if p.endIfFull() {
			break
		}
		var item T
		if err := json.Unmarshal(row.Document, &item); err != nil {
			return err
		}
		added, err := complete(&item)
		if err != nil {
			return err
		}
		p.Add(row.Seq, item)
		p.bytes += row.Size + added
	}
	return nil
}

type listedRow struct {
	Seq      int64
	Size     int
	Document []byte
}

// fetch returns the rows that the page may take. Those past its size may lack their documents: a large one is
// read, in a second query, only once it is known to fit.
func (p *Page[T]) fetch(query *gorm.DB) (rows []listedRow, err error) {
	const columns = "seq, octet_length(document) AS size, "
	query = p.Rest(query).Session(&gorm.Session{})
	if err := db.Check(query.Select(columns+"CASE WHEN octet_length(document) <= ? THEN document END AS document", smallDocument).Find(&rows)); err != nil {
		return nil, err
	}
	needed := 0
	for i, bytes := 0, p.bytes; i < len(rows) && i < p.limit-len(p.Items) && bytes < maxPageBytes; i++ {
		if bytes += rows[i].Size; rows[i].Size > smallDocument {
			needed = i + 1
		}
	}
	if needed == 0 {
		return rows, nil
	}
	var whole []listedRow
	err = db.Check(query.Limit(needed).Select(columns + "document").Find(&whole))
	copy(rows, whole)
	return rows, err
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
	return page, page.fill(withStatus(query, q.Status), func(r *T) (int, error) {
		before := tx.gathered
		err := k.gather(tx, r)
		return tx.gathered - before, err
	})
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
