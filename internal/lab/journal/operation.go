package journal

import "time"

// Class says what happens when an operation is sent twice.
type Class string

// The retry classes.
const (
	ClassRead        Class = ""
	ClassRequired    Class = "R" // needs a key
	ClassOptional    Class = "O" // takes a key
	ClassUUID        Class = "U" // takes a key, which must be a UUID
	ClassConditional Class = "M" // takes no key; needs If-Match
	ClassReplace     Class = "T" // takes no key; a repeat leaves the same state
	ClassRepeats     Class = "N" // takes no key; runs again every time
)

// Operation is what the lab knows about one operation of one API. Entries share
// it, so it must not change once a request has been recorded.
type Operation struct {
	API   string
	Name  string // unique across APIs; empty for a request that named no operation
	Class Class

	// Dialect names the key rules. Keys of two dialects never meet.
	Dialect string
	// KeyName is the header, parameter or field that carries the key.
	KeyName string
	// KeyLifetime is how long, on the sandbox's clock, a key protects its request.
	KeyLifetime time.Duration

	Creates  bool // makes a new resource
	Deletes  bool // removes its target
	Async    bool // starts an operation or job that can fail later
	Editable bool // changes an existing resource that has an entity tag
	Metered  bool // is charged for, and calls a provider that can time out

	// Witnesses names the read operations that show whether this one took
	// effect, besides those that read its target or collection.
	Witnesses []string
}

// Writes reports whether the operation can have an effect, whatever its method.
func (o *Operation) Writes() bool { return o.Class != ClassRead }

// TakesKey reports whether a key protects the operation.
func (o *Operation) TakesKey() bool {
	return o.Class == ClassRequired || o.Class == ClassOptional || o.Class == ClassUUID
}
