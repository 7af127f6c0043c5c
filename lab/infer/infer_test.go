package infer_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/lab/content"
	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/journal"
)

// A subject is an API with a ledger.
type subject struct {
	*infer.API
	*infer.Ledger
}

func newSubject(t *testing.T, hints infer.Hints) subject {
	api, err := infer.New(hints)
	require.NoError(t, err)
	return subject{api, infer.NewLedger()}
}

// describe reads "METHOD TARGET | BODY | Header: value | …". The body is sent as curl -d sends it.
func (s subject) describe(request string) *infer.Request {
	parts := append(strings.Split(request, " | "), "")
	method, target, _ := strings.Cut(parts[0], " ")
	r := httptest.NewRequest(method, target, strings.NewReader(parts[1]))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, header := range parts[2:] {
		if name, value, ok := strings.Cut(header, ": "); ok {
			r.Header.Set(name, value)
		}
	}
	return s.Describe(r, r.Body, s.Ledger, nil)
}

func (s subject) enter(request string, status int, location, body string) *journal.Entry {
	e, header := &journal.Entry{}, http.Header{"Location": {location}, "X-Request-Id": {"call"}}
	if strings.HasPrefix(body, "data:") {
		header.Set("Content-Type", "text/event-stream")
	}
	s.Enter(s.describe(request), e, status, header, []byte(body))
	return e
}

func TestAnOperationHasTheSameNameWhateverItsIDs(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	for request, want := range map[string]string{
		"POST / | Action=CreateVpc&Version=1":                      "CreateVpc",
		"POST /?Action=CreateStack":                                "CreateStack",
		"POST / | {} | X-Amz-Target: DynamoDB_20120810.PutItem":    "PutItem",
		`POST /rules | {"Action": "Allow"}`:                        "POST /rules",
		"POST /orders/17/refunds/":                                 "POST /orders/{id}/refunds",
		"GET /v1/customers/cus_NffrFeUfNVxHib":                     "GET /v1/customers/{id}",
		"GET /v1/payment_intents/pi_3MtwBwLkdIwHu7ix28a3tqPa":      "GET /v1/payment_intents/{id}",
		"GET /v2beta1/a/8e03978e-40d5-43e8-bc93-6894a57f9324.json": "GET /v2beta1/a/{id}.json",
		"POST /v1/jobs/12:cancel":                                  "POST /v1/jobs/{id}:cancel",
		"GET /2010-04-01/days/2026-01-02":                          "GET /2010-04-01/days/{id}",
		"GET /oauth2/s3/ec2/ipv6-pools/vol-1":                      "GET /oauth2/s3/ec2/ipv6-pools/{id}",
		"GET /users/ann@example.com/files/a%2Fb%1b":                "GET /users/{id}/files/{id}",
		"GET /blobs/deadbeef/paymentMethods":                       "GET /blobs/{id}/paymentMethods",
		"GET /":                                                    "GET /",
	} {
		assert.Equal(t, want, s.describe(request).Operation.ID)
	}

	s.enter("POST /links", 201, "", `{"id": "qwzx"}`)
	assert.Equal(t, "DELETE /links/{id}", s.describe("DELETE /links/qwzx").Operation.ID, "the upstream has said that it is an id")
}

func TestReadsAreToldFromWrites(t *testing.T) {
	s := newSubject(t, infer.Hints{Reads: []string{"POST /graph*"}, Writes: []string{"GET /send", "GetSession*"}})
	for request, want := range map[string]journal.Class{
		"GET /orders": journal.ClassRead, "OPTIONS /orders": journal.ClassRead, "POST /graphql": journal.ClassRead,
		"POST / | Action=DescribeVpcs": journal.ClassRead, "POST / | {} | X-Amz-Target: D.BatchGetItem": journal.ClassRead,
		"POST /orders/search": journal.ClassRead, "POST /orders/batch-retrieve": journal.ClassRead, "POST /documents:batchGet": journal.ClassRead,
		"POST /login | grant_type=client_credentials": journal.ClassRead, "POST /oauth2/token | {}": journal.ClassRead,
		"POST /lists": journal.ClassRepeats, "POST /readings": journal.ClassRepeats, "POST /v1/tokens": journal.ClassRepeats,
		"POST /search/7": journal.ClassRepeats, "GET /send": journal.ClassRepeats, "POST / | Action=GetSessionToken": journal.ClassRepeats,
		"PUT /a/1": journal.ClassReplace, `PATCH /a/1 |  | If-Match: "1"`: journal.ClassConditional, "POST /a |  | Idempotency-Key: k": journal.ClassOptional,
	} {
		assert.Equal(t, want, s.describe(request).Operation.Class, request)
	}
}

