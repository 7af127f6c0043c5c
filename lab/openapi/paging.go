package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/schema"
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
	all := op.pagingCandidates()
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
	isNumber := func(s *schema.Schema) bool { return !text(s) && !s.Is(schema.String) }
	p := &op.Paging
	p.Size = find("perpage pagesize limit maxresults pagelimit maxitems maxpagesize size count top first", anyType)
	p.Cursor = find("cursor pagetoken nexttoken nextpagetoken continuationtoken pagecursor startcursor nextcursor skiptoken nextpage "+cursorNames, anyType)
	if p.Cursor == nil {
		p.Cursor = cmp.Or(find("startingafter afterid after marker pageafter sinceid", text), find("startingafter afterid sinceid", isNumber))
		p.ByID = p.Cursor != nil && op.Collection.IDs != nil && op.Collection.IDs[0].Member != ""
	}
	if p.Page = find("page pagenumber pagenum pageno pageindex", anyType); p.Cursor == nil && p.Page != nil && p.Page.Schema.Is(schema.String) && !hasDigits(p.Page.Schema.Sample()) {
		p.Cursor, p.Page = p.Page, nil
	}
	p.Offset = cmp.Or(find("offset pageoffset skip startindex startat start", isNumber), find("offset", func(s *schema.Schema) bool { return hasDigits(s.Sample()) }))
	if p.Cursor == nil && p.Offset == nil && p.Page == nil {
		p.Cursor = find("offset", func(s *schema.Schema) bool { return s.Is(schema.String) })
	}
	p.Order = find("order sortorder direction", func(s *schema.Schema) bool { return s.Word([]string{"desc"}) != "" })
}

// cursorNames are the same in a request and in the response that leads to it.
const cursorNames = "pagekey nextpagekey nextkey paginationkey paginationtoken pagingtoken nextpagecursor aftercursor continuation continue"

// pagingCandidates are the query's parameters, and the members of a search's body. An object such as page or
// pageable stands for its members, which are sent as page[size] and as size.
func (op *Operation) pagingCandidates() (all []*Parameter) {
	for _, p := range op.Parameters {
		switch {
		case p.In != "query":
		case len(p.Schema.Members()) == 0:
			all = append(all, p)
		case strings.HasPrefix(strings.ToLower(p.Name), "pag"):
			for _, member := range p.Schema.Members() {
				name := member.Name
				if p.Name == "page" {
					name = p.Name + "[" + name + "]"
				}
				all = append(all, &Parameter{Name: name, In: p.In, Schema: member.Schema})
			}
		}
	}
	for _, p := range op.Input().Members() {
		all = append(all, &Parameter{Name: p.Name, In: "body", Schema: p.Schema})
	}
	return all
}

// Fact is what a member of the list's envelope says. Some names say something only beside such parameters.
func (p *Paging) Fact(member string) Fact {
	switch {
	case member == "number" && p.Page != nil:
		return ThisPage
	case PageFact(member) == Offset && p.Cursor != nil && p.Cursor.Name == member:
		return Next
	}
	return PageFact(member)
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
		PageSize:  "perpage itemsperpage pagesize limit maxresults size",
		Offset:    "offset skip startindex startat",
		Next: "next nextpage cursor nextcursor endcursor nexttoken pagetoken nextpagetoken continuationtoken after marker nextmarker nextoffset " +
			"nextpageurl nextpageuri nexturl nextlink nextpagelink @odata.nextlink " + cursorNames,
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
