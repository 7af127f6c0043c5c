package probe

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/lab/infer"
	"github.com/onceplane/onceplane/lab/proxy"
)

func keyedPost(keyName string) request {
	return request{keyName: keyName, key: "old", Request: &proxy.Request{
		Method: http.MethodPost,
		Path:   "/orders/old",
		Query:  "note=old&requestId=old&api_key=s3",
		Header: http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {"old"}, "Authorization": {"Bearer t"}},
		Body:   []byte(`{"note": "old", "ClientToken": "old"}`),
	}}
}

func TestANewKeyChangesOnlyTheKeysOwnPlace(t *testing.T) {
	for keyName, change := range map[string]func(*proxy.Request){
		"Idempotency-Key": func(r *proxy.Request) { r.Header.Set("Idempotency-Key", "new") },
		"requestId":       func(r *proxy.Request) { r.Query = "note=old&requestId=new&api_key=s3" },
		"ClientToken":     func(r *proxy.Request) { r.Body = []byte(`{"note": "old", "ClientToken": "new"}`) },
		infer.LastSegment: func(r *proxy.Request) { r.Path = "/orders/new" },
	} {
		original := keyedPost(keyName)
		want := keyedPost(keyName).Plain()
		change(want)

		assert.Equal(t, want, original.withKey("new").Request, keyName)
		assert.Equal(t, keyedPost(keyName), original)
	}
}

func TestAReadKeepsOnlyTheCredentials(t *testing.T) {
	get := keyedPost("Idempotency-Key").read("/orders")

	want := &proxy.Request{Method: http.MethodGet, Path: "/orders", Query: "api_key=s3", Header: http.Header{"Authorization": {"Bearer t"}}}
	assert.Equal(t, want, get.Request)
}

func TestASignatureIsKnownByItsHeaderOrItsScheme(t *testing.T) {
	plain := keyedPost("Idempotency-Key")

	assert.False(t, plain.signed())
	assert.False(t, plain.withHeader(http.Header{"X-Design": {"a"}}).signed())
	assert.True(t, plain.withHeader(http.Header{"Stripe-Signature": {"t=1"}}).signed())
	assert.True(t, plain.withHeader(http.Header{"Authorization": {"AWS4-HMAC-SHA256 Credential=a"}}).signed())
}
