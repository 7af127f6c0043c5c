package infer

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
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
	all := slices.Concat(headers.children, q.query.children, q.body.children)
	for _, name := range keyNames {
		if i := slices.IndexFunc(all, func(n *node) bool { return n.text() != "" && plain(n.name) == name }); i >= 0 {
			return all[i]
		}
	}
	return nil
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
	signs = remember(regexp.MustCompile(`^(\w*signature|\w*nonce|sig|sign|hmac|apisig|accesstoken|\w*securitytoken|x\w+credential)$`).MatchString)
	dates = remember(regexp.MustCompile(`^(\w*timestamp|ts|expires|x(amz|goog|ms)(date|expires))$`).MatchString)
)

// fingerprint leaves out the key, and what signs or dates an attempt. A digest stands in for a body that was not parsed whole.
func fingerprint(r *http.Request, q *Request, key *node, digest []byte) string {
	content := fmt.Appendf(make([]byte, 0, 512), "%q %q %q %x", r.Method, strings.TrimSuffix(r.URL.Path, "/"), r.Header.Get("X-Amz-Target"), digest)
	content = q.query.ofEveryAttempt().appendTo(content, key)
	if digest == nil {
		content = q.body.ofEveryAttempt().appendTo(content, key)
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// ofEveryAttempt returns the document without the members that belong to one attempt. In JSON or XML a time is
// content, unless there is a signature beside it.
func (n *node) ofEveryAttempt() *node {
	kept := *n
	kept.children = slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return signs(plain(c.name)) || c.name == "id" && n.isRPC() })
	for i, c := range kept.children {
		if n.kind == array && c.isRPC() { // a batch
			kept.children[i] = c.ofEveryAttempt()
		}
	}
	if n.kind == form || len(kept.children) < len(n.children) && !n.isRPC() {
		kept.children = slices.DeleteFunc(kept.children, func(c *node) bool { return dates(plain(c.name)) })
	}
	return &kept
}

// appendTo gives the same bytes for the same content, in whatever order its members came. The mock stores their hash.
func (n *node) appendTo(b []byte, without *node) []byte {
	if n == without {
		return b
	}
	b = strconv.AppendQuote(append(b, '('), n.name)
	b = strconv.AppendQuote(append(b, ' '), n.value)
	b = strconv.AppendBool(append(b, ' '), n.kind == literal)
	for _, c := range slices.SortedStableFunc(slices.Values(n.children), func(a, b *node) int { return strings.Compare(a.name, b.name) }) {
		b = c.appendTo(b, without)
	}
	return append(b, ')')
}
