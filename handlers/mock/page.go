package mock

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/internal/refusal"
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
)

// The sizes of a page's objects, added up.
const (
	// cursorPageBytes ends a page that has a cursor.
	cursorPageBytes = 8 << 20
	// maxPageBytes refuses any other. A client takes a short one for the last, or skips what it lacks.
	maxPageBytes = 16 << 20
	// countedAtOnce keeps a small page from ever being refused for lack of room.
	countedAtOnce = 1 << 20
)

// cursorPrefix starts a cursor, so that few other strings pass for one.
const cursorPrefix = "c"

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
	// uncounted is the memory of the items that the limit on bytes in flight does not yet know of.
	uncounted int
	more      bool
	total     int
}

// add takes the next item of the list. If the page is full, it notes that there is more. It fails if the
// server has no room for the page.
func (p *page) add(ctx context.Context, it listed) error {
	if len(p.items) == p.size || p.bytes > maxPageBytes || p.byCursor && p.bytes > cursorPageBytes {
		p.more = true
		return nil
	}
	p.items = append(p.items, it)
	p.bytes += len(it.Value)
	p.uncounted += schema.DecodedSize(it.Value)
	if p.uncounted < countedAtOnce {
		return nil
	}
	err := inflight.TryTake(ctx, int64(p.uncounted))
	p.uncounted = 0
	return err
}

// startsBehind reports whether the cursor has passed a position.
func (p *page) startsBehind(position int64) bool {
	if p.Descending {
		return p.After != 0 && position >= p.After
	}
	return p.After != 0 && position <= p.After
}

func (x *exchange) refusePage(p *page) error {
	advice := "The spec gives this list no page size, so filter it or delete some objects."
	if x.Paging.Size != nil {
		advice = fmt.Sprintf("Set %s to %d or less.", x.Paging.Size.Name, len(p.items)-1)
	}
	return refusal.BadRequest.Errorf("The page would be over the mock's limit of 16 MiB. %s", advice)
}

// pagingValue is the value of a parameter of paging, or else its default. The parameter may be nil.
func (x *exchange) pagingValue(p *openapi.Parameter) any {
	if p == nil {
		return nil
	}
	value := x.Values[p]
	inQuery := x.call.Request.URL.Query().Get(p.Name)
	if p.In == infer.InBody {
		value = schema.AsObject(x.Body)[p.Name]
	} else if x.Parameter(p.In, p.Name) == nil && inQuery != "" {
		value = inQuery // it is a member of a parameter
	}
	if value == nil && p.Schema != nil {
		return p.Schema.Default
	}
	return value
}

func (x *exchange) pagingNumber(p *openapi.Parameter, otherwise int) int {
	const absurd = 1 << 30
	if n, err := strconv.Atoi(schema.Text(x.pagingValue(p))); err == nil && n >= 0 {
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
	size := x.pagingNumber(by.Size, 0)
	if size > 0 {
		p.size = min(size, largestPage)
	}
	if x.call.ShortPage() {
		p.size = 1
	}
	if by.Page != nil && by.Page.Schema.StartsAt(0) {
		p.first = 0
	}
	if by.Offset != nil && by.Offset.Schema.StartsAt(1) {
		p.origin = 1
	}
	p.number = max(p.first, x.pagingNumber(by.Page, p.first))
	p.Descending = strings.EqualFold(schema.Text(x.pagingValue(by.Order)), "desc")
	var err error
	p.After, err = x.positionOf(schema.Text(x.pagingValue(by.Cursor)))
	if p.After == 0 {
		p.Skip = max(0, x.pagingNumber(by.Offset, 0)-p.origin) + (p.number-p.first)*p.size
	}
	return p, err
}

// positionOf is 0 for a cursor that names nothing. The list then starts again, which suits a client that deletes
// what it lists.
func (x *exchange) positionOf(cursor string) (int64, error) {
	if !x.Paging.ByID || cursor == "" {
		position, _ := strconv.ParseInt(strings.TrimPrefix(cursor, cursorPrefix), 10, 64) // 0 if it is none of ours
		return position, nil
	}
	id := join(listIn(x.paths, x.Collection), x.Collection.IDInName(cursor))
	examples := x.examples(x.Collection, x.paths)
	i := indexOf(examples, id)
	if i >= 0 {
		return int64(i - len(examples)), nil
	}
	position, err := objects.Position(x.tx, id)
	if position != 0 || err != nil {
		return position, err
	}
	entry, err := x.findGathered(x.Collection, x.paths, cursor)
	return entry.Position, err
}

// nextCursor is for a page that has items. It is empty if the list takes no cursor.
func (x *exchange) nextCursor(p *page) string {
	last := p.items[len(p.items)-1]
	position := strconv.FormatInt(last.position, 10)
	switch {
	case !p.byCursor:
		return ""
	case x.Paging.ByID:
		return schema.Text(last.id())
	case !x.Paging.Cursor.Schema.Fits(cursorPrefix + position):
		return position
	}
	return cursorPrefix + position
}
