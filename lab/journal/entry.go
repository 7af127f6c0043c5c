package journal

import (
	"time"
)

// Outcome is what the server did with a request.
type Outcome string

// The outcomes. An entry has none while the server is still deciding.
const (
	Executed Outcome = "executed"  // the handler ran and succeeded
	Replayed Outcome = "replayed"  // the key's stored response was given again
	InFlight Outcome = "in_flight" // an earlier request still holds the key
	Mismatch Outcome = "mismatch"  // the key belongs to another request
	Expired  Outcome = "expired"   // the key was refused for its age
	Rejected Outcome = "rejected"  // refused or stopped, with no effect
	Read     Outcome = "read"
	Unknown  Outcome = "unknown" // an upstream failed on the write, or gave no response, so nobody knows
)

// Delivery is what became of the response.
type Delivery string

// The deliveries. An entry has none while the client is still waiting.
const (
	Delivered Delivery = "delivered"
	Dropped   Delivery = "dropped"   // the server closed the connection without answering
	Truncated Delivery = "truncated" // the server closed it partway through the body
	HungUp    Delivery = "hung_up"   // the client left before the response
)

// Reach is how far into the server a request got, which says what faults could hit it.
type Reach int

// The reaches, from the furthest.
const (
	ReachedHandler Reach = iota // or was replayed
	ReachedWire                 // refused on the way to its handler, as by its key or its schema
	ReachedNothing              // refused before any fault was chosen, as for its permissions
)

// EffectKind is a kind of thing that costs something when it happens twice.
type EffectKind string

// The kinds of effect. A write that leaves the same state when it is repeated,
// such as a PATCH, has none.
const (
	Resource EffectKind = "resource"
	Message  EffectKind = "message"
	Charge   EffectKind = "charge"
	Action   EffectKind = "action"
	Rotation EffectKind = "rotation"
)

// Effect is one thing that a committed request did.
type Effect struct {
	Kind EffectKind
	Noun string // singular, as a sentence would have it: "volume", "email"
	ID   string // of the thing made, if it has one
	// Scope is set where an id is unique only among the things of one kind.
	Scope string
}

// Ref tells the thing from all others in its sandbox.
func (e Effect) Ref() string {
	if e.Scope == "" {
		return e.ID
	}
	return e.Scope + "/" + e.ID
}

// Moment is one instant on both clocks.
type Moment struct {
	Real  time.Time
	Clock time.Time // the sandbox's
}

// IsZero reports whether the moment is still to come.
func (m Moment) IsZero() bool { return m.Real.IsZero() }

// Since is the time from earlier to m on whichever clock moved further.
func (m Moment) Since(earlier Moment) time.Duration {
	return max(m.Real.Sub(earlier.Real), m.Clock.Sub(earlier.Clock))
}

// Entry is one request and its response, in terms that fit every API.
type Entry struct {
	Seq       int64 // order of arrival; never used twice in one journal
	RequestID string
	Operation *Operation
	Principal string

	Started Moment
	Ended   Moment // for the client; zero while it waits
	Working bool   // the server is not done with it, though the client may be

	Method string
	Path   string
	Query  string
	// Target names the existing resource that the request reads or changes, and
	// ends in its id. It is empty for a list and for most creates.
	Target string
	// Collection names the list that holds the target, or that a create adds to.
	Collection string
	// Fingerprint is equal for two requests that ask for the same thing. It leaves
	// out the key and whatever else may change between attempts: First-Sent,
	// If-Match, signatures. Where it is empty the query stands in for it.
	Fingerprint string

	Key        string
	KeyName    string // set where the key came some other way than Operation.KeyName
	KeyScope   string // keys in two scopes never meet
	KeyInvalid bool   // refused or dropped for its syntax
	KeyHeld    bool   // the response left the key blocked for a time, after which it runs again
	FirstSent  string
	IfMatch    string
	// UndeclaredKey is the place of a well-known key that the spec does not declare, as header:NAME. Key has its value.
	UndeclaredKey string
	// SecondKey is a further key of the principal's, which protects the request just as Key does.
	SecondKey, SecondKeyName string

	// Incomplete says that the body never arrived whole. Request has the part that did.
	Incomplete bool

	NonceReused    bool
	StaleTimestamp bool

	// Violations are noted with [Entry.Violate], by whatever has the API's spec.
	Violations []Violation

	Reach     Reach
	Outcome   Outcome
	Status    int // what the server decided; 0 if it never did
	Committed bool
	// Failed says that the status is a success and the body says otherwise, as GraphQL's errors do. It is not Committed.
	Failed  bool
	Effects []Effect
	JobID   string // the id of the operation that it started, if it is Committed
	// Changed has the ids of the resources that it made, changed or deleted. Those of an upstream are as an [Effect.Ref].
	// JobIDs are all the operations that it started, which may change more.
	Changed, JobIDs []string
	// Handle is the id that a client of the mock reads to follow that operation, if there is one.
	Handle string
	// ReturnedID is the id that an upstream's response gave for what the write made, whether or not it was new.
	ReturnedID string
	// ReturnedIDAt is the place of --id at which ReturnedID was found, if it was.
	ReturnedIDAt string
	// UpstreamFailure says why an upstream gave no proper response. The request then proves nothing.
	UpstreamFailure string
	// UpstreamDropped says that the failure was to close the connection on a write, as a server may that goes on running.
	UpstreamDropped bool

	Delivery   Delivery
	SentStatus int  // what the client was sent; 0 if nothing
	Retryable  bool // the 4xx that was sent invites the same request again
	RetryAfter time.Duration
	// RetryAfterDate says that the wait was given as a date, and so is exact only to a second.
	RetryAfterDate bool

	Fault            string // the kind that hit the request
	FaultID          string
	ConnectionReused bool

	Request Capture
	// Response is the server's own response, whether or not it arrived; where a
	// fault answered before the server had one, it is the fault's.
	Response Capture
}

// HasKey reports whether the request came with a key that its operation takes.
func (e *Entry) HasKey() bool { return e.Key != "" && e.Operation.TakesKey() }

// Succeeded reports whether the client received a whole response that says so.
func (e *Entry) Succeeded() bool { return e.Delivery == Delivered && e.SentStatus < 400 && !e.Failed }

// MayHaveRun reports whether the server did a write, now or under the same key before, or may have.
func (e *Entry) MayHaveRun() bool {
	return e.Committed || e.Outcome == Unknown || e.Outcome == Replayed && e.Operation.Proxied
}
