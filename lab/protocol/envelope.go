package protocol

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
)

// This file has what GraphQL and JSON-RPC share: a body is one message, a batch of them, or a stream of either.

func messagesOf(body *content.Node) []*content.Node {
	if !body.IsList() {
		return []*content.Node{body}
	}
	var all []*content.Node
	for _, item := range body.Children {
		all = append(all, messagesOf(item)...)
	}
	return all
}

// oneOrList returns a single node as it is, several as a list, and nil for none.
func oneOrList(nodes []*content.Node) *content.Node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	return &content.Node{Kind: content.Array, Children: nodes}
}

// allOf is false of no messages.
func allOf(messages []*content.Node, holds func(*content.Node) bool) bool {
	return len(messages) > 0 && xslices.All(messages, holds)
}

// present is false of nil and of null.
func present(n *content.Node) bool { return n != nil && n.Kind != content.Null }

func hasOnly(object *content.Node, names ...string) bool {
	return allOf(object.Members(), func(member *content.Node) bool { return slices.Contains(names, member.Name) })
}

// unwrapped adds to the arguments those that are wrapped in an object, such as input.
func unwrapped(arguments *content.Node) *content.Node {
	all := &content.Node{Kind: content.Object, Children: slices.Clone(arguments.Members())}
	for _, argument := range arguments.Members() {
		if argument.Kind == content.Object {
			all.Children = append(all.Children, argument.Children...)
		}
	}
	return all
}

// recogniseEach returns nil unless every message of the body is a call.
func recogniseEach(body *content.Node, recognise func(message *content.Node) *Call) *Call {
	calls := xslices.Map(messagesOf(body), recognise)
	if len(calls) == 0 || slices.Contains(calls, nil) {
		return nil
	}
	return batchOf(calls)
}

// batchOf names a batch after its writes, or after its reads if it has no write. So a write has the same name
// whatever reads travel with it.
func batchOf(calls []*Call) *Call {
	batch := &Call{}
	for _, call := range calls {
		batch.Access = max(batch.Access, call.Access)
		batch.OfAttempt = append(batch.OfAttempt, call.OfAttempt...)
	}
	var names []string
	var arguments []*content.Node
	for _, call := range calls {
		if batch.Access != Write || call.Access == Write {
			names = append(names, call.Operation)
			arguments = append(arguments, call.Arguments)
			batch.Subject = call.Subject
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > 1 {
		batch.Subject = ""
	}
	if names[0] != "" {
		batch.Operation = strings.Join(names, ", ")
	}
	batch.Arguments = oneOrList(arguments)
	return batch
}

// fitsInName keeps a client's arbitrary text out of the names of operations.
var fitsInName = regexp.MustCompile(`^[\w$][\w$./:-]{0,127}$`).MatchString

func accessByName(name string) Access {
	if naming.SoundsLikeRead(name) {
		return ReadByName
	}
	return Write
}

func jsonResponse(contentType string, body any) *Response {
	encoded, _ := json.Marshal(body) // it holds only what JSON can
	return &Response{Header: http.Header{"Content-Type": {contentType}}, Body: encoded}
}

// answerEach gives one answer to each message of a request.
func answerEach[T any](r *Request, answer func(message *content.Node) T) *Response {
	if !r.Body.IsList() {
		return jsonResponse("application/json", answer(r.Body))
	}
	return jsonResponse("application/json", xslices.Map(r.Body.Children, answer))
}
