package journal

import (
	"cmp"
	"net/http"
	"time"

	"github.com/onceplane/onceplane/idempotency"
)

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

// An Operation is one thing that an API can be asked. It is the one description that the key layer, the faults,
// the verdict, the plan of a check and the docs all read. Entries share it, so it must not change once a request
// has been recorded.
type Operation struct {
	// API is the name of the API that has it.
	API string
	// Qualified says that the API is one of several of the user's. An ID then starts with its name.
	Qualified bool
	// ID is its name in the spec, in faults and in the journal. It is empty for a request that named no operation.
	// It is unique across our own APIs, and a [Label] makes it so across the user's.
	ID    string
	Class Class

	// Dialect is the key layer's rules. It is nil if that layer does not protect the operation.
	Dialect *idempotency.Dialect
	// KeyName is the header, parameter or field that carries the key.
	KeyName string
	// Fingerprint tells a retry from another request, and so must leave out the key and all that is signed
	// or dated afresh. The default is [idempotency.Fingerprint] for a write, and the query for a read.
	Fingerprint func(r *http.Request, body []byte) string

	// UserAPI says that the API is someone else's, behind the mock or the proxy. So its rules are known only in part.
	UserAPI bool
	// Proxied says that the server is an upstream, so only its responses show what a retry did. With no spec, all
	// this was read off one request.
	Proxied bool
	// ReadByName says that it is taken for a read only by its name, as POST /orders/search is.
	ReadByName bool
	// Idempotent says that the user has called a repeat of it harmless.
	Idempotent bool
	// Protocol names the row of lab/protocol that its requests follow. It is empty for plain HTTP.
	Protocol string
	// Endpoint says that a spec declares it as one operation, and that many of GraphQL or JSON-RPC are called through it.
	Endpoint bool
	// Unlisted says that its spec has it among no paths, as a token route.
	Unlisted bool
	// Via is the spec's operation through which this one is called, if the spec does not have this one itself.
	Via *Operation

	Creates  bool // makes a new resource
	Deletes  bool // removes its target
	Async    bool // starts an operation or job that can fail later
	Editable bool // changes an existing resource that has an entity tag
	Paged    bool // is a list whose response names its next page

	// WaitsOnlyOn429 says that the API's own SDKs are told to wait only by a 429, so that none reads a 503's Retry-After.
	WaitsOnlyOn429 bool

	// AddNewFields returns a JSON response with a new member in each object whose schema is known. It is nil if the
	// operation has no spec.
	AddNewFields func(status int, body []byte) []byte

	// ConfirmingReads names the reads that show whether this write took effect, besides those of its target and
	// its collection.
	ConfirmingReads []string
	// AfterTimeout is what becomes of the key when the provider behind the operation times out. It is empty if
	// the operation calls none.
	AfterTimeout idempotency.Ending
}

// IdempotentMethod is true of the writes that leave the same state when they are repeated (RFC 9110 §9.2.2), and of
// PATCH, since a merge patch does too.
func IdempotentMethod(method string) bool {
	return method == http.MethodPut || method == http.MethodPatch || method == http.MethodDelete
}

// Declared returns the operation that a spec has for this one's requests, or else this one.
func (o *Operation) Declared() *Operation { return cmp.Or(o.Via, o) }

// Writes reports whether the operation can have an effect, whatever its method.
func (o *Operation) Writes() bool { return o.Class != ClassRead }

// TakesKey reports whether a key protects the operation.
func (o *Operation) TakesKey() bool {
	return o.Class == ClassRequired || o.Class == ClassOptional || o.Class == ClassUUID
}

// CanTimeOut reports whether the operation calls a provider that can time out.
func (o *Operation) CanTimeOut() bool { return o.AfterTimeout != "" }

// KeySpace names the keys that the operation's can meet.
func (o *Operation) KeySpace() string {
	switch {
	case o.UserAPI:
		return "user's " + o.API
	case o.Dialect == nil:
		return o.API
	}
	return o.Dialect.Name
}

// KeyLifetime is how long, on the sandbox's clock, a key protects its request. It is 0 if that is not known.
func (o *Operation) KeyLifetime() time.Duration {
	if o.Dialect == nil {
		return 0
	}
	return o.Dialect.Keep
}