func TestAKeyIsFoundAndLeftOutOfTheFingerprint(t *testing.T) {
	s := newSubject(t, infer.Hints{Keys: []string{"header:x-once", "query:once", "body:meta.once"}})
	for _, request := range []string{
		"POST /a | n=1 | Idempotency-Key: KEY", "POST /a | n=1 | paypal-request-id: KEY", "POST /a | n=1 | X-Once: KEY | Idempotency-Key: other",
		"POST /a?client_token=KEY", "POST /a?once=KEY", "POST / | Action=CreateVolume&ClientToken=KEY", "POST /a | meta%5Bonce%5D=KEY",
		`POST /a | {"idempotency_key": "KEY", "n": 1}`, `POST /a | {"meta": {"once": "KEY"}}`, "POST /a | <R><ClientRequestToken>KEY</ClientRequestToken></R>",
	} {
		first, second := s.describe(request), s.describe(strings.Replace(request, "KEY", "NEW", 1))
		assert.Equal(t, "KEY", first.Key, request)
		assert.Equal(t, first.Fingerprint, second.Fingerprint, request)
		assert.Same(t, first.Operation, second.Operation)
	}
	assert.Empty(t, s.describe(`POST /a | {"idempotency_key": null}`).Key)
	assert.Equal(t, "b", s.describe("POST /a | ClientToken=a&idempotency_key=b&IdempotencyKey=c&client_token=d").Key, "the first of the best-known name")
}

func multipartRequest(t *testing.T, key, file string) string {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body) // with a random boundary
	require.NoError(t, parts.WriteField("idempotency_key", key))
	part, err := parts.CreateFormFile("file", "a.txt")
	require.NoError(t, err)
	fmt.Fprint(part, file)
	require.NoError(t, parts.Close())
	return "POST /files | " + body.String() + " | Content-Type: " + parts.FormDataContentType()
}

func TestARetryIsRecognisedByContent(t *testing.T) {
	s, long := newSubject(t, infer.Hints{}), strings.Repeat("x", 2*content.MaxParsed)
	same := func(pair [2]string) bool { return s.describe(pair[0]).Fingerprint == s.describe(pair[1]).Fingerprint }
	for i, pair := range [][2]string{
		{`POST /a | {"a": 1.0, "b": [1, "é"]}`, `POST /a/ | {"b":[1,"\u00e9"],"a":1}`},
		{"POST /a?x=1&y=2 | a=1&b=%20", "POST /a?y=2&x=1 | b=+&a=1"},
		{"POST /?Action=A&Signature=1&Timestamp=1&SignatureNonce=1", "POST /?Action=A&Signature=2&Timestamp=2&SignatureNonce=2"},
		{"PUT /a?X-Amz-Signature=1&X-Amz-Date=1", "PUT /a?X-Amz-Signature=2&X-Amz-Date=2"},
		{"POST /a | <a><b>1</b></a>", "POST /a | <?xml version=\"1.0\"?>\n<a>\n <b>1</b>\n</a>"},
		{`POST /rpc | {"jsonrpc": "2.0", "id": 1, "method": "m"}`, `POST /rpc | {"jsonrpc": "2.0", "id": 2, "method": "m"}`},
		{`POST /rpc | [{"jsonrpc": "2.0", "id": 1, "method": "m"}]`, `POST /rpc | [{"jsonrpc": "2.0", "id": 2, "method": "m"}]`},
		{multipartRequest(t, "1", long), multipartRequest(t, "2", long)},
	} {
		assert.True(t, same(pair), "same %d", i)
	}
	for i, pair := range [][2]string{
		{`POST /a | {"a": [1, 2]}`, `POST /a | {"a": [2, 1]}`}, {`POST /a | {"a": 1}`, `POST /a | {"a": "1"}`},
		{`POST /a | {"a": 9007199254740993}`, `POST /a | {"a": 9007199254740992}`}, {`POST /a | {"timestamp": 1}`, `POST /a | {"timestamp": 2}`},
		{"POST /a | payment_nonce=1", "POST /a | payment_nonce=2"}, {"POST /a | timestamp=1", "POST /a | timestamp=2"},
		{`POST /a | {"signature": "Ann"}`, `POST /a | {"signature": "Bo"}`},
		{"POST /a | {} {1", "POST /a | {} {2"}, {"POST /a | a=%zz", "POST /a | a=%zy"}, {"POST /a", "PUT /a"},
		{"POST /a | " + long + "1", "POST /a | " + long + "2"}, {multipartRequest(t, "1", long+"1"), multipartRequest(t, "1", long+"2")},
		{"POST /a | " + strings.Repeat("[", 50_000) + "1", "POST /a | " + strings.Repeat("[", 50_000) + "2"},
	} {
		assert.False(t, same(pair), "different %d", i)
	}
}

