package store

// A Ref says that a field of the resource Source holds the id Target.
type Ref struct {
	Target, Source, Field string
	// Weak lets the target be deleted.
	Weak bool
}

// A RefQuery picks references to a target. An empty field narrows nothing.
type RefQuery struct {
	Target   string
	NotField string
	Strong   bool
	// Among is how many of the references that fit so far are looked at. It does not say which.
	Among int
	// Type is the source's.
	Type string
}

// A Referrer is the source of a reference, and the field that holds it.
type Referrer struct {
	Brief
	Field string
}

// ManyRefs is past how many references to one resource a query should no longer read them all.
const ManyRefs = 256

// Refs is the table of references. A method that finds no resource returns the empty id.
type Refs interface {
	// AddRef takes a reference that is not there yet. DeleteRef ignores Weak.
	AddRef(ref Ref) error
	DeleteRef(ref Ref) error
	CountRefs(target, field string) (int, error)
	// Referrers lists the sources, oldest first, once for each reference.
	Referrers(q RefQuery) ([]Referrer, error)
	// FirstReferrer returns the oldest resource of a type without parents that refers to the target, in another field
	// than the one named. It does not go through [ManyRefs] of other types, such as a subnet's interfaces.
	FirstReferrer(target, resourceType, notField string) (id string, err error)
	// FirstReferrerThrough returns the oldest resource whose field refers to something that refers to the target.
	FirstReferrerThrough(target, field string) (id string, err error)
}

// An AddressRange is IPv4 addresses that are taken, as numbers. Both ends are in it.
type AddressRange struct {
	Pool      string
	Low, High int64
}

// AddressRanges is the table of taken addresses.
type AddressRanges interface {
	// LastRange returns the pool's last range that starts at or below n, and whether there is one.
	LastRange(pool string, n int64) (AddressRange, bool, error)
	// AddRange does nothing if a range of the pool has the same start.
	AddRange(r AddressRange) error
	DeleteRange(pool string, low int64) error
}
