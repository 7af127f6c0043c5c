package infer

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/onceplane/onceplane/internal/memo"
	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
)

// This file tells a read from a write.

var readMethods = []string{http.MethodGet, http.MethodHead, http.MethodOptions, "QUERY", "PROPFIND", "REPORT"}

// IsReadMethod reports whether HTTP defines the method as one that changes nothing.
func IsReadMethod(method string) bool { return slices.Contains(readMethods, method) }

// IsTokenRoute reports whether a path is one at which OAuth servers give tokens.
func IsTokenRoute(path string) bool { return isTokenRoute(path) }

var isTokenRoute = memo.Of(regexp.MustCompile(`(?i)/(oauth2?|connect|openid-connect)(/[^/]+)?/(access_?)?token$`).MatchString)

// accessOf asks the user's hints, then what responses have shown, and then the request.
func (a *API) accessOf(q *Request) protocol.Access {
	for _, name := range []string{q.Name, q.endpoint} {
		reads, corrected := a.Corrected(name)
		if reads {
			return protocol.Read
		}
		if corrected {
			return protocol.Write
		}
	}
	access := q.apparentAccess()
	if access == protocol.ReadByName && a.exposed.Contains(q.Name) {
		return protocol.Write
	}
	return access
}

func (q *Request) apparentAccess() protocol.Access {
	switch {
	case q.declared != nil && !q.Call.Envelope:
		return declaredAccess(q.declared.Operation)
	case q.Call.Access != protocol.Unstated:
		return q.Call.Access
	case IsReadMethod(q.Method), q.asksForToken():
		return protocol.Read
	case q.Method == http.MethodPost && naming.SoundsLikeRead(q.action):
		return protocol.ReadByName
	}
	return protocol.Write
}

func declaredAccess(op *journal.Operation) protocol.Access {
	switch {
	case op.Writes():
		return protocol.Write
	case op.ReadByName:
		return protocol.ReadByName
	}
	return protocol.Read
}

func (q *Request) asksForToken() bool {
	isGrant := func(parameter *content.Node) bool { return parameter.Name == "grant_type" }
	return slices.ContainsFunc(q.Parameters, isGrant) || IsTokenRoute(q.Name)
}

// MayBeExposed reports whether the response could show a request that sounds like a read to be a write. It cannot
// in a protocol that names its operations, since there a name starts with a real verb.
func (q *Request) MayBeExposed() bool { return q.Operation.ReadByName && q.Call.Operation == "" }

// Reconsider turns a request that only sounds like a read into a write, if its response says that something was made.
// Later requests of that name are writes from the start. The body is decompressed.
func (a *API) Reconsider(q *Request, known *Ledger, status int, header http.Header, body []byte) {
	if !q.MayBeExposed() {
		return
	}
	made := status == http.StatusCreated || status == http.StatusAccepted
	if made || status == http.StatusOK && q.returnsNewID(known, header, body) {
		a.exposed.Add(q.Name, struct{}{})
		a.classify(q, protocol.Write)
	}
}

func (q *Request) returnsNewID(known *Ledger, header http.Header, body []byte) bool {
	document, _ := content.Parse(header.Get("Content-Type"), body) // the start of a document is enough
	id := document.Child("id").Text()
	if id == "" || isRequestID(header, id) || slices.Contains(q.Segments, id) {
		return false
	}
	if known.has(q.Noun, id) || known.has(q.Parent, id) {
		return false
	}
	for _, sent := range []*content.Node{q.parsed.Query, q.parsed.Body} {
		for _, leaf := range sent.Leaves() {
			if leaf.Value == id {
				return false
			}
		}
	}
	return true
}

// isRequestID reports whether a header such as X-Request-Id says that the id is the call's own.
func isRequestID(header http.Header, id string) bool {
	for name, values := range header {
		if slices.Contains(values, id) && callHeader.MatchString(name) {
			return true
		}
	}
	return false
}

var callHeader = regexp.MustCompile(`(?i)(request|trace|correlation)-?id$`)
