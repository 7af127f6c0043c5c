package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file finds which members of an item are its id, and those of its parents.

func (v *survey) findIDs(c *Collection) {
	if c.Singleton {
		return
	}
	for _, op := range c.Operations {
		op.findIDField()
	}
	parameters := v.idParameters(c)
	if len(parameters) == 1 && c.takesNameForID(parameters[0]) {
		c.IDs = []ID{{parameters[0], c.Item.Member("name").Name}}
		return
	}
	for _, parameter := range parameters {
		member := cmp.Or(idMember(c.Item, c.Noun, parameter), c.guessIDMember(parameter))
		if v.nounsNameIDs && naming.Fold(parameter) == naming.Fold(c.Noun) && c.Item.Has("id") {
			member = "id" // and not the code of a {promotion_code}
		}
		if c.isID(member) {
			member = ""
		}
		c.IDs = append(c.IDs, ID{parameter, member})
	}
}

// findIDHabit sets nounsNameIDs.
func (v *survey) findIDHabit() {
	var byNoun, all int
	for _, op := range v.Operations {
		if !op.steps.endsInParameter() {
			continue
		}
		all++
		if naming.Fold(xslices.Last(op.steps).parameter) == naming.Fold(nounOf(op.steps)) {
			byNoun++
		}
	}
	const enough = 5 // to show a habit
	v.nounsNameIDs = byNoun >= enough && byNoun*3 > all
}

// guessIDMember is for an item that has no member named as its id. A name may then be the id. To take it for one
// wrongly would let a second create replace the first object, and so hide a duplicate.
func (c *Collection) guessIDMember(parameter string) string {
	names := []string{"slug", "key", "name", c.Noun + "name", "code", "label", "login", "username", "handle", c.Noun}
	create := c.First(Create)
	isMadeInList := create != nil && !create.reachesItem()
	switch {
	case c.untyped && isMadeInList && isOneOf(parameter, names) && parameter != c.Noun:
		return parameter
	case c.untyped && isMadeInList:
		return "id"
	case parameter == "" || c.untyped && create != nil:
		return ""
	}
	member := scalarMember(c.Item, names)
	inPath := c.pathSchema(parameter)
	isNumberOrUUID := inPath.IsNumeric() && !inPath.Is(schema.String) || inPath != nil && inPath.Format == "uuid"
	isFreeText := c.Item.At(member).Is(schema.String) && !c.Item.At(member).IsNarrow()
	isSentBesideID := create != nil && !isMadeInList && naming.IsID(parameter) && create.MaySend(member)
	if isFreeText && (isNumberOrUUID || isSentBesideID) {
		return ""
	}
	return member
}

// pathSchema is that of a path parameter, or nil.
func (c *Collection) pathSchema(parameter string) *schema.Schema {
	for _, op := range c.Operations {
		p := op.Parameter(infer.InPath, parameter)
		if p != nil {
			return p.Schema
		}
	}
	return nil
}

func (c *Collection) isID(member string) bool {
	return slices.ContainsFunc(c.IDs, func(id ID) bool { return id.Member == member })
}

// idParameters are those that follow the list's path in an item's. If no path has an item, there is one with no name.
func (v *survey) idParameters(c *Collection) (names []string) {
	op := xslices.First(slices.Concat(c.Operations, v.under[c.steps.key()]), func(op *Operation) bool {
		return len(op.steps) > c.Depth && op.steps[c.Depth].word == "" && op.steps.startsWith(c.steps)
	})
	if op == nil {
		return []string{""}
	}
	for _, s := range op.steps[c.Depth:] {
		if s.word != "" || names != nil && op.Collection != c {
			break
		}
		names = append(names, s.parameter)
	}
	return names
}

func hasID(item *schema.Schema, noun string) bool { return idMember(item, noun, "") != "" }

// idMember finds the member of an item that a path parameter stands for. The parameter may be empty.
func idMember(item *schema.Schema, noun, parameter string) string {
	words := naming.Words(parameter)
	var names []string
	if len(words) > 2 && words[len(words)-2] == "or" { // id_or_name
		names = append(names, words[len(words)-3])
	}
	for i := range words { // droplet_id, and then id
		names = append(names, strings.Join(words[i:], ""))
	}
	isNounAndID := len(words) > 1 && xslices.Last(words) == "id" &&
		slices.Contains(words, xslices.Last(strings.Fields(noun)))
	if isNounAndID && item.Member("id") != nil {
		names = nil // an order's order_id beside its id is another's
	}
	return scalarMember(item, slices.Concat(names, naming.IDWords(), []string{noun + "id", noun + "uuid"}))
}

// scalarMember returns the member that has the first of the names, and that can hold an id. It may be empty.
func scalarMember(item *schema.Schema, names []string) string {
	for _, name := range names {
		p := item.Member(name)
		if p != nil && (p.Schema == nil || p.Schema.IsScalar() && !p.Schema.Is(schema.Boolean)) {
			return p.Name
		}
	}
	return ""
}

func (c *Collection) findParents() {
	for i, s := range c.steps[:c.Scope] {
		if s.word != "" {
			continue
		}
		noun := nounOf(c.steps[:i])
		for _, name := range []string{s.parameter, noun + "id", noun + "sid", noun + "uuid", noun + s.parameter} {
			p := c.Primary.Item.Member(name)
			if p != nil && p.Schema.IsScalar() && !isOneOf(p.Name, []string{"id", "sid", "name"}) && !c.isID(p.Name) {
				c.Parents = append(c.Parents, Parent{p.Name, i})
				break
			}
		}
	}
}

// IDSchema is the schema of one of IDs: its member's, unless its path parameter's asks for more.
func (c *Collection) IDSchema(i int) *schema.Schema {
	member := c.Item.At(c.IDs[i].Member)
	isAnyString := member.Is(schema.String) && !member.IsNarrow()
	for _, op := range c.Operations {
		p := op.Parameter(infer.InPath, c.IDs[i].Parameter)
		if p != nil && (member == nil || isAnyString && p.Schema.IsNarrow()) {
			return p.Schema
		}
	}
	return member
}

// ExampleIDs are the ids of the nth example of a collection.
func (c *Collection) ExampleIDs(example schema.Members, n int) (ids []string) {
	for i, id := range c.Primary.IDs {
		text := cmp.Or(schema.Text(example[id.Member]), schema.Text(example["id"]))
		if text == "" && n == 0 {
			text = schema.Text(c.Primary.IDSchema(i).Sample())
		}
		if c.IDIsName() {
			text = c.IDInName(text)
		}
		ids = append(ids, cmp.Or(text, strconv.Itoa(n+1)))
	}
	return ids
}

// TakesName reports whether a name may stand in a path in place of the id. Where the id is a number it may not.
// Nor may it where the client picks the id, or one object's name would hide that another's id is free.
func (c *Collection) TakesName() bool {
	id := c.IDs[0]
	putCreates := func(op *Operation) bool {
		return op.Role == Create && op.NamesItem() || op.Upserts && op.HasStatus(http.StatusCreated)
	}
	isName := id.Member != "" && !strings.HasSuffix(naming.Fold(id.Member), "id")
	if (isName || slices.ContainsFunc(c.Operations, putCreates)) && !slices.Contains(naming.Words(id.Parameter), "or") {
		return false
	}
	inPath := c.pathSchema(id.Parameter)
	return inPath.Is(schema.String) && inPath.Fits("a-name")
}
