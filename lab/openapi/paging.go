package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/infer"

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
	all := []*Parameter{p.Size, p.Cursor, p.Page, p.Offset, p.Order}
	return slices.ContainsFunc(all, func(p *Parameter) bool { return p != nil && p.Name == name })
}

// The names of the parameters, with only their letters, the likeliest first.
const (
	sizeNames   = "perpage pagesize limit maxresults pagelimit maxitems maxpagesize size count top first"
	pageNames   = "page pagenumber pagenum pageno pageindex"
	offsetNames = "offset pageoffset skip startindex startat start"
	cursorNames = `cursor pagetoken nexttoken nextpagetoken continuationtoken pagecursor startcursor nextcursor
		skiptoken nextpage ` + echoedCursorNames
	// echoedCursorNames are the same in a request and in the response that leads to it.
	echoedCursorNames = `pagekey nextpagekey nextkey paginationkey paginationtoken pagingtoken nextpagecursor
		aftercursor continuation continue`
)

func (op *Operation) findPaging() {
	if !op.ListsObjects() {
		return
	}
	all := candidates(op.pagingCandidates())
	p := &op.Paging
	p.Size = all.find(sizeNames, nil)
	p.Page = all.find(pageNames, nil)
	p.Offset = cmp.Or(all.find(offsetNames, isNumber), all.find("offset", hasDigits))
	p.Order = all.find("order sortorder direction", func(s *schema.Schema) bool { return s.Word([]string{"desc"}) != "" })
	p.Cursor = all.find(cursorNames, nil)
	if p.Cursor != nil {
		return
	}
	lastID := cmp.Or(
		all.find("startingafter afterid after marker pageafter sinceid", isText),
		all.find("startingafter afterid sinceid", isNumber))
	switch {
	case lastID != nil:
		p.Cursor = lastID
		p.ByID = op.Collection.IDs != nil && op.Collection.IDs[0].Member != ""
	case p.Page != nil && p.Page.Schema.Is(schema.String) && !hasDigits(p.Page.Schema):
		p.Cursor = p.Page
		p.Page = nil
	case p.Page == nil && p.Offset == nil:
		p.Cursor = all.find("offset", func(s *schema.Schema) bool { return s.Is(schema.String) })
	}
}

type candidates []*Parameter

// find returns the parameter with the first of the names whose schema passes the test. Both may be nil.
func (all candidates) find(names string, passes func(*schema.Schema) bool) *Parameter {
	for name := range strings.FieldsSeq(names) {
		for _, p := range all {
			if strings.Map(onlyLetters, strings.ToLower(p.Name)) == name && (passes == nil || passes(p.Schema)) {
				return p
			}
		}
	}
	return nil
}

// pagingCandidates are the query's parameters, and the members of a search's body. An object such as page or
// pageable stands for its members, which are sent as page[size] and as size.
func (op *Operation) pagingCandidates() (all []*Parameter) {
	for _, p := range op.Parameters {
		switch {
		case p.In != infer.InQuery:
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
		all = append(all, &Parameter{Name: p.Name, In: infer.InBody, Schema: p.Schema})
	}
	return all
}

func onlyLetters(r rune) rune {
	if r < 'a' || r > 'z' {
		return -1
	}
	return r
}

func isText(s *schema.Schema) bool {
	return s == nil || !s.IsNumeric() && !strings.HasPrefix(s.Format, "date")
}

func isNumber(s *schema.Schema) bool { return !isText(s) && !s.Is(schema.String) }

// hasDigits reports whether the schema's sample is a number, quoted or not.
func hasDigits(s *schema.Schema) bool {
	sample := schema.Text(s.Sample())
	return sample != "" && strings.Trim(sample, "0123456789") == ""
}
