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

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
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
func (p Place) find(header http.Header, q *Request) (found *content.Node) {
	switch name := http.CanonicalHeaderKey(p.Name); p.In {
	case InHeader:
		found = &content.Node{Name: name, Value: strings.Join(header[name], ", ")}
	case InQuery:
		found = q.query.Child(p.Name)
	case InBody:
		found = q.body.At(p.Name)
	}
	if found.Text() == "" {
		return nil
	}
	return found
}

// Identify returns the key that a request has at the place, which may be the zero one, and its fingerprint.
func Identify(r *http.Request, body []byte, at Place) (key, digested string) {
	document, digest := content.Read(r.Header.Get("Content-Type"), bytes.NewReader(body))
	q := &Request{query: content.ParseQuery(r.URL.RawQuery), body: document}
	found := at.find(r.Header, q)
	return found.Text(), fingerprint(r, q, found, digest)
}

// IsKeyName reports whether a name is a well-known one of an idempotency key.
func IsKeyName(name string) bool { return slices.Contains(keyNames, naming.Plain(name)) }

// keyNames are the well-known ones, as [plain] writes them.
var keyNames = []string{
	"idempotencykey", "xidempotencykey", "paypalrequestid", "repeatabilityrequestid",
	"clienttoken", "xamznclienttoken", "clientrequesttoken", "idempotencytoken",
}

// findKey returns nil if the request has none.
func (a *API) findKey(header http.Header, q *Request) *content.Node {
	for _, place := range a.keys {
		if found := place.find(header, q); found != nil {
			return found
		}
	}
	headers := &content.Node{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		headers.Children = append(headers.Children, &content.Node{Name: name, Value: strings.Join(header[name], ", ")})
	}
	var found *content.Node
	better := keyNames // the names that are preferred to that of found
	for _, n := range slices.Concat(headers.Children, q.query.Children, q.body.Children) {
		if i := slices.Index(better, naming.Plain(n.Name)); i >= 0 && n.Text() != "" {
			found, better = n, better[:i]
		}
	}
	return found
}

var (
	// signs matches, as [plain] writes them, the parameters that authenticate one attempt.
	signs = regexp.MustCompile(`^(\w*signature|\w*nonce|sig|sign|hmac|apisig|accesstoken|\w*securitytoken|x\w+credential)$`)
	dates = regexp.MustCompile(`^(\w*timestamp|ts|expires|x(amz|goog|ms)(date|expires))$`)
)

// fingerprint leaves out the key, and what signs or dates an attempt. A digest stands in for a body that was not parsed whole.
func fingerprint(r *http.Request, q *Request, key *content.Node, digest []byte) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %x", r.Method, strings.TrimSuffix(r.URL.Path, "/"), r.Header.Get("X-Amz-Target"), digest)
	write(ofEveryAttempt(q.query), hash, key)
	if digest == nil {
		write(ofEveryAttempt(q.body), hash, key)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// ofEveryAttempt returns the document without the members that belong to one attempt. In JSON or XML a time is
// content, unless there is a signature beside it.
func ofEveryAttempt(n *content.Node) *content.Node {
	kept := *n
	kept.Children = slices.DeleteFunc(slices.Clone(n.Children), func(c *content.Node) bool {
		return signs.MatchString(naming.Plain(c.Name)) || c.Name == "id" && isRPC(n)
	})
	for i, c := range kept.Children {
		if n.Kind == content.Array && isRPC(c) { // a batch
			kept.Children[i] = ofEveryAttempt(c)
		}
	}
	if n.Kind == content.Form || len(kept.Children) < len(n.Children) && !isRPC(n) {
		kept.Children = slices.DeleteFunc(kept.Children, func(c *content.Node) bool { return dates.MatchString(naming.Plain(c.Name)) })
	}
	return &kept
}

// write gives the same bytes for the same content, in whatever order its members came.
func write(n *content.Node, w io.Writer, without *content.Node) {
	if n == without {
		return
	}
	fmt.Fprintf(w, "(%q %q %t", n.Name, n.Value, n.Kind == content.Text)
	for _, c := range slices.SortedStableFunc(slices.Values(n.Children), func(a, b *content.Node) int { return strings.Compare(a.Name, b.Name) }) {
		write(c, w, without)
	}
	fmt.Fprint(w, ")")
}
