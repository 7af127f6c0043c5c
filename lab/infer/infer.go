// Package infer reads the requests and responses of an API that has no spec. It names a request's operation, tells
// a read from a write, finds the idempotency key, recognises a retry, sees what a response says was made, and hides
// credentials. It sends nothing. Of this module it imports only journal.
package infer

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/internal/memo"
	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
)

// UpstreamAPI is an upstream's name in the journal.
const UpstreamAPI = "upstream"

// Hints are the user's corrections to what would be inferred.
// The tags make each field a flag: see package userapi.
type Hints struct {
	// Reads and Writes are names of operations, with * as a wildcard. A name that matches both is a write.
	Reads  []string `name:"read" env:"-" placeholder:"NAME" help:"Treat these operations as reads. * is a wildcard."`
	Writes []string `name:"write" env:"-" placeholder:"NAME" help:"Treat these operations as writes. * is a wildcard."`
	// Keys are places of an idempotency key: header:NAME, query:NAME or body:NAME.
	Keys []string `name:"key" env:"-" placeholder:"PLACE:NAME" help:"Where the API takes its idempotency key: header:NAME, query:NAME or body:NAME."`
}

// An API describes the requests to one server. It is safe for concurrent use.
type API struct {
	reads, writes *regexp.Regexp
	keys          []Place
	operations    *lru.Cache[variant, *journal.Operation]
}

// A variant is an operation as one request uses it. With no spec, only the request shows whether there is a key.
type variant struct {
	name, keyName string
	class         journal.Class
}

// New checks the hints.
func New(hints Hints) (*API, error) {
	a := &API{reads: Wildcards(hints.Reads), writes: Wildcards(hints.Writes), operations: newCache[variant, *journal.Operation](remembered)}
	for _, text := range hints.Keys {
		place, err := ParsePlace(text)
		if err != nil {
			return nil, fmt.Errorf("--key %w", err)
		}
		a.keys = append(a.keys, place)
	}
	return a, nil
}

// Keys are the places that the hints name.
func (a *API) Keys() []Place { return a.keys }

// Corrected reports whether the hints say what the operation is, and if so whether it is a read.
func (a *API) Corrected(name string) (reads, corrected bool) {
	if a.writes.MatchString(name) {
		return false, true
	}
	reads = a.reads.MatchString(name)
	return reads, reads
}

// remembered bounds each table that grows with the traffic. A journal overflows long before.
const remembered = 20_000

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only for a size under 1
	return cache
}

// Wildcards matches a whole name by any of the patterns, in which * stands for any text.
func Wildcards(patterns []string) *regexp.Regexp {
	var all []string
	for _, pattern := range patterns {
		all = append(all, strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), "")), `\*`, ".*"))
	}
	return regexp.MustCompile("^(?:" + strings.Join(all, "|") + ")$")
}

// MaxParsed is how much of a body is read for its content.
const MaxParsed = content.MaxParsed

// A Request is what could be inferred of one.
type Request struct {
	Operation *journal.Operation
	// These are for the fields of the same name in a [journal.Entry].
	Key, Target, Collection, Fingerprint string

	route
	method      string
	query, body *content.Node
}

// Declared is what a spec says of a request. It replaces what would be inferred.
type Declared struct {
	Operation *journal.Operation
	// Key is the zero value if the operation takes none. A key that is sent is then none.
	Key Place
}

// Describe reads a request, whose body is given decompressed. The ledger knows which segments of a path are
// ids, or credentials. Declared is nil if no spec has the request's operation.
func (a *API) Describe(r *http.Request, body io.Reader, known *Ledger, declared *Declared) *Request {
	document, digest := content.Read(r.Header.Get("Content-Type"), body)
	q := &Request{method: r.Method, query: content.ParseQuery(r.URL.RawQuery), body: document}
	if q.route = routeOfAction(r.Header, q.query, q.body); q.name == "" {
		q.route = routeOfPath(r.Method, r.URL.EscapedPath(), known)
	}
	q.Target, q.Collection = q.target, q.collection
	if declared != nil {
		key := declared.Key.find(r.Header, q)
		q.Operation, q.Key, q.Fingerprint = declared.Operation, journal.Clip(key.Text()), fingerprint(r, q, key, digest)
		return q
	}

	v := variant{name: q.name}
	var key *content.Node
	if !a.isRead(q) {
		if key = a.findKey(r.Header, q); key != nil {
			q.Key, v.keyName = journal.Clip(key.Value), shortCopy(key.Name)
		}
		v.class = classOf(r, key != nil)
	}
	q.Fingerprint = fingerprint(r, q, key, digest)
	q.Operation = &journal.Operation{
		API: UpstreamAPI, ID: v.name, Class: v.class, KeyName: v.keyName, Foreign: true, Inferred: true,
		Deletes: v.class != journal.ClassRead && (r.Method == http.MethodDelete || naming.SoundsLikeDelete(q.verb)),
	}
	if same, ok, _ := a.operations.PeekOrAdd(v, q.Operation); ok {
		q.Operation = same
	}
	return q
}

var isTokenRoute = memo.Of(regexp.MustCompile(`(?i)/(oauth2?|connect|openid-connect)(/[^/]+)?/(access_?)?token$`).MatchString)

// IsTokenRoute reports whether a path is one at which OAuth servers give tokens.
func IsTokenRoute(path string) bool { return isTokenRoute(path) }

func (a *API) isRead(q *Request) bool {
	if reads, corrected := a.Corrected(q.name); corrected {
		return reads
	}
	if q.method == http.MethodGet || q.method == http.MethodHead || q.method == http.MethodOptions {
		return true
	}
	asksForToken := q.body.Child("grant_type") != nil || q.query.Child("grant_type") != nil || IsTokenRoute(q.name)
	return asksForToken || naming.SoundsLikeRead(q.verb)
}

func classOf(r *http.Request, keyed bool) journal.Class {
	switch tag := r.Header.Get("If-Match"); {
	case keyed:
		return journal.ClassOptional
	case tag != "" && tag != "*":
		return journal.ClassConditional
	case journal.IdempotentMethod(r.Method):
		return journal.ClassReplace
	}
	return journal.ClassRepeats
}
