package protocol

import (
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/content"
)

// jsonRPC includes the Model Context Protocol (MCP).
var jsonRPC = Protocol{
	Name:      "JSON-RPC",
	Envelope:  true,
	recognise: recogniseRPC,
	failed: func(_ *Call, body *content.Node) bool {
		return allOf(answersIn(body), func(m *content.Node) bool {
			return present(m.Child("error")) || m.Child("result").Child("isError").Text() == "true"
		})
	},
	result: func(body *content.Node) *content.Node {
		var results []*content.Node
		for _, answer := range answersIn(body) {
			if present(answer.Child("result")) {
				results = append(results, toolResult(answer.Child("result")))
			}
		}
		return oneOrList(results)
	},
	inject: func(r *Request, f Failure) *Response {
		return answerEach(r, func(message *content.Node) rpcAnswer { return rpcFailure(message, f) })
	},
}

func recogniseRPC(_ *Reader, r *Request) *Call {
	if r.Method != http.MethodPost {
		return sessionCall(r)
	}
	call := recogniseEach(r.Body, rpcCall)
	if call == nil {
		return nil
	}
	for _, parameter := range r.Query.Children {
		if naming.Fold(parameter.Name) == "sessionid" { // MCP's older transport has it there
			call.OfAttempt = append(call.OfAttempt, parameter)
		}
	}
	return call
}

// sessionCall recognises the GET that listens to a session of MCP, and the DELETE that ends it.
func sessionCall(r *Request) *Call {
	isMCP := r.Header.Get("Mcp-Session-Id") != "" || r.Header.Get("Mcp-Protocol-Version") != ""
	if isMCP && (r.Method == http.MethodGet || r.Method == http.MethodDelete) {
		return &Call{Access: Read}
	}
	return nil
}

// mcpRead matches MCP's handshake, its notifications, its lists and its reads.
var mcpRead = regexp.MustCompile(`^(initialize|ping|server/discover|logging/setLevel|completion/complete|notifications/.+|` +
	`(tools|prompts|resources|resources/templates|tasks)/list|resources/(read|subscribe|unsubscribe)|` +
	`prompts/get|tasks/(get|result))$`)

func rpcCall(message *content.Node) *Call {
	isVersion1 := len(message.Members()) == 3 && hasOnly(message, "method", "params", "id")
	if message.Child("jsonrpc") == nil && !isVersion1 {
		return nil
	}
	method := message.Child("method").Text()
	params := message.Child("params")
	tool := params.Child("name").Text()
	call := &Call{
		Operation: method,
		Arguments: unwrapped(params),
		OfAttempt: []*content.Node{message.Child("id"), params.Child("_meta")},
	}
	switch {
	case isAnswer(message): // to a request of the server's
		call.Operation = "response"
		call.Access = Read
	case !fitsInName(method):
		call.Operation = ""
		call.Access = Write
	case mcpRead.MatchString(method):
		call.Access = Read
	case method == "tools/call" && fitsInName(tool):
		call.Operation += " " + tool
		call.Subject = subjectOf(tool)
		call.Access = accessByName(call.Subject)
		call.Arguments = unwrapped(params.Child("arguments"))
		call.Arguments.Children = append(call.Arguments.Children, params.Child("_meta").Members()...)
	default:
		call.Subject = subjectOf(method)
		call.Access = accessByName(call.Subject)
	}
	return call
}

// namespaced matches such as tickets.create, tickets/create and eth_getBalance.
var namespaced = regexp.MustCompile(`^(.+)[./:]([^./:]+)$|^([a-z]+)_([a-z]+[A-Z]\w*)$`)

// subjectOf puts a method's verb first. Where the verb has no noun, the namespace is one.
func subjectOf(method string) string {
	parts := namespaced.FindStringSubmatch(method)
	if parts == nil {
		return method
	}
	name := parts[2] + parts[4]
	if len(naming.Words(name)) == 1 {
		return name + " " + parts[1]
	}
	return name
}

func isAnswer(message *content.Node) bool {
	return message.Child("method") == nil && (message.Child("result") != nil || message.Child("error") != nil)
}

// answersIn leaves out the notifications and requests that a server sends in the same stream.
func answersIn(body *content.Node) []*content.Node {
	return xslices.Where(messagesOf(body), isAnswer)
}

// toolResult returns what a tool of MCP gave. Any other result is returned as it is.
func toolResult(result *content.Node) *content.Node {
	if present(result.Child("structuredContent")) {
		return result.Child("structuredContent")
	}
	items := result.Child("content").Members()
	if !allOf(items, func(item *content.Node) bool { return item.Child("type") != nil }) {
		return result
	}
	var documents []*content.Node
	for _, item := range items {
		document, err := content.Parse("", []byte(item.Child("text").Text()))
		if err != nil || len(document.Children) == 0 {
			document = item
		}
		documents = append(documents, document)
	}
	return oneOrList(documents)
}

// A Progress is how far an event stream has come with the answer to a call.
type Progress int

// The stages of an answer.
const (
	Silent   Progress = iota // the server has sent no message
	Working                  // it has sent only notifications
	Answered                 // or it has asked the client something, and waits
)

// ProgressOf reads the start of an event stream. For a protocol that does not answer so, any start is the answer.
func (c *Call) ProgressOf(start []byte) Progress {
	if c.Name != jsonRPC.Name {
		return Answered
	}
	stream, err := content.Parse("text/event-stream", start)
	if err != nil && len(stream.Children) > 0 {
		stream.Children = stream.Children[:len(stream.Children)-1] // it is not whole yet
	}
	progress := Silent
	for _, message := range messagesOf(stream) {
		if message.Child("id") != nil {
			return Answered
		}
		progress = Working
	}
	return progress
}

type rpcAnswer struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   rpcError        `json:"error"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func rpcFailure(message *content.Node, f Failure) rpcAnswer {
	const internalError = -32603
	answer := rpcAnswer{Version: "2.0", Error: rpcError{internalError, f.Message}}
	id := message.Child("id")
	switch {
	case id.Text() == "":
	case id.Kind == content.Number:
		answer.ID = json.RawMessage(id.Value)
	default:
		answer.ID, _ = json.Marshal(id.Value) // any string can be
	}
	return answer
}
