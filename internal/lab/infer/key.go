package infer

import (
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

// A place is where a request may carry its key.
type place struct{ in, name string }

const (
	inHeader = "header"
	inQuery  = "query"
	inBody   = "body"
)

// keyNames are the well-known ones, as [plain] writes them.
var keyNames = []string{
	"idempotencykey", "xidempotencykey", "paypalrequestid", "repeatabilityrequestid",
	"clienttoken", "xamznclienttoken", "clientrequesttoken", "idempotencytoken",
}

// findKey returns nil if the request has none.
func (a *API) findKey(header http.Header, q *Request) *node {
	headers := &node{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers.children = append(headers.children, &node{name: name, value: strings.Join(header[name], ", ")})
	}
	for _, p := range a.keys {
		found := map[string]*node{
			inHeader: headers.child(http.CanonicalHeaderKey(p.name)), inQuery: q.query.child(p.name), inBody: q.body.at(p.name),
		}[p.in]
		if found.text() != "" {
			return found
		}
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
