package infer

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file finds the id of what a response says was made. A wrong id could accuse a correct client, so in doubt
// it finds none.

const longestID = 256

// named returns the id in the response's body or else in its Location, or "" if it names nothing new.
func (q *Request) named(status int, header http.Header, body []byte) string {
	if _, event, ok := bytes.Cut(body, []byte("data:")); ok && strings.HasPrefix(header.Get("Content-Type"), "text/event-stream") {
		body, _, _ = bytes.Cut(event, []byte("\n"))
	}
	document, _ := parseDocument(body) // the start of a document is enough
	if strings.EqualFold(document.name, "html") {
		document = &node{}
	}
	rootVerb, _ := splitVerb(document.name) // as in <InitiateUploadResult>
	creates := status == http.StatusCreated || slices.Contains(createVerbs, q.verb) || slices.Contains(createVerbs, rootVerb)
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
	if mayHaveSecretForm(id) && secretByForm.MatchString(id) || isCredentialIn(document, id) {
		return standIn(id)
	}
	return id
}

// addresses reports whether the id is that of something in the request's path. Under /users/4/orders a short id is
// an order's, even if it is 4.
func (q *Request) addresses(id string) bool {
	if q.addsToCollection && q.method == http.MethodPost && len(id) < unique {
		return false
	}
	return slices.Contains(q.segments, id) || slices.Contains(q.segments, path.Base(id))
}

// isCredentialIn goes by this response alone, so that an id never changes in the course of a run.
func isCredentialIn(document *node, id string) bool {
	return id != "" && slices.ContainsFunc(envelopes(document), func(o *node) bool {
		return slices.ContainsFunc(o.children, func(member *node) bool { return member.value == id && isSecret(member.name) })
	})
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

// idInLocation returns the link's last segment that looks like an id, as in /jobs/17/status.
func (q *Request) idInLocation(status int, header http.Header) string {
	link, err := url.Parse(header.Get("Location"))
	if err != nil || strings.Trim(link.Path, "/") == "" {
		return ""
	}
	segments := strings.Split(strings.Trim(link.Path, "/"), "/")
	for i, segment := range slices.Backward(segments) {
		if i < len(q.segments) && segment == q.segments[i] {
			break // the rest is the request's own path
		}
		if looksLikeID(segment, false) {
			return segment
		}
	}
	if last := segments[len(segments)-1]; status == http.StatusCreated && !slices.Contains(q.segments, last) {
		return last
	}
	return ""
}

// idIn returns the id by a sure sign, or else one that may also be of something that the new thing refers to.
func (q *Request) idIn(document *node, creates bool) (sure, likely string) {
	if document.kind == array && len(document.children) > 0 && document.children[0].isRPC() {
		document = document.children[0]
	}
	if document.isRPC() {
		document = cmp.Or(document.child("result"), &node{})
	}
	objects := envelopes(document)
	own := func(o, member *node) bool {
		owner, isID := idOwner(member.name)
		return isID && (owner == "" || owner == nounOf(words(o.name)))
	}
	const sureSigns = 2
	for sign, holds := range []func(o, member *node) bool{
		func(o, member *node) bool { return o == document && own(o, member) },
		func(o, member *node) bool {
			return q.identifies(member.name) || q.identifies(o.name+"_id") && own(o, member)
		},
		func(o, member *node) bool { return own(o, member) && isEnvelope(o, document, creates) },
		func(_, member *node) bool {
			owner, isID := idOwner(member.name)
			return creates && isID && owner != "" && !isAboutTheCall(owner) && !q.mentions(member.value)
		},
	} {
		for _, o := range objects {
			var found []*node
			for _, member := range o.children {
				if member.text() != "" && holds(o, member) {
					found = append(found, member)
				}
			}
			if len(found) == 0 {
				continue
			}
			id := slices.MinFunc(found, func(a, b *node) int { return len(a.name) - len(b.name) }).value // "id" before all
			if sign < sureSigns {
				return id, ""
			}
			return "", id
		}
	}
	return "", ""
}

// isRPC reports whether the object is a message of JSON-RPC, whose id is the call's own.
func (n *node) isRPC() bool { return n.child("jsonrpc") != nil }

// envelopes returns the document and the objects near its top, the shallowest first. A list's first item takes the list's name.
func envelopes(document *node) []*node {
	const deepest = 3
	all := []*node{document}
	for depth, from := 0, 0; depth < deepest; depth++ {
		level := all[from:]
		from = len(all)
		for _, o := range level {
			for _, c := range o.children {
				if o.kind == array {
					all = append(all, &node{name: o.name, kind: c.kind, children: c.children})
					break
				}
				if len(c.children) > 0 && !isAboutTheCall(strings.Join(words(c.name), " ")) {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

// isEnvelope reports whether an object is what the response is about, and not something that it refers to.
func isEnvelope(o, document *node, creates bool) bool {
	holders := 0
	for _, c := range document.children {
		if len(c.children) > 0 && !isAboutTheCall(strings.Join(words(c.name), " ")) {
			holders++
		}
	}
	return creates || holders == 1 || document.kind == array || slices.Contains([]string{"data", "result", "item", "resource", "response", "payload", "value"}, plain(o.name))
}

// idOwner reads a member's name: "order" for order_id, and "" for id itself.
func idOwner(member string) (owner string, isID bool) {
	all := words(member)
	if len(all) == 0 || !slices.Contains([]string{"id", "uuid", "guid", "uid", "sid", "arn"}, all[len(all)-1]) {
		return "", false
	}
	owner = strings.Join(all[:len(all)-1], " ")
	return owner, owner != "request"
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
	return slices.ContainsFunc(slices.Concat(q.query.children, q.body.children), func(n *node) bool { return n.value == value })
}
