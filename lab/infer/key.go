package infer

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// This file finds a request's key, and tells whether two requests are the same but for it.

// A Place is where a request may carry its key.
type Place struct{ In, Name string }

// What a [Place] can be in.
const (
	InHeader = "header"
	InQuery  = "query"
	InBody   = "body"
)

// ParsePlace reads what [Place.String] writes.
func ParsePlace(text string) (Place, error) {
	in, name, _ := strings.Cut(text, ":")
	if !slices.Contains([]string{InHeader, InQuery, InBody}, in) || strings.TrimSpace(name) == "" {
		return Place{}, fmt.Errorf("%.100q must be header:NAME, query:NAME or body:NAME, such as header:X-Request-Key", text)
	}
	return Place{in, strings.TrimSpace(name)}, nil
}

func (p Place) String() string { return p.In + ":" + p.Name }

// find returns nil if the request has nothing there.
func (p Place) find(header http.Header, q *Request) (found *node) {
	switch name := http.CanonicalHeaderKey(p.Name); p.In {
	case InHeader:
		found = &node{name: name, value: strings.Join(header[name], ", ")}
	case InQuery:
		found = q.query.child(p.Name)
	case InBody:
		found = q.body.at(p.Name)
	}
	if found.text() == "" {
		return nil
	}
	return found
}

// Identify returns the key that a request has at the place, which may be the zero one, and its fingerprint.
func Identify(r *http.Request, body []byte, at Place) (key, digested string) {
	content, digest := parseBody(r.Header.Get("Content-Type"), bytes.NewReader(body))
	q := &Request{query: parseForm(r.URL.RawQuery), body: content}
	found := at.find(r.Header, q)
	return found.text(), fingerprint(r, q, found, digest)
}

// IsKeyName reports whether a name is a well-known one of an idempotency key.
func IsKeyName(name string) bool { return slices.Contains(keyNames, plain(name)) }

// keyNames are the well-known ones, as [plain] writes them.
var keyNames = []string{
	"idempotencykey", "xidempotencykey", "paypalrequestid", "repeatabilityrequestid",
	"clienttoken", "xamznclienttoken", "clientrequesttoken", "idempotencytoken",
}

// findKey returns nil if the request has none.
func (a *API) findKey(header http.Header, q *Request) *node {
	for _, place := range a.keys {
		if found := place.find(header, q); found != nil {
			return found
		}
	}
	headers := &node{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers.children = append(headers.children, &node{name: name, value: strings.Join(header[name], ", ")})
	}
	var found *node
	better := keyNames // the names that are preferred to that of found
	for _, n := range slices.Concat(headers.children, q.query.children, q.body.children) {
		if i := slices.Index(better, plain(n.name)); i >= 0 && n.text() != "" {
			found, better = n, better[:i]
		}
	}
	return found
}

// at follows a dotted name. A form writes the same as a.b or as a[b].
func (n *node) at(dotted string) *node {
	if c := n.child(dotted); c != nil || n == nil {
		return c
	}
	first, rest, nested := strings.Cut(dotted, ".")
	if !nested {
		return nil
	}
	if n.kind == form {
		return n.child(first + "[" + strings.ReplaceAll(rest, ".", "][") + "]")
	}
	return n.child(first).at(rest)
}

var (
	// signs matches, as [plain] writes them, the parameters that authenticate one attempt.
	signs = regexp.MustCompile(`^(\w*signature|\w*nonce|sig|sign|hmac|apisig|accesstoken|\w*securitytoken|x\w+credential)$`)
	dates = regexp.MustCompile(`^(\w*timestamp|ts|expires|x(amz|goog|ms)(date|expires))$`)
)

// fingerprint leaves out the key, and what signs or dates an attempt. A digest stands in for a body that was not parsed whole.
func fingerprint(r *http.Request, q *Request, key *node, digest []byte) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %x", r.Method, strings.TrimSuffix(r.URL.Path, "/"), r.Header.Get("X-Amz-Target"), digest)
	q.query.ofEveryAttempt().write(hash, key)
	if digest == nil {
		q.body.ofEveryAttempt().write(hash, key)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// ofEveryAttempt returns the document without the members that belong to one attempt. In JSON or XML a time is
// content, unless there is a signature beside it.
func (n *node) ofEveryAttempt() *node {
	kept := *n
	kept.children = slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return signs.MatchString(plain(c.name)) || c.name == "id" && n.isRPC() })
	for i, c := range kept.children {
		if n.kind == array && c.isRPC() { // a batch
			kept.children[i] = c.ofEveryAttempt()
		}
	}
	if n.kind == form || len(kept.children) < len(n.children) && !n.isRPC() {
		kept.children = slices.DeleteFunc(kept.children, func(c *node) bool { return dates.MatchString(plain(c.name)) })
	}
	return &kept
}

// write gives the same bytes for the same content, in whatever order its members came.
func (n *node) write(w io.Writer, without *node) {
	if n == without {
		return
	}
	fmt.Fprintf(w, "(%q %q %t", n.name, n.value, n.kind == literal)
	for _, c := range slices.SortedStableFunc(slices.Values(n.children), func(a, b *node) int { return strings.Compare(a.name, b.name) }) {
		c.write(w, without)
	}
	fmt.Fprint(w, ")")
}
