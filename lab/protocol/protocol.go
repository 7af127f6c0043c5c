// Package protocol knows the conventions that many APIs share, such as GraphQL, JSON-RPC and those of AWS. They put
// every operation at one URL, or report failure in a 200. Each is one row. Of the lab it imports only content.
package protocol

import (
	"crypto/sha256"
	"net/http"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/onceplane/onceplane/lab/content"
)

// A Protocol is one row. Every function but recognise may be nil.
type Protocol struct {
	Name string
	// Envelope says that a call travels in a body, so that a path, a method and a status say nothing about it.
	Envelope bool
	// KeyName is a further name of an idempotency key, in lower case with no separators.
	KeyName string
	// IDsFollowPlurals says that a path is made of pairs, such as shelves/fiction/books/dune.
	IDsFollowPlurals bool

	// recognise returns nil for a request of another protocol.
	recognise func(*Reader, *Request) *Call
	// failed reports whether the body of a success says that the call failed.
	failed func(call *Call, body *content.Node) bool
	// result returns what the call gave, out of a response's body.
	result func(body *content.Node) *content.Node
	// inject returns an error that the protocol's clients can read.
	inject func(*Request, Failure) *Response
}

// protocols are tried in order. S3 is first, since what it stores may be any document.
func protocols() []*Protocol {
	return []*Protocol{
		&s3, &awsCBOR, &awsJSON, &actionJSON, &ec2, &awsQuery, &awsREST, &jsonRPC, &graphQL, &google, &plainHTTP,
	}
}

var plainHTTP = Protocol{recognise: func(_ *Reader, r *Request) *Call { return &Call{Arguments: r.Body} }}

// A Request is one that has been parsed.
type Request struct {
	*http.Request
	Query, Body *content.Node
}

// parameter returns the value of that name in a form or the query.
func (r *Request) parameter(name string) string {
	if r.Body.Kind == content.Form && r.Body.Child(name) != nil {
		return r.Body.Child(name).Text()
	}
	return r.Query.Child(name).Text()
}

// Access is what a protocol says of a call's effect.
type Access int

// The kinds of access, from the weakest claim to the strongest.
const (
	Unstated   Access = iota // the method and the path have to tell
	Read                     // by the protocol's rules
	ReadByName               // only its name says so
	Write
)

// A Call is what a protocol makes of a request.
type Call struct {
	*Protocol
	// Operation is the name. It is empty if the method and the path are to give one.
	Operation string
	// Subject is the part of the name that has a verb and a noun, such as CreateVpc. In S3 it has only the noun.
	Subject string
	Access  Access
	// Arguments has, as its children, what the call asks for. In a batch it is a list of those of each write.
	Arguments *content.Node
	// OfAttempt are the values of the query and the body that a retry may change.
	OfAttempt []*content.Node
	// Stored says that the call addresses bytes that are the user's own. It is nil otherwise.
	Stored *Object

	request *Request
}

// An Object is one in a bucket. With no key it is the bucket.
type Object struct{ Bucket, Key string }

// A Reader recognises the requests to one server. It is safe for concurrent use.
type Reader struct {
	persisted *lru.Cache[[sha256.Size]byte, operation] // of GraphQL, by [persistedKey]
}

// NewReader returns one that has seen no request.
func NewReader() *Reader {
	const most = 10_000
	persisted, _ := lru.New[[sha256.Size]byte, operation](most) // it fails only for a size under 1
	return &Reader{persisted}
}

// Recognise never returns nil. A request of no protocol has one with no name.
func (reader *Reader) Recognise(r *Request) *Call {
	var call *Call
	for _, p := range protocols() {
		call = p.recognise(reader, r)
		if call != nil {
			call.Protocol = p
			break
		}
	}
	call.request = r
	call.OfAttempt = slices.Concat(call.OfAttempt, signatureIn(r.Query), signatureIn(r.Body))
	return call
}

// Failed reports whether a response whose status is a success says in its body that the call failed.
func (c *Call) Failed(header http.Header, body []byte) bool {
	if c.failed == nil {
		return false
	}
	root, err := content.Parse(header.Get("Content-Type"), body)
	if err != nil && root.Kind != content.Stream {
		return false // the part that is missing may have a result
	}
	return c.failed(c, root)
}

// Result returns the part of a response's body that a call gave, without what belongs to the attempt: the result of
// JSON-RPC, the JSON in the text of MCP, the data of GraphQL. That of a batch is a list. It is never nil.
// The protocol is a journal.Operation's. With none, the result is the whole body.
func Result(protocol string, body *content.Node) *content.Node {
	for _, p := range protocols() {
		if p.Name == protocol && p.result != nil {
			body = p.result(body)
		}
	}
	if body == nil {
		return &content.Node{}
	}
	return body
}

// A Failure is an error that the lab gives in a server's name.
type Failure struct {
	Status             int
	Message, RequestID string
}

// A Response is the header and the body of a [Failure].
type Response struct {
	Header http.Header
	Body   []byte
}

// Inject returns the failure in the protocol's own format, or nil if it has none.
func (c *Call) Inject(f Failure) *Response {
	if c.inject == nil {
		return nil
	}
	return c.inject(c.request, f)
}
