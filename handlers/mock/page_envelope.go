package mock

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file writes a page's envelope. Nothing in it comes from an example, which would promise a page that is not there.

func (x *exchange) showPage(p *page) {
	shown := make([]any, len(p.items))
	for i, it := range p.items {
		shown[i] = x.summarize(it.item)
	}
	x.body = schema.Whole{Value: x.envelope(p, x.response.Schema, nil)}
	x.put(x.response.List, shown)
	next := x.linkTo(p, openapi.Next)
	if next != nil && x.Method == http.MethodGet {
		x.header.Set("Link", fmt.Sprintf(`<%s>; rel="next"`, next.url))
	}
}

// envelope fills in the members that tell of the page.
func (x *exchange) envelope(p *page, s *schema.Schema, outer []string) schema.Members {
	const maxDepth = 3
	members := schema.Members{}
	for _, m := range s.Members() {
		at := append(slices.Clone(outer), m.Name)
		field := x.Paging.Field(m.Name)
		switch {
		case slices.Equal(at, x.response.List):
		case field != "" && m.Schema.Has("href"):
			members[m.Name] = nullOrAbsent(m.Schema)
			link := x.linkTo(p, field)
			if link != nil {
				members[m.Name] = schema.Members{"href": link.url}
			}
		case len(m.Schema.Members()) > 0 && len(at) < maxDepth && !schema.IsError(m.Name):
			members[m.Name] = x.envelope(p, m.Schema, at)
		case field != "":
			members[m.Name] = x.pageField(p, field, m, at)
		case isSuccessFlag(m):
			members[m.Name] = true
		case m.Schema != nil && len(m.Schema.Enum) == 1:
			members[m.Name] = m.Schema.Enum[0]
		case m.Schema.Is(schema.Array) && m.Required:
			members[m.Name] = []any{}
		}
	}
	return members
}

func nullOrAbsent(s *schema.Schema) any {
	if s != nil && s.Nullable {
		return nil
	}
	return schema.Absent{}
}

func (x *exchange) pageField(p *page, field openapi.PageField, m *schema.Property, at []string) any {
	switch {
	case m.Schema.Is(schema.Boolean):
		return map[openapi.PageField]bool{
			openapi.HasMore: p.more, openapi.Next: p.more, openapi.Pages: !p.more,
			openapi.FirstPage: p.Skip == 0 && p.After == 0,
		}[field]
	case field == openapi.Total:
		return schema.Int(p.total)
	case field == openapi.PageSize:
		return schema.Int(p.size)
	case field == openapi.Offset:
		return schema.Int(p.origin + p.Skip)
	case field == openapi.ListName:
		return strings.Join(x.response.List, ".")
	case field == openapi.FirstID && len(p.items) > 0:
		return p.items[0].id()
	case field == openapi.LastID && len(p.items) > 0:
		return p.items[len(p.items)-1].id()
	}
	return x.linkField(p, field, m, at)
}

// linkField leads to another page in the way that the member suggests: by a URL, a cursor, an offset or a number.
func (x *exchange) linkField(p *page, field openapi.PageField, m *schema.Property, at []string) any {
	name := naming.Fold(m.Name)
	isString := m.Schema.Is(schema.String)
	isOffset := x.Paging.Offset != nil && strings.HasSuffix(name, "offset")
	link := x.linkTo(p, field)
	switch {
	case link == nil:
		return nullOrAbsent(m.Schema)
	case isString && (holdsURL(m, at) || x.Paging.Cursor == nil && !strings.Contains(name, "page")):
		return link.url
	case link.cursor != "" && !isOffset && (isString || x.Paging.Page == nil):
		return link.cursor
	case field == openapi.Pages && !strings.Contains(name, "last"):
		return schema.Int(link.number - p.first + 1)
	case x.Paging.Page == nil && field != openapi.ThisPage:
		return schema.Int(p.origin + link.offset)
	default:
		return schema.Int(link.number)
	}
}

var urlWord = regexp.MustCompile(`(?i)url|uri|link`)

func holdsURL(m *schema.Property, at []string) bool {
	sample := schema.Text(m.Schema.Sample())
	return strings.HasPrefix(m.Schema.Format, "ur") || slices.ContainsFunc(at, urlWord.MatchString) ||
		strings.HasPrefix(sample, "http") || strings.HasPrefix(sample, "/")
}

// A pageLink leads to a page.
type pageLink struct {
	number, offset int
	cursor, url    string
}

// linkTo returns the link to the page that a field is about, or nil if there is none.
func (x *exchange) linkTo(p *page, field openapi.PageField) (link *pageLink) {
	switch {
	case field == openapi.ThisPage:
		return &pageLink{number: p.number, offset: p.Skip, url: x.call.BaseURL + x.call.Request.URL.RequestURI()}
	case field == openapi.FirstPage:
		link = &pageLink{number: p.first}
	case field == openapi.Pages:
		before := max(0, p.total-1) / p.size
		link = &pageLink{number: p.first + before, offset: before * p.size}
	case field == openapi.Next && p.more && (x.Paging.Page != nil || x.Paging.Offset != nil || p.byCursor):
		link = &pageLink{number: p.number + 1, offset: p.Skip + len(p.items), cursor: x.nextCursor(p)}
	case field == openapi.Previous && p.Skip > 0:
		link = &pageLink{number: max(p.first, p.number-1), offset: max(0, p.Skip-p.size)}
	default:
		return nil
	}
	query := x.call.Request.URL.Query()
	setParameter(query, x.Paging.Cursor, link.cursor)
	setParameter(query, x.Paging.Page, strconv.Itoa(link.number))
	if x.Paging.Page == nil && link.cursor == "" {
		setParameter(query, x.Paging.Offset, strconv.Itoa(p.origin+link.offset))
	}
	link.url = strings.TrimSuffix(x.call.BaseURL+x.call.Request.URL.EscapedPath()+"?"+query.Encode(), "?")
	return link
}

// setParameter removes it if the value is empty. The parameter may be nil.
func setParameter(query url.Values, p *openapi.Parameter, value string) {
	switch {
	case p == nil || p.In != infer.InQuery:
	case value == "":
		query.Del(p.Name)
	default:
		query.Set(p.Name, value)
	}
}
