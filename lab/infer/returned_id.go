package infer

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/secret"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/protocol"
)

// This file finds the id of what a response says was made. A wrong id could accuse a correct client, so in doubt
// it finds none.

const longestID = 256

// returnedID returns "" if the response names nothing new. At is the place of --id that has the id, if one has.
func (q *Request) returnedID(status int, header http.Header, body []byte) (id, at string) {
	document, _ := content.Parse(header.Get("Content-Type"), body) // the start of a document is enough
	for _, place := range q.ids {
		id = q.idAt(place, header, document)
		if id != "" {
			return id, place.String()
		}
	}
	return q.guessID(status, header, protocol.Result(q.Call.Name, document)), ""
}

// idAt joins the ids of a batch.
func (q *Request) idAt(place Place, header http.Header, document *content.Node) string {
	ids := header.Values(place.Name)
	if place.In == InBody {
		result := protocol.Result(q.Call.Name, document)
		ids = append(valuesAt(document, place.Name), valuesAt(result, place.Name)...)
	}
	id := strings.Join(slices.Compact(ids), ",")
	if id != "" && (len(id) > longestID || secret.HasForm(id) || secret.IsName(place.Name)) {
		return secret.StandIn(id)
	}
	return strings.Clone(id)
}

// valuesAt takes a dotted path, with or without the numbers of list items.
func valuesAt(document *content.Node, dotted string) []string {
	var values []string
	for path, leaf := range document.Leaves() {
		if leaf.Text() != "" && (path == dotted || content.WithoutIndexes(path) == dotted) {
			values = append(values, leaf.Text())
		}
	}
	return values
}

// guessID returns the id in the response's result or else in its Location, or "".
func (q *Request) guessID(status int, header http.Header, document *content.Node) string {
	if document.Kind == content.Stream && len(document.Children) > 0 {
		document = document.Children[0]
	}
	if strings.EqualFold(document.Name, "html") {
		document = &content.Node{}
	}
	rootVerb, _ := naming.SplitVerb(document.Name) // as in <InitiateUploadResult>
	creates := status == http.StatusCreated || naming.SoundsLikeCreate(q.Verb) || naming.SoundsLikeCreate(rootVerb)
	sure, likely := q.idIn(document, creates)
	located := q.idInLocation(status, header)
	candidates := []string{cmp.Or(sure, likely), located}
	if status == http.StatusCreated { // then Location is the new resource itself
		candidates = []string{sure, located, likely}
	}
	id := xslices.First(candidates, func(id string) bool { return id != "" && !q.addresses(id) })
	if id == "" || len(id) > longestID || isRequestID(header, id) {
		return ""
	}
	if secret.HasForm(id) || isCredentialIn(document, id) {
		return secret.StandIn(id)
	}
	return strings.Clone(id) // it may be a part of Location
}

// addresses reports whether the id is that of something in the request's path. Under /users/4/orders a short id is
// an order's, even if it is 4.
func (q *Request) addresses(id string) bool {
	if q.AddsToCollection && q.Method == http.MethodPost && len(id) < unique {
		return false
	}
	return slices.Contains(q.Segments, id) || slices.Contains(q.Segments, path.Base(id))
}

// isCredentialIn goes by this response alone, so that an id never changes in the course of a run.
func isCredentialIn(document *content.Node, id string) bool {
	isCredential := func(member *content.Node) bool { return member.Value == id && secret.IsName(member.Name) }
	return slices.ContainsFunc(envelopes(document), func(o *content.Node) bool {
		return slices.ContainsFunc(o.Children, isCredential)
	})
}

// idInLocation returns the link's last segment that looks like an id, as in /jobs/17/status.
func (q *Request) idInLocation(status int, header http.Header) string {
	link, err := url.Parse(header.Get("Location"))
	if err != nil || strings.Trim(link.Path, "/") == "" {
		return ""
	}
	segments := strings.Split(strings.Trim(link.Path, "/"), "/")
	for i, segment := range slices.Backward(segments) {
		if i < len(q.Segments) && segment == q.Segments[i] {
			break // the rest is the request's own path
		}
		if looksLikeID(segment, false) {
			return segment
		}
	}
	last := xslices.Last(segments)
	if status == http.StatusCreated && !slices.Contains(q.Segments, last) {
		return last
	}
	return ""
}

