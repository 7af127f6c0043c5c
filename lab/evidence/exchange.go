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

// exactPlace has the numbers of list items too.
func (v value) exactPlace() string { return v.in + ":" + v.path }

// differsFrom is true of another text at the same place.
func (v value) differsFrom(other value) bool {
	return v.in == other.in && v.path == other.path && v.text != other.text
}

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
