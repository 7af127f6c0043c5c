package core

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/db/store"
)

const (
	defaultLimit = 50
	// maxPageBytes ends a page of stored items, with the item that takes their JSON past it.
	maxPageBytes = 4 << 20
)

// A Query asks for one page. Its zero value is the first 50 of everything. It converts from the generated
// parameters of a list operation.
type Query struct {
	Limit  int
	Cursor string
	Name   string
	Status string
}

// Picks reports whether a resource has the query's name and status.
func (q Query) Picks(r *api.Resource) bool {
	return cmp.Or(q.Name, r.Name) == r.Name && cmp.Or(q.Status, r.Status) == r.Status
}

// An Order says at which end a list starts.
type Order bool

// The APIs list the oldest first, and the console the newest.
const (
	OldestFirst Order = false
	NewestFirst Order = true
)

// A Page is part of a list. Any page may have fewer items than its limit: only the last has no NextCursor.
type Page[T any] struct {
	Items      []T
	NextCursor string

	limit      int
	bytes      int
	descending bool
	last       int64 // the position of the last item, or at first the cursor's
}

// NewPage returns the empty page that a query's items go into.
func NewPage[T any](q Query, order Order) (*Page[T], error) {
	page := &Page[T]{Items: []T{}, limit: cmp.Or(q.Limit, defaultLimit), descending: order == NewestFirst}
	page.last = math.MinInt64
	if page.descending {
		page.last = math.MaxInt64
	}
	if q.Cursor == "" {
		return page, nil
	}
	raw, err := base64.RawURLEncoding.Strict().DecodeString(q.Cursor)
	if err != nil || len(raw) != 9 || raw[0] != cursorFirstByte {
		return nil, refusal.BadRequest.Errorf(
			"The cursor is not one that this server gave. Pass next_cursor unchanged, or leave it out to start again.")
	}
	page.last = int64(binary.BigEndian.Uint64(raw[1:]))
	return page, nil
}

// cursorFirstByte starts a cursor, so that few other strings pass for one.
const cursorFirstByte = 0x72

// Add offers the item at a position, in the page's order. One up to the cursor is passed over. If the page is
// full it gets its NextCursor instead, and Add returns false.
func (p *Page[T]) Add(position int64, item T) bool {
	if p.endIfFull() {
		return false
	}
	if position > p.last && !p.descending || position < p.last && p.descending {
		p.Items = append(p.Items, item)
		p.last = position
	}
	return true
}

// endIfFull is called when the list is known to have another item.
func (p *Page[T]) endIfFull() bool {
	full := len(p.Items) == p.limit || p.bytes >= maxPageBytes
	if full {
		cursor := binary.BigEndian.AppendUint64([]byte{cursorFirstByte}, uint64(p.last))
		p.NextCursor = base64.RawURLEncoding.EncodeToString(cursor)
	}
	return full
}

// Wanted is [Page.Window] for a list that is not in the database: the page takes up to so many items after
// this position.
func (p *Page[T]) Wanted() (after int64, count int) { return p.last, p.limit - len(p.Items) + 1 }

// Window is the rows that the page may still take, and one more.
func (p *Page[T]) Window() store.Window {
	w := store.Window{
		Descending: p.descending, After: max(p.last, 0), Limit: p.limit - len(p.Items) + 1, MostBytes: maxPageBytes,
	}
	if p.descending {
		w.After = max(p.last, 1) // no row comes behind that, while 0 would start again
	}
	return w
}

// Take adds the result of a query for the page's window.
func (p *Page[T]) Take(rows []store.Document, err error) error {
	if err != nil {
		return err
	}
	return p.take(rows, func(*T) (int, error) { return 0, nil })
}

// take lets complete add to each item, and say by how many bytes.
func (p *Page[T]) take(rows []store.Document, complete func(*T) (int, error)) error {
	p.Items = slices.Grow(p.Items, min(len(rows), p.limit))
	for _, row := range rows {
		if p.endIfFull() {
			break
		}
		var item T
		if err := json.Unmarshal(row.JSON, &item); err != nil {
			return err
		}
		added, err := complete(&item)
		if err != nil {
			return err
		}
		p.Add(row.Seq, item)
		p.bytes += len(row.JSON) + added
	}
	return nil
}

// List returns a page of the resources that have no parent, the built-in ones first. The items are
// copies: to change one, Get it.
func (k *Kind[T]) List(tx *Tx, q Query) (*Page[T], error) { return k.ListIn(tx, "", q) }

// ListIn is [Kind.List] for the resources whose [Kind.Parent] is the one given.
func (k *Kind[T]) ListIn(tx *Tx, parent string, q Query) (*Page[T], error) {
	page, err := NewPage[T](q, OldestFirst)
	if err != nil {
		return nil, err
	}
	builtins := k.builtins(tx.Sandbox)
	for i, b := range builtins {
		r, err := k.Find(tx, b.Meta().ID)
		if err != nil {
			return nil, err
		}
		if q.Picks(meta(r)) {
			page.Add(int64(i-len(builtins)), *r)
		}
	}
	rows, err := tx.Store.ResourceDocuments(q.narrow(store.ListOf(k.Type, parent)).In(page.Window()))
	if err != nil {
		return nil, err
	}
	return page, page.take(rows, func(r *T) (int, error) {
		before := tx.gathered
		err := k.gather(tx, asResource(r))
		return tx.gathered - before, err
	})
}

// narrow adds the query's name and status.
func (q Query) narrow(rows store.ResourceQuery) store.ResourceQuery {
	if q.Name != "" {
		rows.Names = []store.Pattern{{q.Name}}
	}
	if q.Status != "" {
		rows.Statuses = []string{q.Status}
	}
	return rows
}
