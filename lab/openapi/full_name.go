package openapi

import (
	"net/url"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// This file is for APIs in which an object's name is its path, such as shelves/s2. Many made from gRPC are.

// IDIsName reports whether the member that stands for an item's id is its name.
func (c *Collection) IDIsName() bool {
	return len(c.IDs) == 1 && naming.Fold(c.IDs[0].Member) == "name"
}

// findFullNames sets HasFullNames. An API names all its objects in one way, so a sign at one collection counts for
// each whose path parameter does not say that it is the name.
func (v *survey) findFullNames() {
	named := xslices.Without(v.Collections, func(c *Collection) bool {
		return !c.IDIsName() || xslices.Last(naming.Words(c.IDs[0].Parameter)) == "name"
	})
	hasSign := slices.ContainsFunc(named, (*Collection).hasSignOfFullNames)
	for _, c := range named {
		c.HasFullNames = hasSign
	}
}

func (c *Collection) hasSignOfFullNames() bool {
	example := schema.Or(schema.AsObject(c.Example)[c.IDs[0].Member], c.Item.At(c.IDs[0].Member).Sample())
	isOfGRPC := func(p *Parameter) bool { return isOneOf(naming.Fold(p.Name), []string{"pagetoken", "updatemask"}) }
	return c.IDInName(schema.Text(example)) != schema.Text(example) ||
		slices.ContainsFunc(c.Operations, func(op *Operation) bool {
			return op.IDField != "" || op.Span.To > 0 || slices.ContainsFunc(op.Parameters, isOfGRPC)
		})
}

// takesNameForID reports whether the end of an item's name is its id, whatever other ids it has, such as a uid.
func (c *Collection) takesNameForID(parameter string) bool {
	saysSo := func(op *Operation) bool {
		return op.Span.To > c.Depth || op.IDField != "" && c.Item.Member("id") == nil
	}
	namesAnother := naming.IsID(parameter) && hasID(c.Item, c.Noun) || c.Item.Member(parameter) != nil
	return !namesAnother && c.Item.At("name").Is(schema.String) && slices.ContainsFunc(c.Operations, saysSo)
}

func (op *Operation) findIDField() {
	if op.Role != Create {
		return
	}
	names := xslices.Map(op.parametersIn(infer.InQuery), nameOf)
	for _, p := range op.Input().Members() {
		names = append(names, p.Name)
	}
	c := op.Collection
	op.IDField = xslices.First(names, func(name string) bool {
		owner, _ := naming.IDOwner(name)
		return owner != "" && strings.HasSuffix(" "+c.Noun, " "+owner) && c.Item.Member(name) == nil
	})
}

// IDInName returns the id at the end of a full name. It returns any other name as it is.
func (c *Collection) IDInName(name string) string {
	segments := strings.Split(name, "/")
	if len(segments) > 1 && segments[len(segments)-2] == c.steps.lastWord() {
		return xslices.Last(segments)
	}
	return name
}

// FullName is that of an item, given its list's stored path. It lacks the words at the start that no id follows, such
// as a version.
func (c *Collection) FullName(list, id string) string {
	segments := split(list)
	firstID := slices.IndexFunc(c.steps.item(), func(s step) bool { return s.word == "" })
	segments = segments[min(max(0, firstID-1), len(segments)):]
	plain, _ := url.PathUnescape(strings.Join(segments, "/")) // the mock has escaped it
	return plain + "/" + id
}