func TestWhatAResponseNames(t *testing.T) {
	for _, c := range []struct{ request, location, body, want string }{
		{"POST /orders", "", `{"customer": {"id": "c"}, "id": 17}`, "17"},
		{"POST /orders", "", `{"meta": {"id": "r"}, "data": {"id": "o"}}`, "o"},
		{"POST /servers", "", `{"action": {"id": 9}, "server": {"id": 4, "image": {"id": 1}}}`, "4"},
		{"POST /servers/4/actions/reboot", "", `{"action": {"id": 9}}`, "9"},
		{"POST /orders", "", `{"request_id": "r", "customer_id": "c", "order_id": "o"}`, "o"},
		{"POST /orders", "", `[{"id": "o"}, {"id": "p"}]`, "o"},
		{"POST /orders", "", `{"id": "o", "items": ["cut sho`, "o"},
		{"POST /orders", "/orders/17?x=1", "", "17"},
		{"POST /chat", "", "data: {\"id\": \"c1\"}\n\n", "c1"},
		{"POST / | Action=CreateSubnet&VpcId=v", "", `<R><requestId>r</requestId><subnet><vpcId>v</vpcId><subnetId>s</subnetId></subnet></R>`, "s"},
		{"POST / | Action=CreateSecurityGroup", "", `<R><requestId>r</requestId><groupId>g</groupId></R>`, "g"},
		{"POST / | Action=RunInstances", "", `<R><ownerId>1</ownerId><instancesSet><item><instanceId>i</instanceId></item></instancesSet></R>`, "i"},
		{"POST / | Action=Publish", "", `<R><ResponseMetadata><RequestId>r</RequestId></ResponseMetadata><Result><MessageId>m</MessageId></Result></R>`, "m"},
		{"POST /b/k?uploads", "", `<InitiateMultipartUploadResult><Key>k</Key><UploadId>u</UploadId></InitiateMultipartUploadResult>`, "u"},
		{"POST / | Action=CreateTags", "", `<R><requestId>r</requestId><return>true</return></R>`, ""},
		{"POST /orders/17/cancel", "/orders/17", `{"id": 17, "customer": {"id": "c"}}`, ""},
		{"POST /notify", "", `{"requestId": "r", "trace_id": "t", "ref_id": "x", "request": {"id": "r"}}`, ""},
		{"POST /notify", "", `{"id": "call", "ok": true}`, ""},
		{`POST /rpc | {"jsonrpc": "2.0", "method": "m"}`, "", `{"jsonrpc": "2.0", "id": 3, "result": true}`, ""},
		{"POST /users/4/orders", "", `{"id": 4}`, "4"},
		{"POST /users/4/activate", "", `{"id": 4}`, ""},
		{`POST /rpc | {"jsonrpc": "2.0", "method": "m"}`, "", `[{"jsonrpc": "2.0", "id": 3, "result": 10}]`, ""},
		{`POST /rpc | {"jsonrpc": "2.0", "method": "m"}`, "", `[{"jsonrpc": "2.0", "id": 3, "result": {"id": 10}}]`, "10"},
		{"POST /login", "/home", `<html id="page"></html>`, ""},
	} {
		assert.Equal(t, c.want, newSubject(t, infer.Hints{}).enter(c.request, 200, c.location, c.body).ReturnedID, c.body)
	}
}

