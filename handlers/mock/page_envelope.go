package mock

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file writes a page's envelope. Nothing in it comes from an example, which would promise a page that is not there.

func (x *exchange) showPage(p *page) {
	views := make([]any, len(p.items))
	for i, it := range p.items {
		views[i] = x.view(it.item)
	}
	x.body = schema.Whole{Value: x.facts(p, x.response.Schema, nil)}
	x.put(x.response.List, views)
	if next := x.neighbour(p, openapi.Next); next != nil && x.Method == http.MethodGet {
		x.header.Set("Link", fmt.Sprintf(`<%s>; rel="next"`, next.url))
	}
}

// facts fills in the members of an envelope that tell of the page.
func (x *exchange) facts(p *page, s *schema.Schema, at []string) schema.Members {
	const deepest = 3
	members := schema.Members{}
	for _, m := range s.Members() {
		fact, place := x.Paging.Fact(m.Name), append(slices.Clone(at), m.Name)
		switch isLink := m.Schema.Has("href"); {
		case slices.Equal(place, x.response.List):
		case isLink && fact != "":
			if members[m.Name] = nothing(m.Schema); x.neighbour(p, fact) != nil {
				members[m.Name] = schema.Members{"href": x.neighbour(p, fact).url}
			}
		case len(m.Schema.Members()) > 0 && len(place) < deepest && !schema.IsError(m.Name):
			members[m.Name] = x.facts(p, m.Schema, place)
		case fact != "":
			members[m.Name] = x.tell(p, fact, m, place)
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

func nothing(s *schema.Schema) any {
	if s != nil && s.Nullable {
		return nil
	}
	return schema.Absent{}
}

func (x *exchange) tell(p *page, fact openapi.Fact, m *schema.Property, place []string) any {
	if m.Schema.Is(schema.Boolean) {
		return map[openapi.Fact]bool{openapi.HasMore: p.more, openapi.Next: p.more, openapi.Pages: !p.more, openapi.FirstPage: p.Skip == 0 && p.After == 0}[fact]
	}
	switch fact {
	case openapi.Total:
		return schema.Int(p.total)
	case openapi.PageSize:
		return schema.Int(p.size)
	case openapi.Offset:
		return schema.Int(p.origin + p.Skip)
	case openapi.ListName:
		return strings.Join(x.response.List, ".")
	case openapi.FirstID, openapi.LastID:
		if len(p.items) == 0 {
			return nothing(m.Schema)
		}
		return p.items[map[openapi.Fact]int{openapi.LastID: len(p.items) - 1}[fact]].id()
	default:
	}
	switch other := x.neighbour(p, fact); {
	case other == nil:
		return nothing(m.Schema)
	case m.Schema.Is(schema.String) && (isLink(m, place) || other.cursor == "" && x.Paging.Cursor == nil && !strings.Contains(strings.ToLower(m.Name), "page")):
		return other.url
	case other.cursor != "" && (x.Paging.Offset == nil || !strings.HasSuffix(schema.Fold(m.Name), "offset")) && (m.Schema.Is(schema.String) || x.Paging.Page == nil):
		return other.cursor
	case fact == openapi.Pages && !strings.Contains(strings.ToLower(m.Name), "last"):
		return schema.Int(other.number - p.first + 1)
	case x.Paging.Page == nil && fact != openapi.ThisPage:
		return schema.Int(p.origin + other.offset)
	default:
		return schema.Int(other.number)
	}
}

// isLink reports whether a member holds a URL, and not a cursor.
func isLink(m *schema.Property, place []string) bool {
	name, sample := strings.ToLower(strings.Join(place, " ")), schema.Text(m.Schema.Sample())
	return strings.HasPrefix(m.Schema.Format, "ur") || strings.HasPrefix(sample, "http") || strings.HasPrefix(sample, "/") ||
		strings.Contains(name, "url") || strings.Contains(name, "uri") || strings.Contains(name, "link")
}

// A way leads to a page.
type way struct {
	number, offset int
	cursor, url    string
}

// neighbour returns the way to the page that a fact is about, or nil if there is none.
func (x *exchange) neighbour(p *page, fact openapi.Fact) *way {
	w, by := &way{number: p.number, offset: p.Skip}, x.Paging
	canCount := by.Page != nil || by.Offset != nil
	switch pages := max(1, (p.total+p.size-1)/p.size); {
	case fact == openapi.ThisPage:
		w.url = x.call.BaseURL + x.call.Request.URL.RequestURI()
		return w
	case fact == openapi.FirstPage:
		w.number, w.offset = p.first, 0
	case fact == openapi.Pages:
		w.number, w.offset = p.first+pages-1, (pages-1)*p.size
	case fact == openapi.Next && p.more && (canCount || p.byCursor):
		if w.number, w.offset = p.number+1, p.Skip+len(p.items); p.byCursor {
			w.cursor = x.nextCursor(p)
		}
	case fact == openapi.Previous && p.Skip > 0:
		w.number, w.offset = max(p.first, p.number-1), max(0, p.Skip-p.size)
	default:
		return nil
	}
	query := x.call.Request.URL.Query()
	ask := func(p *openapi.Parameter, value string) {
		if p != nil && p.In == infer.InQuery {
			if query.Set(p.Name, value); value == "" {
				query.Del(p.Name)
			}
		}
	}
	ask(by.Cursor, w.cursor)
	if ask(by.Page, strconv.Itoa(w.number)); by.Page == nil && w.cursor == "" {
		ask(by.Offset, strconv.Itoa(p.origin+w.offset))
	}
	w.url = strings.TrimSuffix(x.call.BaseURL+x.call.Request.URL.EscapedPath()+"?"+query.Encode(), "?")
	return w
}
