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
	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/protocol"
)

// This file finds the id of what a response says was made. A wrong id could accuse a correct client, so in doubt
// it finds none.

const longestID = 256

// returnedIDAt returns what a response has at the first place of --id where it has anything. The ids of a batch are joined.
func (q *Request) returnedIDAt(header http.Header, body []byte) (id string, at Place) {
	for _, place := range q.ids {
		ids := header.Values(place.Name)
		if place.In == InBody {
			document, _ := content.Parse(header.Get("Content-Type"), body) // the start of a document is enough
			ids = append(valuesAt(document, place.Name), valuesAt(protocol.Result(q.Call.Name, document), place.Name)...)
		}
		id = strings.Join(slices.Compact(ids), ",")
		switch {
		case id == "":
		case len(id) > longestID || secret.HasForm(id) || secret.IsName(place.Name):
			return secret.StandIn(id), place
		default:
			return strings.Clone(id), place
		}
	}
	return "", Place{}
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

// returnedID returns the id in the response's body or else in its Location, or "" if it names nothing new.
func (q *Request) returnedID(status int, header http.Header, body []byte) string {
	document, _ := content.Parse(header.Get("Content-Type"), body) // the start of a document is enough
	document = protocol.Result(q.Call.Name, document)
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
	if status == http.StatusCreated { // then Location is the new thing itself
		candidates = []string{sure, located, likely}
	}
	i := slices.IndexFunc(candidates, func(id string) bool { return id != "" && !q.addresses(id) })
	if i < 0 || len(candidates[i]) > longestID || isRequestID(header, candidates[i]) {
		return ""
	}
	id := candidates[i]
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
	return id != "" && slices.ContainsFunc(envelopes(document), func(o *content.Node) bool {
		return slices.ContainsFunc(o.Children, func(member *content.Node) bool { return member.Value == id && secret.IsName(member.Name) })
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
	if last := segments[len(segments)-1]; status == http.StatusCreated && !slices.Contains(q.Segments, last) {
		return last
	}
	return ""
}

// idIn returns the id by a sure sign, or else one that may also be of something that the new thing refers to.
func (q *Request) idIn(document *content.Node, creates bool) (sure, likely string) {
	objects := envelopes(document)
	own := func(o, member *content.Node) bool {
		owner, isID := idOwner(member.Name)
		return isID && (owner == "" || owner == naming.Noun(naming.Words(o.Name)))
	}
	const sureSigns = 2
	for sign, holds := range []func(o, member *content.Node) bool{
		func(o, member *content.Node) bool { return o == document && own(o, member) },
		func(o, member *content.Node) bool {
			return q.Identifies(member.Name) || q.Identifies(o.Name+"_id") && own(o, member)
		},
		func(o, member *content.Node) bool { return own(o, member) && isEnvelope(o, document, creates) },
		func(_, member *content.Node) bool {
			owner, isID := idOwner(member.Name)
			return creates && isID && owner != "" && !isAboutTheCall(owner) && !q.mentions(member.Value)
		},
	} {
		for _, o := range objects {
			var found []*content.Node
			for _, member := range o.Children {
				if member.Text() != "" && holds(o, member) {
					found = append(found, member)
				}
			}
			if len(found) == 0 {
				continue
			}
			id := slices.MinFunc(found, func(a, b *content.Node) int { return len(a.Name) - len(b.Name) }).Value // "id" before all
			if sign < sureSigns {
				return id, ""
			}
			return "", id
		}
	}
	return "", ""
}

// envelopes returns the document and the objects near its top, the shallowest first. A list's first item takes the list's name.
func envelopes(document *content.Node) []*content.Node {
	const deepest = 3
	all := []*content.Node{document}
	for depth, from := 0, 0; depth < deepest; depth++ {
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
	holders := 0
	for _, c := range document.Children {
		if mayHoldID(c) {
			holders++
		}
	}
	return creates || holders == 1 || document.Kind == content.Array || slices.Contains(envelopeNames, naming.Plain(o.Name))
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
		"request", "req", "response metadata", "meta", "trace", "tracing", "span", "correlation", "debug", "log", "audit", "context",
		"error", "errors", "warnings", "links", "headers", "host", "session", "tracking", "invocation", "x request", "client request",
	}, name)
}

// mentions reports whether the request has the value at the top of its query or body.
func (q *Request) mentions(value string) bool {
	return slices.ContainsFunc(q.Parameters, func(n *content.Node) bool { return n.Value == value })
}
