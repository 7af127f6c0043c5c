package openapi

import (
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
)

// A PageField is what a member of a list's envelope says about its page.
type PageField string

// The fields.
const (
	HasMore   PageField = "more"
	Total     PageField = "total"
	Pages     PageField = "pages" // how many there are, or the link to the last
	ThisPage  PageField = "page"
	FirstPage PageField = "first"
	PageSize  PageField = "size"
	Offset    PageField = "offset"
	Next      PageField = "next"
	Previous  PageField = "previous"
	FirstID   PageField = "first id"
	LastID    PageField = "last id"
	ListName  PageField = "name" // of the member that has the list
)

// pageFields are by the folded names of members.
var pageFields = func() map[string]PageField {
	byName := map[string]PageField{}
	for field, names := range map[PageField]string{
		HasMore: "hasmore more hasnext hasnextpage istruncated truncated moreresults",
		Total: `total count totalcount totalentries totalitems totalresults totalrecords totalelements totalsize
			@odata.count`,
		Pages:     "pages totalpages lastpage pagecount numpages last lastpageurl islast islastpage",
		ThisPage:  "page currentpage pagenumber self url uri",
		FirstPage: "first firstpage firstpageurl firstpageuri",
		PageSize:  "perpage itemsperpage pagesize limit maxresults size",
		Offset:    "offset skip startindex startat",
		Next: `next nextpage cursor nextcursor endcursor nexttoken pagetoken nextpagetoken continuationtoken after
			marker nextmarker nextoffset nextpageurl nextpageuri nexturl nextlink nextpagelink @odata.nextlink
			` + echoedCursorNames,
		Previous: "prev previous previouspage prevpage previouspageurl previouspageuri prevcursor previouscursor before",
		FirstID:  "firstid", LastID: "lastid", ListName: "key",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = field
		}
	}
	return byName
}()

func pageFieldOf(member string) PageField { return pageFields[naming.Fold(member)] }

// Field is what a member of the list's envelope says, or else empty. Some names depend on the list's parameters.
func (p *Paging) Field(member string) PageField {
	switch {
	case member == "number" && p.Page != nil:
		return ThisPage
	case pageFieldOf(member) == Offset && p.Cursor != nil && p.Cursor.Name == member:
		return Next
	}
	return pageFieldOf(member)
}
