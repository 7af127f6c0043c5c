package foreign

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/foreign/schema"
)

// Paging has the parameters by which a list is paged. Each is nil if the list has none.
type Paging struct {
	Size, Cursor, Page, Offset, Order *Parameter
	// ByID says that the cursor is the id of the last item that the client has.
	ByID bool
}

// Has reports whether a parameter of this name is one of them.
func (p *Paging) Has(name string) bool {
	return slices.ContainsFunc([]*Parameter{p.Size, p.Cursor, p.Page, p.Offset, p.Order}, func(p *Parameter) bool { return p != nil && p.Name == name })
}

func (op *Operation) findPaging() {
	if !op.ListsObjects() {
		return
	}
	all := slices.DeleteFunc(slices.Clone(op.Parameters), func(p *Parameter) bool { return p.In != "query" })
	for _, p := range op.Input().Members() { // a search has them in its body
		all = append(all, &Parameter{Name: p.Name, In: "body", Schema: p.Schema})
	}
	find := func(names string, ofType func(*schema.Schema) bool) *Parameter {
		for name := range strings.FieldsSeq(names) {
			for _, p := range all {
				if notALetter.ReplaceAllString(strings.ToLower(p.Name), "") == name && ofType(p.Schema) {
					return p
				}
			}
		}
		return nil
	}
	anyType := func(*schema.Schema) bool { return true }
	text := func(s *schema.Schema) bool {
		return !s.Is(schema.Integer) && !s.Is(schema.Number) && (s == nil || !strings.HasPrefix(s.Format, "date"))
	}
	p := &op.Paging
	p.Size = find("perpage pagesize limit maxresults pagelimit maxitems maxpagesize size count top first", anyType)
	p.Cursor = find("cursor pagetoken nexttoken nextpagetoken continuationtoken pagecursor startcursor nextcursor skiptoken nextpage", anyType)
	if p.Cursor == nil {
		p.Cursor = find("startingafter afterid after marker pageafter sinceid", text)
		p.ByID = p.Cursor != nil && op.Collection.IDs != nil && op.Collection.IDs[0].Member != ""
	}
	if p.Page = find("page pagenumber pagenum pageno pageindex", anyType); p.Cursor == nil && p.Page != nil && p.Page.Schema.Is(schema.String) && !hasDigits(p.Page.Schema.Sample()) {
		p.Cursor, p.Page = p.Page, nil
	}
	p.Offset = find("offset pageoffset skip startindex startat start", func(s *schema.Schema) bool { return !text(s) && !s.Is(schema.String) })
	p.Order = find("order sortorder direction", func(s *schema.Schema) bool { return s.Word([]string{"desc"}) != "" })
}

var notALetter = regexp.MustCompile(`[^a-z]`)

func hasDigits(value any) bool {
	return schema.Text(value) != "" && strings.Trim(schema.Text(value), "0123456789") == ""
}

// A Fact is something that a list's envelope says about its page.
type Fact string

// The facts.
const (
	HasMore   Fact = "more"
	Total     Fact = "total"
	Pages     Fact = "pages" // how many there are, or the way to the last
	ThisPage  Fact = "page"
	FirstPage Fact = "first"
	PageSize  Fact = "size"
	Offset    Fact = "offset"
	Next      Fact = "next"
	Previous  Fact = "previous"
	FirstID   Fact = "first id"
	LastID    Fact = "last id"
	ListName  Fact = "name" // of the member that has the list
)

var facts = func() map[string]Fact {
	byName := map[string]Fact{}
	for fact, names := range map[Fact]string{
		HasMore:   "hasmore more hasnext hasnextpage istruncated truncated moreresults",
		Total:     "total count totalcount totalentries totalitems totalresults totalrecords totalelements totalsize @odata.count",
		Pages:     "pages totalpages lastpage pagecount numpages last lastpageurl islast islastpage",
		ThisPage:  "page currentpage pagenumber self url uri",
		FirstPage: "first firstpage firstpageurl firstpageuri",
		PageSize:  "perpage pagesize limit maxresults size",
		Offset:    "offset skip startindex startat",
		Next: "next nextpage cursor nextcursor endcursor nexttoken pagetoken nextpagetoken continuationtoken after marker nextmarker nextoffset " +
			"nextpageurl nextpageuri nexturl nextlink nextpagelink @odata.nextlink",
		Previous: "prev previous previouspage prevpage previouspageurl previouspageuri prevcursor previouscursor before",
		FirstID:  "firstid", LastID: "lastid", ListName: "key",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = fact
		}
	}
	return byName
}()

// PageFact is what a member of this name says. It is empty for any other member.
func PageFact(member string) Fact { return facts[schema.Fold(member)] }
