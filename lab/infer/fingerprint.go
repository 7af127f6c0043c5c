package infer

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
)

// fingerprint is equal for two requests that ask for the same work. It leaves out the key, and what the protocol
// says belongs to one attempt. The mock stores it with each key, so the bytes that are hashed are a stored format.
func fingerprint(q *Request, k key) string {
	leftOut := map[*content.Node]bool{}
	for _, n := range q.Call.OfAttempt {
		leftOut[n] = true
	}
	for _, part := range k.parts {
		leftOut[part] = true
		for _, original := range part.Children {
			leftOut[original] = true
		}
	}
	r := q.parsed
	address := strings.TrimSuffix(r.URL.Path, "/")
	if k.name == LastSegment {
		address = path.Dir(address)
	}

	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %x", r.Method, address, r.Header.Get("X-Amz-Target"), q.digest)
	source := r.Header["X-Amz-Copy-Source"]
	if q.Call.Stored != nil || source != nil {
		fmt.Fprintf(hash, " %v %q", q.Call.Stored, source)
	}
	writeCanonical(hash, r.Query, leftOut)
	if q.digest == nil {
		writeCanonical(hash, r.Body, leftOut)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// writeCanonical gives the same bytes for the same content, in whatever order its members came.
func writeCanonical(w io.Writer, n *content.Node, leftOut map[*content.Node]bool) {
	if leftOut[n] {
		return
	}
	isLiteral := n.Kind == content.Number || n.Kind == content.Bool || n.Kind == content.Null
	fmt.Fprintf(w, "(%q %q %t", n.Name, n.Compared(), isLiteral)
	byName := func(a, b *content.Node) int { return strings.Compare(a.Name, b.Name) }
	for _, child := range slices.SortedStableFunc(slices.Values(n.Children), byName) {
		writeCanonical(w, child, leftOut)
	}
	fmt.Fprint(w, ")")
}
