package mock

import (
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
	"github.com/onceplane/onceplane/resources/objects"
)

// This file reads which page a request asks for.

// The sizes of a page, where the spec gives no default.
const (
	usualPage   = 100
	largestPage = 10_000 // and that of a list that has no pages
	// mostPageBytes ends a page that has a cursor.
	mostPageBytes = 8 << 20
)

// cursorMark starts a cursor, so that few other strings pass for one.
const cursorMark = "c"

// A page is what a request asks for, and then what it gets.
type page struct {
	objects.Range
	size int
	// first is the number of the first page, and number that of this one.
	first, number int
	// origin is the offset of the list's first item.
	origin   int
	byCursor bool

	items []listed
	bytes int
	more  bool
	total int
}

// add reports false once the page is full.
func (p *page) add(it listed) bool {
	if p.more = p.more || len(p.items) == p.size || p.byCursor && p.bytes > mostPageBytes; !p.more {
		p.items, p.bytes = append(p.items, it), p.bytes+len(it.Value)
	}
	return !p.more
}

// sent is the value of a parameter of paging, or else its default. The parameter may be nil.
func (x *exchange) sent(p *openapi.Parameter) any {
	if p == nil {
		return nil
	}
	value := x.Values[p]
	if p.In == infer.InBody {
		value = schema.AsObject(x.Body)[p.Name]
	} else if value == nil && x.call.Request.URL.RawQuery != "" && x.Parameter(p.In, p.Name) == nil { // a member of a parameter
		if text := x.call.Request.URL.Query().Get(p.Name); text != "" {
			value = text
		}
	}
	if value == nil && p.Schema != nil {
		return p.Schema.Default
	}
	return value
}

func (x *exchange) number(p *openapi.Parameter, otherwise int) int {
	const absurd = 1 << 30
	if n, err := strconv.Atoi(schema.Text(x.sent(p))); err == nil && n >= 0 {
		return min(n, absurd)
	}
	return otherwise
}

func (x *exchange) askedPage() (*page, error) {
	by := x.Paging
	p := &page{size: usualPage, first: 1, byCursor: by.Cursor != nil}
	if by.Cursor == nil && by.Page == nil && by.Offset == nil {
		p.size = largestPage
	}
	if size := x.number(by.Size, 0); size > 0 {
		p.size = min(size, largestPage)
	}
	if x.call.ShortPage() {
		p.size = 1
	}
	if by.Page != nil && by.Page.Schema.StartsAtZero() {
		p.first = 0
	}
	if by.Offset != nil && by.Offset.Schema.StartsAtOne() {
		p.origin = 1
	}
	p.number, p.Descending = max(p.first, x.number(by.Page, p.first)), strings.EqualFold(schema.Text(x.sent(by.Order)), "desc")
	var err error
	if p.After, err = x.positionOf(schema.Text(x.sent(by.Cursor))); p.After == 0 {
		p.Skip = max(0, x.number(by.Offset, 0)-p.origin) + (p.number-p.first)*p.size
	}
	return p, err
}

// positionOf is 0 for a cursor that names nothing. The list then starts again, which suits a client that deletes what it lists.
func (x *exchange) positionOf(cursor string) (int64, error) {
	if !x.Paging.ByID || cursor == "" {
		position, _ := strconv.ParseInt(strings.TrimPrefix(cursor, cursorMark), 10, 64) // 0 if it is none of ours
		return position, nil
	}
	id, examples := join(listIn(x.paths, x.Collection), cursor), x.examples(x.Collection, x.paths)
	if i := slices.IndexFunc(examples, func(it *item) bool { return it.ID == id }); i >= 0 {
		return int64(i - len(examples)), nil
	}
	return objects.Position(x.tx, id)
}

// nextCursor is for a page that has items.
func (x *exchange) nextCursor(p *page) string {
	last := p.items[len(p.items)-1]
	position := strconv.FormatInt(last.position, 10)
	switch {
	case x.Paging.ByID:
		return schema.Text(last.id())
	case !x.Paging.Cursor.Schema.Fits(cursorMark + position):
		return position
	}
	return cursorMark + position
}
