package protocol

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"regexp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/onceplane/onceplane/lab/content"
)

var graphQL = Protocol{
	Name:      "GraphQL",
	Envelope:  true,
	recognise: recogniseGraphQL,
	failed: func(_ *Call, body *content.Node) bool {
		return allOf(messagesOf(body), func(m *content.Node) bool {
			return len(m.Child("errors").Members()) > 0 && !present(m.Child("data"))
		})
	},
	result: func(body *content.Node) *content.Node {
		var data []*content.Node
		for _, message := range messagesOf(body) {
			if present(message.Child("data")) {
				data = append(data, message.Child("data"))
			}
		}
		return oneOrList(data)
	},
	inject: func(r *Request, f Failure) *Response {
		type problem struct {
			Message string `json:"message"`
		}
		return answerEach(r, func(*content.Node) map[string][]problem {
			return map[string][]problem{"errors": {{f.Message}}}
		})
	},
}

// IsGraphQLPath reports whether a path says that GraphQL is served there.
func IsGraphQLPath(path string) bool { return graphQLPath.MatchString(path) }

var graphQLPath = regexp.MustCompile(`(?i)/(graphql|gql)(\.json|/v\d+)?/?$`)

func recogniseGraphQL(reader *Reader, r *Request) *Call {
	body := r.Body
	switch {
	case r.Method == http.MethodGet:
		body = r.Query
	case r.Method != http.MethodPost:
		return nil
	case body.Kind == content.Form && body.Child("map") != nil: // with files to upload
		body = embedded(body.Child("operations"))
	case body.Kind == content.Text && body.Value != "": // application/graphql
		query := &content.Node{Name: "query", Value: body.Value}
		body = &content.Node{Children: append([]*content.Node{query}, r.Query.Children...)}
	}
	return recogniseEach(body, func(message *content.Node) *Call { return reader.graphQLCall(r, message) })
}

// embedded parses a value that is JSON in a string, as it is in a query or a form.
func embedded(n *content.Node) *content.Node {
	if n == nil || n.Kind != content.Text {
		return n
	}
	root, _ := content.Parse("", []byte(n.Value))
	return root
}

func (reader *Reader) graphQLCall(r *Request, message *content.Node) *Call {
	query := message.Child("query")
	id := embedded(message.Child("extensions")).At("persistedQuery.sha256Hash").Text()
	if IsGraphQLPath(r.URL.Path) {
		id = cmp.Or(id, message.Child("documentId").Text(), message.Child("doc_id").Text(), message.Child("id").Text())
	} else if !hasOnly(message, "query", "operationName", "variables", "extensions") {
		return nil // it may be a request to save a query, and not to run it
	}
	chosen := message.Child("operationName").Text()
	op, isKnown := parseOperation(query.Text(), chosen)
	switch {
	case isKnown && id != "":
		reader.persist(id, chosen, op)
	case id != "":
		op = reader.persistedOperation(id, chosen, r.Method)
	case !isKnown && (query == nil || r.Method == http.MethodGet || !IsGraphQLPath(r.URL.Path)):
		return nil
	}

	call := &Call{Subject: op.field, Access: Write, Arguments: unwrapped(embedded(message.Child("variables")))}
	if op.kind == ast.Query || op.kind == ast.Subscription {
		call.Access = Read
	}
	if fitsInName(op.name) {
		call.Operation = string(op.kind) + " " + op.name
	}
	if id != "" && query != nil {
		call.OfAttempt = []*content.Node{query} // a client sends it only when the server asks
	}
	return call
}

// An operation is one of a GraphQL document. Its field is the first that it selects.
type operation struct {
	kind        ast.Operation
	name, field string
}

// maxTokens bounds the parser's depth too. A longer document counts as a write.
const maxTokens = 20_000

func parseOperation(query, chosen string) (op operation, ok bool) {
	if query == "" {
		return op, false
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, maxTokens)
	if err != nil {
		return op, false
	}
	definition := document.Operations.ForName(chosen)
	if definition == nil {
		return op, false
	}
	field := strings.Clone(firstField(document, definition.SelectionSet))
	name := strings.Clone(cmp.Or(definition.Name, field))
	return operation{kind: definition.Operation, name: name, field: field}, true
}

// firstField gives the field's own name, and not its alias.
func firstField(document *ast.QueryDocument, selections ast.SelectionSet) string {
	const deepest = 16 // fragments may refer to each other for ever
	for depth := 0; depth < deepest && len(selections) > 0; depth++ {
		switch first := selections[0].(type) {
		case *ast.Field:
			if first.Name != "__typename" || len(selections) == 1 {
				return first.Name
			}
			selections = selections[1:]
		case *ast.InlineFragment:
			selections = first.SelectionSet
		case *ast.FragmentSpread:
			fragment := document.Fragments.ForName(first.Name)
			if fragment == nil {
				return ""
			}
			selections = fragment.SelectionSet
		}
	}
	return ""
}

func persistedKey(id, chosen string) [sha256.Size]byte {
	return sha256.Sum256([]byte(id + " " + chosen))
}

// persist notes an operation that a client has sent together with its id.
func (reader *Reader) persist(id, chosen string, op operation) {
	if fitsInName(op.name) && fitsInName(op.field) {
		reader.persisted.Add(persistedKey(id, chosen), op)
	}
}

// persistedOperation gives an unknown one the kind "persisted", unless it comes by GET, by which a server runs only queries.
func (reader *Reader) persistedOperation(id, chosen, method string) operation {
	op, isKnown := reader.persisted.Get(persistedKey(id, chosen))
	if isKnown {
		return op
	}
	const shortID = 16
	op = operation{kind: "persisted", name: cmp.Or(chosen, id[:min(len(id), shortID)])}
	if method == http.MethodGet {
		op.kind = ast.Query
	}
	return op
}
