package evidence

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/evidence/field"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/lab/protocol"
)

// An exchange is a journal entry, with the values of its request and its response. They are read when first wanted.
type exchange struct {
	*journal.Entry
	sent, got []value
}

// A value is one value of a request or a response.
type value struct {
	in   string // one of those below
	path string // dotted
	text string
	kind content.Kind
}

const (
	inPath   = "path"
	inQuery  = "query"
	inHeader = "header"
	inBody   = "body"
)

// place is the same for each item of a list. It is in the form that --id takes.
func (v value) place() string { return v.in + ":" + content.WithoutIndexes(v.path) }

func (v value) role() field.Role { return field.RoleOf(v.path, v.text) }

func (x *exchange) request() []value {
	if x.sent != nil {
		return x.sent
	}
	for i, segment := range strings.Split(x.Path, "/") {
		x.sent = append(x.sent, value{in: inPath, path: "segment" + strconv.Itoa(i), text: segment})
	}
	body, _ := content.Parse(x.Request.Get("Content-Type"), x.Request.Body) // the start of a long one is enough
	x.sent = append(x.sent, valuesOf(inQuery, content.ParseQuery(x.Query))...)
	x.sent = append(x.sent, bodyValues(body, x.Request.Body)...)
	if body.Child("jsonrpc") != nil { // its id belongs to the attempt
		x.sent = slices.DeleteFunc(x.sent, func(v value) bool { return v.path == "jsonrpc" || v.path == "id" })
	}
	return x.sent
}

// response is the upstream's own, whatever the client got.
func (x *exchange) response() []value {
	if x.got != nil {
		return x.got
	}
	body, _ := content.Parse(x.Response.Get("Content-Type"), x.Response.Body)
	x.got = append([]value{}, bodyValues(protocol.Result(x.Operation.Protocol, body), x.Response.Body)...)
	for _, header := range x.Response.Headers {
		x.got = append(x.got, value{in: inHeader, path: header.Name, text: header.Value})
	}
	return x.got
}

// bodyValues takes a body of no known format for one value.
func bodyValues(body *content.Node, raw []byte) []value {
	values := valuesOf(inBody, body)
	text := string(bytes.Trim(raw, "\" \t\r\n"))
	if body.Kind == content.Text && len(values) == 0 && text != "" && !strings.ContainsAny(text[:1], "{[<") {
		return []value{{in: inBody, text: text}}
	}
	return values
}

func valuesOf(in string, document *content.Node) []value {
	var values []value
	for path, leaf := range document.Leaves() {
		values = append(values, value{in: in, path: path, text: leaf.Text(), kind: leaf.Kind})
	}
	return values
}

// succeeded reports whether the upstream said that it had done a write.
func (x *exchange) succeeded() bool { return x.Committed || x.Outcome == journal.Replayed }

// inDoubt reports whether the client was left without the news of a success.
func (x *exchange) inDoubt() bool { return !x.Succeeded() }

// An origin is where a value was first seen.
type origin struct {
	seq        int64
	inResponse bool
}

// An apiValue is a value as one API has it. Two APIs may each count their ids from 1.
type apiValue struct{ namespace, text string }

func (x *exchange) inAPI(text string) apiValue { return apiValue{x.Operation.Namespace(), text} }

func (r *Run) findOrigins() map[apiValue]origin {
	origins := map[apiValue]origin{}
	for _, x := range r.exchanges {
		note := func(text string, inResponse bool) {
			_, seen := origins[x.inAPI(text)]
			if !seen && text != "" {
				origins[x.inAPI(text)] = origin{seq: x.Seq, inResponse: inResponse}
			}
		}
		for _, v := range x.request() {
			if v.in == inPath || couldBeID(v) {
				note(v.text, false)
			}
		}
		for _, v := range x.response() {
			if couldBeID(v) {
				note(v.text, true)
			}
		}
		note(x.ReturnedID, true)
	}
	return origins
}

// couldBeID keeps a small number, such as a quantity, from being taken for an id of the same digits.
func couldBeID(v value) bool {
	const shortestAlone = 5
	return len(v.text) >= shortestAlone || v.role() == field.ID
}

// giverOf returns the earlier exchange from whose response the client has a value of its request, or nil. That may be
// another API's, as when a mail names a charge.
func (r *Run) giverOf(x *exchange, v value) *exchange {
	var first *origin
	for _, namespace := range r.namespaces {
		at, seen := r.origins()[apiValue{namespace, v.text}]
		if seen && (first == nil || at.seq < first.seq) {
			first = &at
		}
	}
	if first == nil || !first.inResponse || first.seq >= x.Seq {
		return nil
	}
	return r.bySeq[first.seq]
}
