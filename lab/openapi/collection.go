package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Collection is the objects of one list, or a singleton.
type Collection struct {
	// Path is the list's, as the spec writes it.
	Path string
	// Noun is what one object is called.
	Noun       string
	Singleton  bool
	Operations []*Operation

	// Depth is how many steps the list's path has. The first Scope of them end in its last parameter, and Tail is the rest.
	Depth, Scope int
	Tail         string
	// IDs has an entry for each step of an item's path after the list's.
	IDs []ID
	// Suffix follows the id in an item's URL, as .json does.
	Suffix string
	// Parents are the members of an item that repeat a parameter of the list's path.
	Parents []Parent

	Item    *schema.Schema
	Example any
	// Examples are what a list shows if no operation creates an item.
	Examples  []any
	Lifecycle *Lifecycle
	// TagMember is the member in which an item repeats its ETag. It is empty if there is none.
	TagMember string

	// Home is the collection that holds the objects. That is this one, unless this is a view of part of another,
	// as /servers/{id}/actions is of /actions.
	Home *Collection
	// These are set on a home. Creatable says that an operation creates its items. Tracks says that an item
	// stands for work under way, as an action or a job does. AlwaysExists lets any id pass for an item's.
	Creatable, Tracks, AlwaysExists bool

	steps     path
	mentioned bool // a write's response tells of its items
}

// An ID is a path parameter that names an item, and the item's member that has its value. Either may be empty.
type ID struct{ Parameter, Member string }

// A Parent is a member, such as site_id, and the step of the path that has its value.
type Parent struct {
	Member string
	Step   int
}

// First returns its first operation of a role, or nil.
func (c *Collection) First(role Role) *Operation {
	if i := slices.IndexFunc(c.Operations, func(op *Operation) bool { return op.Role == role }); i >= 0 {
		return c.Operations[i]
	}
	return nil
}

// ItemDepth is how many steps an item's path has.
func (c *Collection) ItemDepth() int { return c.Depth + len(c.IDs) }

// IsCatalogue reports whether it starts with its examples, since no request can fill it.
func (c *Collection) IsCatalogue() bool {
	return !c.Home.Creatable && (!c.Home.Tracks || !c.Home.mentioned) && !c.Singleton
}

func (v *survey) collection(at path, singleton bool) *Collection {
	c := v.collections[at.key()]
	if c == nil {
		scope := len(at.scope())
		c = &Collection{Path: cmp.Or(at.String(), "/"), Noun: nounOf(at), Singleton: singleton, Depth: len(at), Scope: scope, Tail: at[scope:].key(), steps: at}
		c.Home, v.collections[at.key()], v.Collections = c, c, append(v.Collections, c)
	}
	return c
}

func (v *survey) describeCollections() {
	for _, c := range v.Collections {
		c.findItem()
		v.findIDs(c)
		c.Lifecycle = findLifecycle(c.Item)
		if p := cmp.Or(c.Item.Member("etag"), c.Item.Member("@odata.etag")); p != nil && p.Schema.Is(schema.String) {
			c.TagMember = p.Name
		}
		c.applyCorrections()
	}
	byNoun := map[string][]*Collection{}
	for _, c := range v.Collections {
		byNoun[c.Noun] = append(byNoun[c.Noun], c)
	}
	for _, alike := range byNoun {
		findHomes(alike)
	}
	for _, c := range v.Collections {
		v.findParents(c)
		c.Home.Creatable = c.Home.Creatable || c.First(Create) != nil
		c.Tracks = isOneOf(c.Noun[strings.LastIndex(c.Noun, " ")+1:], workNouns) && c.Item.Member("status") != nil || c.Lifecycle != nil && isOneOf(c.Noun, workNouns)
	}
	for _, op := range v.Operations {
		v.findChain(op)
		v.findShapes(op)
		op.findPaging()
		op.findWrappers()
	}
	listed := map[*Collection]bool{}
	for _, c := range v.Collections {
		listed[c.Home] = listed[c.Home] || c.First(List) != nil || c.First(Delete) != nil
	}
	for _, c := range v.Collections { // nothing makes its items, and no client could learn an example's id
		c.AlwaysExists = c.AlwaysExists || c.IsCatalogue() && !listed[c.Home] && !c.Home.mentioned
	}
}

var workNouns = []string{"action", "operation", "task", "job"}

func (c *Collection) applyCorrections() {
	for _, op := range c.Operations {
		if op.fix.ID != "" && len(c.IDs) > 0 {
			c.IDs[len(c.IDs)-1].Member = op.fix.ID
		}
		if status := op.fix.Status; status != nil {
			if c.Lifecycle = status; status.Member == "" {
				c.Lifecycle = nil
			}
		}
		c.AlwaysExists = c.AlwaysExists || op.fix.Exists != ""
	}
}

func (v *survey) findChain(op *Operation) {
	for i := range len(op.steps) + 1 {
		c := v.collections[op.steps[:i].key()]
		if c == nil || c.ItemDepth() > len(op.steps) || slices.ContainsFunc(op.steps[i:c.ItemDepth()], func(s step) bool { return s.word != "" }) {
			continue
		}
		if !c.Singleton || c == op.Collection || op.Role == Action && i == len(op.steps.beforeVerb()) {
			op.Chain = append(op.Chain, c)
		}
	}
}
