package infer

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
)

// A Place is where a request may carry its key.
type Place struct{ In, Name string }

// What a [Place] can be in.
const (
	InHeader = "header"
	InQuery  = "query"
	InBody   = "body"
	InPath   = "path"
)

// LastSegment is the name of a key at path:last, which is the only place in a path.
const LastSegment = "path:last"

var lastSegment = Place{In: InPath, Name: LastSegment}

// ParsePlace reads what [Place.String] writes.
func ParsePlace(text string) (Place, error) {
	if strings.TrimSpace(text) == LastSegment {
		return lastSegment, nil
	}
	in, name, _ := strings.Cut(text, ":")
	name = strings.TrimSpace(name)
	if !slices.Contains([]string{InHeader, InQuery, InBody}, in) || name == "" {
		return Place{}, fmt.Errorf("%.100q must be header:NAME, query:NAME, body:NAME or path:last, "+
			"such as header:X-Request-Key", text)
	}
	return Place{in, name}, nil
}

func (p Place) String() string {
	if p == lastSegment {
		return LastSegment
	}
	return p.In + ":" + p.Name
}

// find returns no key if the request has nothing there.
func (p Place) find(q *Request) key {
	var found *content.Node
	switch p.In {
	case InHeader:
		found = headerValue(q.parsed.Header, http.CanonicalHeaderKey(p.Name))
	case InQuery:
		found = q.parsed.Query.Child(p.Name)
	case InBody:
		found = q.parsed.Body.At(p.Name)
	case InPath:
		found = &content.Node{Name: LastSegment, Value: keyInPath(q.parsed.Request)}
	}
	return keyOf(found)
}

func headerValue(header http.Header, name string) *content.Node {
	return &content.Node{Name: name, Value: strings.Join(header[name], ", ")}
}

// keyInPath returns the last segment of a PUT, or of a POST if it looks like an id. In POST /login it is no key.
func keyInPath(r *http.Request) string {
	segments := segmentsOf(r.URL)
	last := segments[len(segments)-1]
	if r.Method == http.MethodPut || r.Method == http.MethodPost && naming.LooksLikeID(last) {
		return strings.Clone(last)
	}
	return ""
}
