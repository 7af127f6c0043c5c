package protocol_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/protocol"
)

// The tests of package infer cover names, reads and keys.

const (
	mutation = `{"query": "mutation { pay }"}`
	toolCall = `{"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": {"name": "pay"}}`
)

func signedFor(service string) []string {
	return []string{"Authorization", "AWS4-HMAC-SHA256 Credential=a/20260101/us-east-1/" + service + "/aws4_request"}
}

func post(target, body string, header ...string) *protocol.Call {
	r := httptest.NewRequest(http.MethodPost, target, nil)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	root, _ := content.Parse("", []byte(body))
	return protocol.NewReader().Recognise(&protocol.Request{Request: r, Query: content.ParseQuery(r.URL.RawQuery), Body: root})
}

func flat(root *content.Node) string {
	var all []string
	for path, leaf := range root.Leaves() {
		all = append(all, path+"="+leaf.Text())
	}
	return strings.Join(all, " ")
}

func TestAResponseHasAResultOrSaysThatTheCallFailed(t *testing.T) {
	const progress = `data: {"jsonrpc": "2.0", "method": "notifications/progress"}` + "\n\n"
	for _, c := range []struct {
		request, response, result string
		failed                    bool
	}{
		{mutation, `{"data": {"pay": {"id": 1}}, "extensions": {"cost": 2}}`, "pay.id=1", false},
		{mutation, `{"errors": [{"message": "no"}], "data": null}`, "", true},
		{mutation, `{"errors": [{"message": "partly"}], "data": {"pay": true}}`, "pay=true", false},
		{mutation, `{"errors": [{"message": "the data may follow"}], "da`, "", false},
		{mutation, `[{"errors": [{}]}, {"data": {"pay": 1}}]`, "pay=1", false},
		{toolCall, `{"jsonrpc": "2.0", "id": 7, "error": {"code": 1}}`, "", true},
		{toolCall, `{"id": 7, "result": {"n": 1}, "error": null}`, "n=1", false},
		{toolCall, `{"id": 7, "result": {"isError": true}}`, "isError=true", true},
		{toolCall, `{"id": 7, "result": {"content": [], "structuredContent": {"id": "t1"}}}`, "id=t1", false},
		{toolCall, `{"id": 7, "result": {"content": [{"type": "text", "text": "made t1"}]}}`, "type=text text=made t1", false},
		{toolCall, progress + `data: {"id": 7, "result": {"content": [{"type": "text", "text": "{\"id\": \"t1\"}"}]}}` + "\n\n", "id=t1", false},
		{toolCall, progress + `data: {"id": 7, "error": {}}` + "\n\n", "", true},
		{toolCall, progress, "", false},
		{"{}", `{"errors": ["of no protocol"]}`, "errors.0=of no protocol", false},
	} {
		call := post("/", c.request)
		header := http.Header{}
		if strings.HasPrefix(c.response, "data:") {
			header.Set("Content-Type", "text/event-stream")
		}
		body, _ := content.Parse(header.Get("Content-Type"), []byte(c.response))

		assert.Equal(t, c.failed, call.Failed(header, []byte(c.response)), c.response)
		assert.Equal(t, c.result, flat(protocol.Result(call.Name, body)), c.response)
	}
	assert.True(t, post("/b/k?uploadId=u", "", signedFor("s3")...).Failed(nil, []byte("<Error><Code>InternalError</Code></Error>")))
}

func TestAnInjectedErrorIsInTheProtocolsFormat(t *testing.T) {
	for _, c := range []struct {
		call *protocol.Call
		want string
	}{
		{post("/?Action=CreateVpc", "", signedFor("ec2")...), "Errors.Error.Code=RequestLimitExceeded Errors.Error.Message=<no> RequestID=r"},
		{post("/?Action=Publish", "", signedFor("sns")...), "Error.Code=Throttling Error.Message=<no> RequestId=r"},
		{post("/?Action=CreateStack&Format=JSON", ""), "Code=Throttling Message=<no> RequestId=r"},
		{post("/zones", "<Zone/>", signedFor("route53")...), "Error.Code=Throttling Error.Message=<no> RequestId=r"},
		{post("/functions", "{}", signedFor("lambda")...), "__type=ThrottlingException message=<no>"},
		{post("/b/k?uploads", "", signedFor("s3")...), "Code=SlowDown Message=<no> RequestId=r"},
		{post("/", "{}", "X-Amz-Target", "D.PutItem"), "__type=ThrottlingException message=<no>"},
		{post("/service/S/operation/Put", "", "Smithy-Protocol", "rpc-v2-cbor"), "__type=ThrottlingException message=<no>"},
		{post("/v1/a:run", "{}"), "error.code=429 error.message=<no> error.status=RESOURCE_EXHAUSTED"},
		{post("/", "["+mutation+"]"), "0.errors.0.message=<no>"},
		{post("/", toolCall), "jsonrpc=2.0 id=a error.code=-32603 error.message=<no>"},
	} {
		response := c.call.Inject(protocol.Failure{Status: http.StatusTooManyRequests, Message: "<no>", RequestID: "r"})

		body, err := content.Parse(response.Header.Get("Content-Type"), response.Body)
		require.NoError(t, err, c.call.Name)
		assert.Equal(t, c.want, flat(body), c.call.Name)
	}
	assert.Nil(t, post("/orders", "{}").Inject(protocol.Failure{}))
}

func TestAStreamHasAnsweredOnceAMessageWithAnIDIsWhole(t *testing.T) {
	for start, want := range map[string]protocol.Progress{
		"id: 1\ndata: \n\n":                          protocol.Silent,
		"data: {\"id\": 1, \"result\": {":            protocol.Silent,
		"data: {\"method\": \"note\"}\n\n":           protocol.Working,
		"data: {\"id\": 1, \"result\": {}}\n\n":      protocol.Answered,
		"data: {\"id\": 1, \"method\": \"ask\"}\n\n": protocol.Answered,
	} {
		assert.Equal(t, want, post("/", toolCall).ProgressOf([]byte(start)), start)
	}
}