func TestACreatedResponseNamesWhatItsLocationDoes(t *testing.T) {
	for _, c := range []struct{ request, location, body, want string }{
		{"POST /checkout", "/orders/5", `{"number": 5, "customer": {"id": 77}}`, "5"},
		{"POST /jobs", "/jobs/5/status", "", "5"},
		{"POST /users/4/notes", "/users/4/notes/first", "", "first"},
		{"POST /release-notes", "", `{"id": 5}`, "5"},
	} {
		assert.Equal(t, c.want, newSubject(t, infer.Hints{}).enter(c.request, 201, c.location, c.body).ReturnedID, c.request)
	}
}

func TestAMethodInThePathNamesItsThingAndCancellingUndoesIt(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	s.enter("POST /shop.Shop/CreateUser", 200, "", `{"id": 1}`)
	s.enter("POST /shop.Shop/CreateOrder", 200, "", `{"id": 1}`)
	assert.ElementsMatch(t, []string{"user/1", "order/1"}, s.Existing())
	s.enter("POST /orders/1/cancel", 200, "", `{"id": 1}`)
	assert.Equal(t, []string{"user/1"}, s.Existing())
}

func TestTheLedgerHasWhatWasMadeAndNotDeleted(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	const keyed = "POST /orders |  | Idempotency-Key: k"
	assert.Len(t, s.enter(keyed, 201, "", `{"id": 1}`).Effects, 1)
	assert.Equal(t, journal.Replayed, s.enter(keyed, 201, "", `{"id": 1}`).Outcome)
	assert.Empty(t, s.enter("POST /orders", 200, "", `{"id": 1}`).Effects, "it names what exists")
	assert.False(t, s.enter("POST /orders", 307, "/orders/2", "").Committed)
	assert.False(t, s.enter("POST /orders", 400, "", `{"id": 3}`).Committed)
	s.enter("POST /customers", 201, "", `{"id": 1}`)
	s.enter("POST / | Action=CreateVpc", 200, "", `{"vpcId": "vpc-0123456789"}`)
	s.enter("POST / | Action=CreateRole&RoleName=r", 200, "", `{"RoleId": "x"}`)
	s.enter("POST / | Action=DeleteTags&ResourceId.1=vpc-0123456789", 200, "", "")
	s.enter("DELETE /customers/1/cards/9", 204, "", "")
	s.enter("DELETE /orders/1", 409, "", "")
	assert.ElementsMatch(t, []string{"order/1", "customer/1", "vpc-0123456789", "role/x"}, s.Existing())

	s.enter("DELETE /orders/1", 204, "", "")
	s.enter("POST / | Action=DeleteVpc&VpcId=vpc-0123456789", 200, "", "")
	s.enter("POST / | Action=DeleteRole&RoleName=r", 200, "", "")
	assert.Equal(t, []string{"customer/1"}, s.Existing())
}

func TestAnIDThatIsACredentialIsHiddenAndStillCounted(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	first, second := s.enter("POST /keys", 201, "", `{"id": "HUSH1", "token": "HUSH1"}`), s.enter("POST /keys", 201, "", `{"id": "HUSH2", "token": "HUSH2"}`)
	assert.NotContains(t, first.ReturnedID, "HUSH")
	s.enter("DELETE /keys/HUSH1", 204, "", "")
	assert.Equal(t, []string{second.ReturnedID}, s.Existing())
}

// The mock stores a fingerprint with each key. These are the ones that the first release stored.
func TestTheFingerprintOfAMultipartBodyNeverChanges(t *testing.T) {
	s := newSubject(t, infer.Hints{})
	const field = "--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n"
	for length, want := range map[int]string{
		1024:    "c9add99238677c0656507809518842cb1a7f6dcd819bd5f7884b4956ce57b60c",
		1025:    "b7cc6c0f59efd37147d6e4855d91c88a10a55a74906b7ef1659556212055b041",
		2 << 20: "59353e6594b2cb0818c6a5cccaee468540d657807ba41ce685625c8ea700a94e",
	} {
		body := fmt.Sprintf(field+field+"--b--\r\n", "note", strings.Repeat("x", length), "to", "Ann")
		request := "POST /notes | " + body + " | Content-Type: multipart/form-data; boundary=b"
		assert.Equal(t, want, s.describe(request).Fingerprint, length)
	}
}
