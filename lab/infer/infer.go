// Package infer describes the requests to an API that has no spec. It names a request's operation, tells a read from
// a write, finds the idempotency key and recognises a retry. It sends nothing.
package infer

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
)

// UpstreamAPI is the name in the journal of an upstream that the user has not named.
const UpstreamAPI = "upstream"

// An API describes the requests to one server. It is safe for concurrent use.
type API struct {
	// Label is that of the operations that no spec declares. It may be set before the API is in use.
	Label journal.Label

	reads, writes *regexp.Regexp
	idempotent    *regexp.Regexp
	keys, ids     []Place
	// guessesKeys is false if a well-known name is no key.
	guessesKeys bool
	protocols   *protocol.Reader
	operations  *lru.Cache[variant, *journal.Operation]
	// exposed has the names that sound like reads, and that a response has shown to be writes.
	exposed *lru.Cache[string, struct{}]
}

// New checks the hints.
func New(hints Hints) (*API, error) {
	keys, err := hints.keyPlaces()
	if err != nil {
		return nil, err
	}
	ids, err := hints.idPlaces()
	if err != nil {
		return nil, err
	}
	return &API{
		Label:       journal.Label{API: UpstreamAPI},
		reads:       Wildcards(hints.Reads),
		writes:      Wildcards(hints.Writes),
		idempotent:  Wildcards(hints.Idempotent),
		keys:        keys,
		ids:         ids,
		guessesKeys: !slices.Contains(hints.Keys, noKey),
		protocols:   protocol.NewReader(),
		operations:  newCache[variant, *journal.Operation](remembered),
		exposed:     newCache[string, struct{}](remembered),
	}, nil
}

// remembered bounds each table that grows with the traffic. A journal overflows long before.
const remembered = 20_000

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only for a size under 1
	return cache
}

// shortCopy is for a name of the client's choosing that a table will keep.
func shortCopy(name string) string { return fmt.Sprintf("%.100s", name) }

// A Request is what could be inferred of one.
type Request struct {
	Operation *journal.Operation
	// These are for the fields of the same name in a [journal.Entry].
	Key, UndeclaredKey, Fingerprint string
	Route
	Method string
	Call   *protocol.Call
	// Parameters are the values at the top of the query and of the call's arguments.
	Parameters []*content.Node

	ids      []Place // of --id
	parsed   *protocol.Request
	digest   []byte // stands in for a body that was not parsed whole
	declared *Declared
	// endpoint is the name by the spec, or else by the path. A protocol may give the operation another.
	endpoint string
}

// Declared is what a spec says of a request. It replaces what would be inferred.
type Declared struct {
	Operation *journal.Operation
	// Key is the zero value if the operation takes none. A key that is sent is then none.
	Key Place
}

// Describe reads a request, whose body is given decompressed. Declared is nil if no spec has its operation.
// Known is nil for a mock, which keeps no ledger.
func (a *API) Describe(r *http.Request, body io.Reader, known *Ledger, declared *Declared) *Request {
	q := a.parse(r, body)
	q.declared = declared
	byPath := a.routeOfPath(q, known)
	q.Route = routeOfCall(q, byPath)
	q.endpoint = byPath.Name
	if declared != nil {
		q.endpoint = declared.Operation.OwnID()
		if !q.isSubOperation() {
			q.Name = q.endpoint
		}
	}
	a.classify(q, a.accessOf(q))
	return q
}

// Identify reads only the Key that a write has at the place, which may be the zero one, or else its UndeclaredKey, and
// its Fingerprint.
func (a *API) Identify(r *http.Request, body io.Reader, at Place) *Request {
	q := a.parse(r, body)
	found := at.find(q)
	q.Key = found.value()
	q.Fingerprint = fingerprint(q, found)
	if at == (Place{}) {
		a.noteUndeclaredKey(q)
	}
	return q
}

func (a *API) parse(r *http.Request, body io.Reader) *Request {
	q := &Request{Method: r.Method, ids: a.ids}
	q.parsed = &protocol.Request{Request: r, Query: content.ParseQuery(r.URL.RawQuery)}
	q.parsed.Body, q.digest = content.Read(r.Header.Get("Content-Type"), protocol.Payload(r.Header, body))
	q.Call = a.protocols.Recognise(q.parsed)
	q.Parameters = slices.Concat(q.parsed.Query.Members(), q.Call.Arguments.Members())
	return q
}

// isSubOperation reports whether the request is one of the many operations that share an endpoint.
func (q *Request) isSubOperation() bool { return q.Call.Envelope && q.Call.Operation != "" }

// classify sets the request's Operation, Key and Fingerprint.
func (a *API) classify(q *Request, access protocol.Access) {
	var key key
	if access == protocol.Write {
		key = a.findKey(q)
	}
	q.Key = journal.Clip(key.value())
	q.Fingerprint = fingerprint(q, key)
	q.Operation = a.operationOf(q, access, shortCopy(key.name))
	if q.declared != nil && q.Operation.Writes() && !q.Operation.TakesKey() {
		a.noteUndeclaredKey(q)
	}
}
