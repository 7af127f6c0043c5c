// Package rpc reads requests in Alibaba Cloud's RPC style: their parameters, and their V1 or V3 signature.
// It knows no action, and imports resources/core only for its errors.
package rpc

import (
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/core"
)

// The codes with which this package refuses a request.
const (
	MissingParameter      refusal.Code = "MissingParameter"
	InvalidParameter      refusal.Code = "InvalidParameter"
	SignatureDoesNotMatch refusal.Code = "SignatureDoesNotMatch"
)

const (
	maxParameters = 1000
	maxNonce      = 256
	timeLayout    = "2006-01-02T15:04:05Z"
)

// A Request is a call whose signature is complete, but not yet verified.
type Request struct {
	Action, Version string
	// Parameters are those of the query and of the form.
	Parameters Parameters

	AccessKeyID, Nonce string
	Time               time.Time
	// Verify checks the signature. Its error says what differs, as far as a server can tell.
	Verify func(secret string) error
}

// Parameters are decoded values by name.
type Parameters map[string]string

// HasForm reports whether the request's body is declared to be a form.
func HasForm(r *http.Request) bool {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return mediaType == "application/x-www-form-urlencoded"
}

// Read takes a request apart, given its body as it was sent and decompressed. V3 is known by its
// Authorization header, since clients of V1 send x-acs-action too.
func Read(r *http.Request, sent, body []byte) (*Request, error) {
	if len(body) > 0 && !HasForm(r) {
		return nil, InvalidParameter.Errorf(
			"A body must be a form, with the header Content-Type: application/x-www-form-urlencoded.")
	}
	query, err := decode("query", r.URL.RawQuery)
	if err != nil {
		return nil, err
	}
	all, err := decode("form", string(body))
	if err != nil {
		return nil, err
	}
	for name, value := range query {
		other, both := all[name]
		if both && other != value {
			return nil, InvalidParameter.Errorf("The parameter %q has one value in the query and another in the form.",
				refusal.Excerpt(name))
		}
		all[name] = value
	}
	if strings.HasPrefix(r.Header.Get("Authorization"), "ACS3-") {
		return readV3(r, sent, query, all)
	}
	return readV1(r, query, all)
}

func decode(where, text string) (Parameters, error) {
	if strings.Count(text, "&") >= maxParameters {
		return nil, InvalidParameter.Errorf("The %s has more than the limit of %d parameters.", where, maxParameters)
	}
	values, err := url.ParseQuery(text)
	if err != nil {
		return nil, InvalidParameter.Errorf(
			"The %s could not be decoded: %v. Percent-encode every name and value.", where, err)
	}
	parameters := Parameters{}
	for name, list := range values {
		if len(list) > 1 {
			return nil, InvalidParameter.Errorf("The %s has the parameter %q %d times.",
				where, refusal.Excerpt(name), len(list))
		}
		parameters[name] = list[0]
	}
	return parameters, nil
}

// encode spares only A-Za-z0-9-_.~ (RFC 3986 §2.3).
func encode(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// canonical encodes the parameters afresh, since clients differ in what they escape on the wire.
func (p Parameters) canonical() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		pairs = append(pairs, encode(name)+"="+encode(p[name]))
	}
	return strings.Join(pairs, "&")
}

// A field is a part of a signature, under the name that the signature's version gives it.
type field struct{ name, value string }

// complete fills in and checks what both versions must have.
func (r *Request) complete(action, accessKeyID, date, nonce, signature field) (err error) {
	for _, f := range []field{action, accessKeyID, date, nonce, signature} {
		if f.value == "" {
			return MissingParameter.Errorf("The request has no %s.", f.name)
		}
	}
	r.Action = action.value
	r.AccessKeyID = accessKeyID.value
	r.Nonce = nonce.value
	if r.Time, err = time.Parse(timeLayout, date.value); err != nil {
		return InvalidParameter.Errorf("The %s must be a time in UTC such as 2026-01-02T15:04:05Z, not %q.",
			date.name, refusal.Excerpt(date.value))
	}
	if len(r.Nonce) > maxNonce {
		return InvalidParameter.Errorf("The %s is longer than the limit of %d bytes.", nonce.name, maxNonce)
	}
	return nil
}

// A mistake is a way in which clients get a signature wrong, with the signature that it would give.
type mistake struct{ signature, explanation string }

// mismatch explains a signature by the mistake that gives it, or else shows what the server signed.
func mismatch(signature string, mistakes []mistake, signed field) error {
	why := "The AccessKeySecret is wrong, or the client signed other text than it sent."
	for _, s := range mistakes {
		if core.SameSecret(signature, s.signature) {
			why = s.explanation
			break
		}
	}
	return SignatureDoesNotMatch.Errorf("The signature does not match. %s The server's %s is:%.4096s",
		why, signed.name, signed.value)
}

func otherMethod(method string) string {
	if method == http.MethodGet {
		return http.MethodPost
	}
	return http.MethodGet
}

func methodMistake(method string) string {
	return "The method differs: it was signed as " + otherMethod(method) + " and sent as " + refusal.Excerpt(method) + "."
}
