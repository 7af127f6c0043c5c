package protocol

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// errorCodes are a protocol's, by status. That of 500 stands in for the others. An SDK retries a 429 only if it
// knows the code.
type errorCodes map[int]string

func (c errorCodes) of(f Failure) string {
	return cmp.Or(c[f.Status], c[http.StatusInternalServerError])
}

var (
	ec2Codes   = errorCodes{404: "NotFound", 429: "RequestLimitExceeded", 500: "InternalError", 503: "Unavailable"}
	queryCodes = errorCodes{404: "NotFound", 429: "Throttling", 500: "InternalFailure", 503: "ServiceUnavailable"}
	s3Codes    = errorCodes{404: "NoSuchKey", 429: "SlowDown", 500: "InternalError", 503: "ServiceUnavailable"}
	jsonCodes  = errorCodes{
		404: "ResourceNotFoundException",
		429: "ThrottlingException",
		500: "InternalFailure",
		503: "ServiceUnavailable",
	}
)

type xmlError struct{ Code, Message string }

func xmlResponse(f Failure, body any) *Response {
	encoded, _ := xml.Marshal(body) // it holds only strings
	header := http.Header{"Content-Type": {"text/xml"}, "X-Amzn-Requestid": {f.RequestID}}
	return &Response{Header: header, Body: append([]byte(xml.Header), encoded...)}
}

func injectEC2(_ *Request, f Failure) *Response {
	return xmlResponse(f, struct {
		XMLName   xml.Name `xml:"Response"`
		Error     xmlError `xml:"Errors>Error"`
		RequestID string
	}{Error: xmlError{ec2Codes.of(f), f.Message}, RequestID: f.RequestID})
}

// injectQuery gives the shape of REST-XML too.
func injectQuery(_ *Request, f Failure) *Response {
	return xmlResponse(f, struct {
		XMLName   xml.Name `xml:"ErrorResponse"`
		Error     xmlError
		RequestID string `xml:"RequestId"`
	}{Error: xmlError{queryCodes.of(f), f.Message}, RequestID: f.RequestID})
}

func injectS3(_ *Request, f Failure) *Response {
	return xmlResponse(f, struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
		RequestID     string `xml:"RequestId"`
	}{Code: s3Codes.of(f), Message: f.Message, RequestID: f.RequestID})
}

func injectActionJSON(_ *Request, f Failure) *Response {
	return jsonResponse("application/json", struct {
		Code, Message string
		RequestID     string `json:"RequestId"`
	}{queryCodes.of(f), f.Message, f.RequestID})
}

// typedError is the same in JSON and in CBOR.
type typedError struct {
	Type    string `json:"__type"`
	Message string `json:"message"`
}

func injectAWSJSON(r *Request, f Failure) *Response {
	contentType := r.Header.Get("Content-Type")
	if strings.Contains(contentType, "cbor") {
		return injectCBOR(r, f)
	}
	if !strings.HasPrefix(contentType, "application/x-amz-json-") {
		contentType = "application/json"
	}
	response := jsonResponse(contentType, typedError{jsonCodes.of(f), f.Message})
	response.Header.Set("X-Amzn-Errortype", jsonCodes.of(f))
	response.Header.Set("X-Amzn-Requestid", f.RequestID)
	return response
}

func injectCBOR(r *Request, f Failure) *Response {
	encoded, _ := cbor.Marshal(typedError{jsonCodes.of(f), f.Message}) // it holds only strings
	return &Response{Body: encoded, Header: http.Header{
		"Content-Type":     {cmp.Or(r.Header.Get("Content-Type"), "application/cbor")},
		"Smithy-Protocol":  {"rpc-v2-cbor"},
		"X-Amzn-Requestid": {f.RequestID},
	}}
}
