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

// fingerprint is equal for two requests that ask for the same thing. It leaves out the key, and what the protocol
// says belongs to one attempt.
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
	fmt.Fprintf(hash, "%q %q %v %q %q", r.Method, address, q.Call.Stored, r.Header["X-Amz-Target"], r.Header["X-Amz-Copy-Source"])
	writeCanonical(hash, r.Query, leftOut)
	if q.digest == nil {
		writeCanonical(hash, r.Body, leftOut)
	}
	hash.Write(q.digest)
	return hex.EncodeToString(hash.Sum(nil))
}

// writeCanonical gives the same bytes for the same content, in whatever order its members came.
func writeCanonical(w io.Writer, n *content.Node, leftOut map[*content.Node]bool) {
	if leftOut[n] {
		return
	}
	fmt.Fprintf(w, "(%q %q %d", n.Name, n.Value, n.Kind)
	byName := func(a, b *content.Node) int { return strings.Compare(a.Name, b.Name) }
	for _, child := range slices.SortedStableFunc(slices.Values(n.Children), byName) {
		writeCanonical(w, child, leftOut)
	}
	fmt.Fprint(w, ")")
}
