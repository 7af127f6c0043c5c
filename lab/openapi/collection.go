package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/openapi/schema"
)

// A Collection is the objects of one list, or a singleton.
type Collection struct {
	// Path is the list's, as the spec writes it.
	Path string
	// Noun is what one object is called.
	Noun      string
	Singleton bool
	// Operations are those that work on it, but for one that [Operation.Clears] it.
	Operations []*Operation

	// Depth is how many steps the list's path has. The first Scope of them end in its last parameter, and Tail is
	// the rest.
	Depth, Scope int
	Tail         string
	// IDs has an entry for each step of an item's path after the list's.
	IDs []ID
	// HasFullNames says that an item's name is its path, such as shelves/s2.
	HasFullNames bool
	// Parents are the members of an item that repeat a parameter of the list's path.
	Parents []Parent

	Item    *schema.Schema
	Example any
	// Examples are what a list shows if no operation creates an item.
	Examples  []any
	Lifecycle *Lifecycle
	// TagMember is the member in which an item repeats its ETag. It is empty if there is none.
	TagMember string

	// Primary is the collection that holds the objects. That is this one, unless this is a view of part of another,
	// as /servers/{id}/actions is of /actions.
	Primary *Collection
	// Gathers are the primaries whose objects it shows, as /maps does those of /spaces/{space}/maps.
	Gathers []*Collection
	// Creatable is set on a primary if an operation creates its items.
	Creatable bool
	// HoldsJobs says that an item stands for work under way, as an action or a task does.
	HoldsJobs bool
	// AlwaysExists lets any id pass for an item's.
	AlwaysExists bool

	steps     path
	untyped   bool // no response describes an item
	isRelated bool // a write's response has one of its items as a [Related]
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
	return xslices.First(c.Operations, func(op *Operation) bool { return op.Role == role })
}

// Has reports whether it has an operation of a role.
func (c *Collection) Has(role Role) bool { return c.First(role) != nil }

// URLPath is where an item can be read, given its stored path.
func (c *Collection) URLPath(stored string) string {
	op := cmp.Or(c.Primary.First(Get), xslices.Last(c.Primary.Operations))
	suffix := op.Path[strings.LastIndex(op.Path, "}")+1:]
	if op.Role != Get || c.Singleton || suffix != ".json" && !strings.HasPrefix(suffix, "/") {
		suffix = ""
	}
	return op.base + stored + suffix
}

// IsSetByClients reports whether a create may set a member of its items.
func (c *Collection) IsSetByClients(member string) bool {
	maySend := func(c *Collection) bool { return c.Has(Create) && c.First(Create).MaySend(member) }
	return maySend(c.Primary) || slices.ContainsFunc(c.Primary.Gathers, maySend)
}

// IsView reports whether another collection holds its objects.
func (c *Collection) IsView() bool { return c.Primary != c }

// ItemDepth is how many steps an item's path has.
func (c *Collection) ItemDepth() int { return c.Depth + len(c.IDs) }

// IsCatalogue reports whether it starts with its examples, since no request can fill it.
func (c *Collection) IsCatalogue() bool {
	isFilled := c.Primary.Creatable || c.Primary.Gathers != nil
	return !isFilled && (!c.Primary.HoldsJobs || !c.Primary.isRelated) && !c.Singleton
}
