package infer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
)

const (
	signedForS3 = " | Authorization: AWS4-HMAC-SHA256 Credential=a/20260101/us-east-1/s3/aws4_request"
	fromGoogle  = " | X-Goog-Api-Client: gl-go"
)

func graphQL(query string) string { return fmt.Sprintf(`POST /api | {"query": %q}`, query) }

func rpc(method, params string) string {
	return fmt.Sprintf(`POST /rpc | {"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params)
}

func summary(q *infer.Request) string {
	switch op := q.Operation; {
	case op.Writes():
		return "write: " + op.ID
	case op.ReadByName:
		return "read by name: " + op.ID
	default:
		return "read: " + op.ID
	}
}

func TestAProtocolNamesAnOperationAndSaysWhetherItWrites(t *testing.T) {
	const two = `"query": "query A { a } mutation B { b }"`
	s := newSubject(t, infer.Hints{})
	for _, c := range [][2]string{
		{graphQL("# why\nmutation Restore($a: ID!) { restore(a: $a) }"), "write: mutation Restore"},
		{graphQL("mutation { made: createTicket { id } }"), "write: mutation createTicket"},
		{graphQL("mutation { ...F } fragment F on Mutation { __typename pay }"), "write: mutation pay"},
		{graphQL("{ ...F } fragment F on Query { ...F }"), "read: POST /api"},
		{graphQL("{ viewer { id } }"), "read: query viewer"},
		{graphQL("red shoes"), "write: POST /api"},
		{`POST /saved | {"title": "t", "query": "{ a }"}`, "write: POST /saved"},
		{`POST /graphql | {"operationName": "A", ` + two + `}`, "read: query A"},
		{`POST /graphql | {"operationName": "B", ` + two + `}`, "write: mutation B"},
		{`POST /graphql | {` + two + `}`, "write: POST /graphql"},
		{`POST /graphql | [{"query": "{ b }"}, {"query": "{ a }"}]`, "read: query a, query b"},
		{`POST /graphql | [{"query": "{ a }"}, {"query": "mutation { pay }"}]`, "write: mutation pay"},
		{"POST /graphql | mutation { pay } | Content-Type: application/graphql", "write: mutation pay"},
		{"GET /graphql?query=mutation%7Bpay%7D", "write: mutation pay"},
		{"GET /graphql?documentId=7&operationName=Feed", "read: query Feed"},
		{"GET /graphql", "read: GET /graphql"},

		{rpc("tickets.create", "{}"), "write: tickets.create"},
		{rpc("tickets.get", "{}"), "read by name: tickets.get"},
		{rpc("eth_getBalance", "[]"), "read by name: eth_getBalance"},
		{rpc("initialize", "{}"), "read: initialize"},
		{rpc("notifications/initialized", "{}"), "read: notifications/initialized"},
		{rpc("tools/list", "{}"), "read: tools/list"},
		{rpc("tools/call", `{"name": "create_ticket"}`), "write: tools/call create_ticket"},
		{rpc("tools/call", `{"name": "get_or_create_user"}`), "write: tools/call get_or_create_user"},
		{rpc("tools/call", `{"name": "list_tickets"}`), "read by name: tools/call list_tickets"},
		{`POST /mcp | {"jsonrpc": "2.0", "id": 4, "result": {}}`, "read: response"},
		{"DELETE /mcp |  | Mcp-Session-Id: s", "read: DELETE /mcp"},

		{"GET /?Action=CreateVpc", "write: CreateVpc"},
		{"GET /?Action=DescribeVpcs", "read: DescribeVpcs"},
		{"GET /index.php?Action=view", "read: view"},
		{"POST / | {} | X-Amz-Target: D.Scan", "read by name: Scan"},
		{"POST /service/S/operation/PutMetricData |  | Smithy-Protocol: rpc-v2-cbor", "write: PutMetricData"},
		{`PUT /photos/a/cat.json | {"query": "{ a }"}` + signedForS3, "write: PUT /{bucket}/{key}"},
		{"PUT /photos | " + signedForS3, "write: PUT /{bucket}"},
		{"PUT http://photos.s3.test/cat | " + signedForS3, "write: PUT /{bucket}/{key}"},
		{"GET /photos?list-type=2&prefix= | " + signedForS3, "read: GET /{bucket}"},
		{"POST /photos/search?uploads | " + signedForS3, "write: POST ?uploads"},
		{"PUT /photos/cat?partNumber=2&uploadId=u | " + signedForS3, "write: PUT ?uploadId"},

		{"POST /v1/shelves/fiction/books/dune:archive", "write: POST /v1/shelves/{id}/books/{id}:archive"},
		{"POST /v1/projects/mine/topics | {}" + fromGoogle, "write: POST /v1/projects/{id}/topics"},
		{"QUERY /orders | {}", "read: QUERY /orders"},
		{"PROPFIND /files", "read: PROPFIND /files"},
		{"REPORT /calendar", "read: REPORT /calendar"},
		{"PUT /lists/search", "write: PUT /lists/search"},
	} {
		assert.Equal(t, c[1], summary(s.describe(c[0])), c[0])
	}
}

func TestAPersistedQueryIsAWriteUntilItsTextIsSeen(t *testing.T) {
	const hashed = `POST /api | {"operationName": "Feed", "extensions": {"persistedQuery": {"sha256Hash": "ab"}}`
	s := newSubject(t, infer.Hints{})

	unknown := s.describe(hashed + "}")
	whole := s.describe(hashed + `, "query": "query Feed { a }"}`)
	known := s.describe(hashed + "}")

	assert.Equal(t, "write: persisted Feed", summary(unknown))
	assert.Equal(t, "read: query Feed", summary(known))
	assert.Equal(t, whole.Fingerprint, known.Fingerprint)
}

func TestKeysOfProtocolsAndOfBatches(t *testing.T) {
	s := newSubject(t, infer.Hints{Keys: []string{"path:last"}})
	for request, want := range map[string]string{
		`POST / | {"MessageDeduplicationId": "K1"} | X-Amz-Target: Q.SendMessage`:                            "K1",
		`POST / | {"Entries": [{"MessageDeduplicationId": "K1"}, {"MessageDeduplicationId": "K2"}]}`:         "K1,K2",
		"POST / | E.member.1.Id=a&E.member.1.MessageDeduplicationId=K1&E.member.2.MessageDeduplicationId=K2": "K1,K2",
		"POST /zones | <R><CallerReference>K1</CallerReference></R>":                                         "K1",
		"POST /chat.postMessage | client_msg_id=K1":                                                          "K1",
		"POST /v1/things?requestId=K1":                                                                       "K1",
		`POST /v1/things | {"requestId": "K1"}` + fromGoogle:                                                 "K1",
		`POST /graphql | {"query": "mutation { pay }", "variables": {"input": {"idempotencyKey": "K1"}}}`:    "K1",
		rpc("tools/call", `{"name": "pay", "arguments": {"idempotency_key": "K1"}}`):                         "K1",
		"PUT /rooms/7/send/K1 | {}":                                                                          "K1",
	} {
		first := s.describe(request)
		second := s.describe(strings.Replace(request, "K1", "N1", 1))
		assert.Equal(t, want, first.Key, request)
		assert.Equal(t, first.Fingerprint, second.Fingerprint, request)
		assert.Same(t, first.Operation, second.Operation, request)
	}
	for _, request := range []string{
		`POST / | {"Entries": [{"MessageDeduplicationId": "K1"}, {"Id": "b"}]}`,
		"POST / | E.1.MessageDeduplicationId=K1&E.2.Id=b",
		`POST /v1/things | {"requestId": "of one attempt"}`,
		"POST /login",
	} {
		assert.Empty(t, s.describe(request).Key, request)
	}
}

func TestWhatBelongsToOneAttemptIsLeftOut(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	fingerprint := func(request string) string { return s.describe(request).Fingerprint }
	chunked := func(signature, payload string) string {
		const framed = "PUT /b/k | %x;chunk-signature=%s\r\n%s\r\n0;chunk-signature=%[2]s\r\n\r\n | Content-Encoding: aws-chunked"
		return fingerprint(fmt.Sprintf(framed, len(payload), signature, payload) + " | Content-Type: text/plain" + signedForS3)
	}
	assert.Equal(t, chunked("1", "cat"), chunked("2", "cat"))
	assert.NotEqual(t, chunked("1", "cat"), chunked("1", "dog"))
	assert.Equal(t, fingerprint(rpc("m", `{"_meta": {"progressToken": 1}}`)), fingerprint(rpc("m", `{"_meta": {"progressToken": 2}}`)))
	assert.NotEqual(t, fingerprint(rpc("m", `{"id": 1}`)), fingerprint(rpc("m", `{"id": 2}`)))
}

func TestAResponseCanShowThatANameMisled(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{http.StatusCreated, "", "write"},
		{http.StatusAccepted, "", "write"},
		{http.StatusOK, `{"id": "ix_1"}`, "write"},
		{http.StatusOK, `{"id": "asked"}`, "read by name"},
		{http.StatusOK, `{"hits": [{"id": "ix_1"}]}`, "read by name"},
		{http.StatusBadRequest, `{"id": "bad_request"}`, "read by name"},
	} {
		const request = `POST /search-indexes | {"name": "asked"}`
		s := newSubject(t, infer.Hints{})
		q := s.describe(request)

		s.Reconsider(q, s.Ledger, c.status, http.Header{}, []byte(c.body))

		assert.Equal(t, c.want+": POST /search-indexes", summary(q), c)
		assert.Same(t, q.Operation, s.describe(request).Operation, "the next request is taken so from the start")
	}
}

func TestADeclaredEndpointHasManyOperations(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	endpoint := &journal.Operation{ID: "graphql", Class: journal.ClassRepeats, Proxied: true}
	for query, want := range map[string]string{"{ a }": "read: query a", "mutation { b }": "write: mutation b", "{": "write: graphql"} {
		r := httptest.NewRequest(http.MethodPost, "/graphql", strings.NewReader(fmt.Sprintf(`{"query": %q}`, query)))

		q := s.Describe(r, r.Body, nil, &infer.Declared{Operation: endpoint}) // as a mock does, with no ledger

		assert.Equal(t, want, summary(q))
		assert.Same(t, endpoint, q.Operation.Declared())
	}
}

func TestAHintMayNameAnOperationOrItsEndpoint(t *testing.T) {
	s := newSubject(t, infer.Hints{Reads: []string{"POST /api"}, Writes: []string{"mutation pay"}})
	assert.Equal(t, "read: mutation login", summary(s.describe(graphQL("mutation { login }"))))
	assert.Equal(t, "write: mutation pay", summary(s.describe(graphQL("mutation { pay }"))))
}