// idIn returns the id by a sure sign, or else one that may also be of something that the new resource refers to.
func (q *Request) idIn(document *content.Node, creates bool) (sure, likely string) {
	objects := envelopes(document)
	isAtTop := func(o, member *content.Node) bool { return o == document && isOwnID(o, member) }
	isOfRoute := func(o, member *content.Node) bool {
		return q.identifies(member.Name) || q.identifies(o.Name+"_id") && isOwnID(o, member)
	}
	sure = cmp.Or(idWhere(objects, isAtTop), idWhere(objects, isOfRoute))
	if sure != "" {
		return sure, ""
	}
	isInEnvelope := func(o, member *content.Node) bool { return isOwnID(o, member) && isEnvelope(o, document, creates) }
	isAnyNewID := func(_, member *content.Node) bool {
		owner, isID := idOwner(member.Name)
		return creates && isID && owner != "" && !isAboutTheCall(owner) && !q.mentions(member.Value)
	}
	return "", cmp.Or(idWhere(objects, isInEnvelope), idWhere(objects, isAnyNewID))
}

// idWhere returns the value of a member that has the sign, from the first object that has any. The shortest name wins, so
// that id comes before all.
func idWhere(objects []*content.Node, hasSign func(o, member *content.Node) bool) string {
	for _, o := range objects {
		found := xslices.Where(o.Children, func(member *content.Node) bool {
			return member.Text() != "" && hasSign(o, member)
		})
		if found != nil {
			return slices.MinFunc(found, func(a, b *content.Node) int { return len(a.Name) - len(b.Name) }).Value
		}
	}
	return ""
}

// isOwnID reports whether a member is named as its object's id, as id and order_id are in an order.
func isOwnID(o, member *content.Node) bool {
	owner, isID := idOwner(member.Name)
	return isID && (owner == "" || owner == naming.Noun(naming.Words(o.Name)))
}

// envelopes returns the document and the objects near its top, the shallowest first. A list's first item takes the list's name.
func envelopes(document *content.Node) []*content.Node {
	const deepest = 3
	all := []*content.Node{document}
	from := 0
	for range deepest {
		level := all[from:]
		from = len(all)
		for _, o := range level {
			for _, c := range o.Children {
				if o.Kind == content.Array {
					all = append(all, &content.Node{Name: o.Name, Kind: c.Kind, Children: c.Children})
					break
				}
				if mayHoldID(c) {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// mayHoldID is true of an object or a list, unless that is about the call itself.
func mayHoldID(member *content.Node) bool {
	return len(member.Children) > 0 && !isAboutTheCall(strings.Join(naming.Words(member.Name), " "))
}

// isEnvelope reports whether an object is what the response is about, and not something that it refers to.
func isEnvelope(o, document *content.Node, creates bool) bool {
	isOnlyHolder := len(xslices.Where(document.Children, mayHoldID)) == 1
	return creates || isOnlyHolder || document.Kind == content.Array || slices.Contains(envelopeNames, naming.Fold(o.Name))
}

var envelopeNames = []string{"data", "result", "item", "resource", "response", "payload", "value"}

// idOwner reads a member's name: "order" for order_id, and "" for id itself.
func idOwner(member string) (owner string, isID bool) {
	owner, isID = naming.IDOwner(member)
	return owner, isID && owner != "request"
}

// isAboutTheCall is true of the words for what is new in every response, whether or not anything was made.
func isAboutTheCall(name string) bool {
	return slices.Contains([]string{
		"request", "req", "response metadata", "meta", "trace", "tracing", "span", "correlation", "debug", "log",
		"audit", "context", "error", "errors", "warnings", "links", "headers", "host", "session", "tracking",
		"invocation", "x request", "client request",
	}, name)
}

// mentions reports whether the request has the value at the top of its query or body.
func (q *Request) mentions(value string) bool {
	return slices.ContainsFunc(q.Parameters, func(n *content.Node) bool { return n.Value == value })
}
