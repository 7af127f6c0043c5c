package store

// A Brief is what a resource is listed and found by. Its Name may be any bytes.
type Brief struct {
	Seq                            int64
	ID, Type, Parent, Name, Status string
}

// A Resource is the row of a resource of any API. All share one table, since the APIs ask the same few questions of
// every type. The price is that the database checks nothing inside a document, and has no index on its fields.
type Resource struct {
	Brief
	// Claim is empty, or unique in the sandbox.
	Claim string
	// Operation is the id of the one that is running on it, if any.
	Operation string
	Document  []byte
}

// A ResourceQuery picks resources. An empty text or a nil narrows nothing. Of a list, one item must match.
//
// A query costs the same in a sandbox of any size if it has IDs, or a Type and a Parent, with or without one whole
// name or one status. Any other goes through all the resources of its Type.
type ResourceQuery struct {
	Window
	Type, NotType string
	Parent        *string
	IDs, Statuses []string
	NotStatus     string
	Names         []Pattern

	// These two are held against the id with its ASCII letters in lower case, for people who search.
	IDLike    []Pattern
	IDNotLike Pattern

	ParentLike, ParentNotLike Pattern
	DocumentLike              []Pattern

	// Head, unless it is 0, says that only so many characters of each document are needed.
	Head int
}

// ListOf picks the resources of a type that are listed under a parent. That is empty for most types.
func ListOf(resourceType, parent string) ResourceQuery {
	return ResourceQuery{Type: resourceType, Parent: &parent}
}

// In returns the query with a window.
func (q ResourceQuery) In(w Window) ResourceQuery {
	q.Window = w
	return q
}

// A ParentCount is how many resources are listed under one parent.
type ParentCount struct {
	Parent string
	Count  int
}

// Resources is the table of resources.
type Resources interface {
	// Resource returns a row, and whether there is one.
	Resource(id string) (Resource, bool, error)
	// AddResource takes a row whose id and claim are free. It ignores the Seq.
	AddResource(r Resource) error
	// UpdateResource stores the Status, Claim, Operation and Document, and the Name if it is renamed.
	UpdateResource(r Resource, renamed bool) error
	DeleteResource(id string) error

	// Briefs and ResourceDocuments list the rows that match.
	Briefs(q ResourceQuery) ([]Brief, error)
	ResourceDocuments(q ResourceQuery) ([]Document, error)
	// CountResources stops at the query's Limit. It takes no other part of the window.
	CountResources(q ResourceQuery) (int, error)
	// CountByParent returns the first so many parents, in the order of their bytes. It takes no part of the window.
	CountByParent(q ResourceQuery, parents int) ([]ParentCount, error)
	// ResourceBytes is the size of all documents.
	ResourceBytes() (int64, error)
	// LastClaimant returns the resource whose claim sorts last among those from low to high, or the zero value.
	LastClaimant(low, high string) (Brief, error)
}
