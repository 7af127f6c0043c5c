package rpc

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"net/http"
	"strings"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// readV1 reads a signature that is all parameters.
func readV1(r *http.Request, query, all Parameters) (*Request, error) {
	parameter := func(name string) field { return field{"parameter " + name, all[name]} }
	request := &Request{Parameters: all, Version: all["Version"]}
	request.Verify = func(secret string) error { return verifyV1(r.Method, query, all, secret) }
	err := request.complete(parameter("Action"), parameter("AccessKeyId"),
		parameter("Timestamp"), parameter("SignatureNonce"), parameter("Signature"))
	if err != nil {
		return nil, err
	}
	method := cmp.Or(all["SignatureMethod"], "HMAC-SHA1")
	if method != "HMAC-SHA1" {
		return nil, InvalidParameter.Errorf("The SignatureMethod must be HMAC-SHA1, not %q.", refusal.Excerpt(method))
	}
	return request, nil
}

func verifyV1(method string, query, all Parameters, secret string) error {
	sign := func(key, text string) string {
		mac := hmac.New(sha1.New, []byte(key))
		mac.Write([]byte(text))
		return base64.StdEncoding.EncodeToString(mac.Sum(nil))
	}
	key := secret + "&"
	text := stringToSignV1(method, all)
	given := all["Signature"]
	want := sign(key, text)
	if core.SameSecret(given, want) {
		return nil
	}
	return mismatch(given, []mistake{
		{strings.ReplaceAll(want, "+", " "), "The Signature was not percent-encoded, so a + in it arrived as a space."},
		{sign(secret, text), "The key differs: it must be the AccessKeySecret followed by &."},
		{sign(key, stringToSignV1(otherMethod(method), all)), methodMistake(method)},
		{sign(key, stringToSignV1(method, query)), "The parameters differ: those of the form were not signed."},
		{
			sign(key, strings.ReplaceAll(text, "%2520", "%2B")),
			"The encoding differs: a space must be signed as %20, not as +.",
		},
	}, field{"string to sign", text})
}

func stringToSignV1(method string, parameters Parameters) string {
	signed := maps.Clone(parameters)
	delete(signed, "Signature")
	return method + "&%2F&" + encode(signed.canonical())
}
