package idempotency

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

const (
	clientTokenName = "ClientToken"
	maxClientToken  = 64
)

// ClientToken returns the dialect of Alibaba Cloud's RPC-style APIs, such as Resource Orchestration Service.
//
// The key is the ClientToken parameter, in the query or a form body, and lives for 24 hours. Any method
// takes it, since a GET can write: put the middleware in front of the writing actions only. A repeat has the
// same action, version and parameters, however it is signed and wherever it puts them. Only a 2xx is
// stored. A replay has its own RequestId, which is the response's X-Request-Id if it has one, and so do
// refusals, which are {"Code", "Message", "RequestId"}.
func ClientToken() Dialect {
	return Dialect{
		Name:        "client-token",
		Key:         clientTokenKey,
		KeyName:     clientTokenName,
		Fingerprint: clientTokenFingerprint,
		Ending:      clientTokenEnding,
		Annotate:    renewRequestID,
		Refuse:      clientTokenRefuse,
		OwnerDied:   2 * time.Minute,
		Keep:        24 * time.Hour,
		AfterExpiry: RunAsNew,
	}
}

// rpcParameters merges the query and the form. A parameter that is given twice with one value counts once.
func rpcParameters(r *http.Request, body []byte) (url.Values, error) {
	text := r.URL.RawQuery
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType == "application/x-www-form-urlencoded" {
		text += "&" + string(body)
	}
	parameters, err := url.ParseQuery(text)
	for name, values := range parameters {
		parameters[name] = slices.Compact(values)
	}
	return parameters, err
}

func clientTokenKey(r *http.Request, body []byte) (Key, error) {
	parameters, err := rpcParameters(r, body)
	if err != nil {
		return Key{}, fmt.Errorf("the parameters could not be decoded: %w", err)
	}
	switch tokens := parameters[clientTokenName]; {
	case tokens == nil:
		return Key{}, nil
	case len(tokens) > 1:
		return Key{}, fmt.Errorf("the request has %d different values of ClientToken; send one", len(tokens))
	case tokens[0] == "":
		return Key{}, errors.New("ClientToken is empty; give it a unique value, such as a UUID")
	case strings.ContainsFunc(tokens[0], func(c rune) bool { return c < ' ' || c > '~' }):
		return Key{}, errors.New("ClientToken must consist of printable ASCII characters")
	case len(tokens[0]) > maxClientToken:
		return Key{}, fmt.Errorf("ClientToken is %d characters long; the limit is %d", len(tokens[0]), maxClientToken)
	default:
		return Key{Value: tokens[0]}, nil
	}
}

// clientTokenFingerprint is the same under both signatures: V3 has in headers what V1 has in parameters.
func clientTokenFingerprint(r *http.Request, body []byte) string {
	parameters, _ := rpcParameters(r, body) // clientTokenKey refuses a request that does not decode
	for _, name := range []string{
		clientTokenName, "AccessKeyId", "SecurityToken", "Timestamp", "Format",
		"Signature", "SignatureMethod", "SignatureNonce", "SignatureType", "SignatureVersion",
	} {
		parameters.Del(name)
	}
	for _, name := range []string{"Action", "Version"} {
		parameters.Set(name, cmp.Or(parameters.Get(name), r.Header.Get("X-Acs-"+name)))
	}
	digest := sha256.Sum256([]byte(parameters.Encode()))
	return hex.EncodeToString(digest[:])
}

func clientTokenEnding(answer *Response) Ending {
	if answer.Status < http.StatusMultipleChoices {
		return Complete
	}
	return Release
}

func rpcRequestID(header http.Header) string {
	return cmp.Or(header.Get("X-Request-Id"), uuid.NewString())
}

// renewRequestID leaves alone a response that is not a JSON object with a RequestId.
func renewRequestID(_ *http.Request, answer *Response, outcome Outcome) {
	var reply map[string]jsontext.Value
	if outcome != Replayed || json.Unmarshal(answer.Body, &reply) != nil || reply["RequestId"] == nil {
		return
	}
	reply["RequestId"], _ = jsontext.AppendQuote(nil, rpcRequestID(answer.Header)) // it mends invalid UTF-8
	if body, err := json.Marshal(reply, json.Deterministic(true)); err == nil {
		answer.Body = body
	}
}

func clientTokenRefuse(w http.ResponseWriter, _ *http.Request, why *Refusal) {
	status := http.StatusBadRequest
	code := "InvalidParameter"
	message := why.Error()
	switch why.Outcome {
	case InFlight:
		code = "LastTokenProcessing"
		message = "The last request with this ClientToken is still being processed, please try it later."
	case Mismatch:
		code = "InvalidIdempotenceParameter"
		message = "This ClientToken was used with another action or other parameters. " +
			"Send the first request unchanged, or use a new token for a new request."
	case KeyMissing:
		code = "MissingParameter"
		message = "This action needs the parameter ClientToken."
	case TooLarge:
		status = http.StatusRequestEntityTooLarge
	case Unavailable, Unknown:
		status = http.StatusServiceUnavailable
		code = "ServiceUnavailable"
	}
	w.Header().Set("Content-Type", "application/json;charset=utf-8")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, struct {
		Code      string
		Message   string
		RequestID string `json:"RequestId"`
	}{code, message, rpcRequestID(w.Header())}, jsontext.AllowInvalidUTF8(true))
}
