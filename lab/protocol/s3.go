package protocol

import (
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strings"

	"github.com/onceplane/onceplane/lab/content"
)

var s3 = Protocol{
	Name:      "S3",
	recognise: recogniseS3,
	// A copy, and the end of an upload, send their status before they are done. A GET may return any document.
	failed: func(call *Call, body *content.Node) bool {
		return call.request.Method != http.MethodGet && body.Name == "Error"
	},
	inject: injectS3,
}

func isS3(r *Request) bool {
	service := signedService(r)
	if service != "" {
		return service == "s3" || service == "s3express"
	}
	signedByVersion2 := strings.HasPrefix(r.Header.Get("Authorization"), "AWS ") ||
		r.Query.Child("AWSAccessKeyId") != nil && r.Query.Child("Action") == nil
	return signedByVersion2 || r.Header.Get("X-Amz-Content-Sha256") != ""
}

func recogniseS3(_ *Reader, r *Request) *Call {
	if !isS3(r) {
		return nil
	}
	call := &Call{Stored: objectOf(r)}
	selector := subResource(r.Query)
	switch {
	case selector != "":
		call.Operation = r.Method + " ?" + selector
		call.Subject = strings.TrimSuffix(selector, "Id")
	case call.Stored.Key != "":
		call.Operation = r.Method + " /{bucket}/{key}"
	case call.Stored.Bucket != "":
		call.Operation = r.Method + " /{bucket}"
	}
	if selector == "select" {
		call.Access = Read
	}
	return call
}

// bucketInHost matches such as photos.s3.localhost and photos.localhost.
var bucketInHost = regexp.MustCompile(`^(.+?)\.(s3[.-]|localhost(:|$))`)

func objectOf(r *Request) *Object {
	path := strings.TrimPrefix(r.URL.Path, "/")
	host := bucketInHost.FindStringSubmatch(r.Host)
	if host != nil && host[1] != "s3" {
		return &Object{Bucket: host[1], Key: path}
	}
	bucket, key, _ := strings.Cut(path, "/")
	return &Object{Bucket: bucket, Key: key}
}

var (
	subResourceName = regexp.MustCompile(`^[a-z][A-Za-z-]{1,40}$`)
	// listOption matches the parameters that may be empty, and are no sub-resource.
	listOption = regexp.MustCompile(`prefix|delimiter|marker|token|after`)
)

// subResource returns the parameter that says what part of a bucket or an object is meant. It has no value, except
// for that of an upload.
func subResource(query *content.Node) string {
	for _, p := range query.Children {
		isFlag := p.Value == "" && subResourceName.MatchString(p.Name) && !listOption.MatchString(p.Name)
		if isFlag || p.Name == "uploadId" {
			return p.Name
		}
	}
	return ""
}

// Payload takes a request's body out of aws-chunked framing, in which each attempt signs every chunk afresh.
// It returns any other body as it is.
func Payload(header http.Header, body io.Reader) io.Reader {
	isChunked := strings.Contains(strings.Join(header["Content-Encoding"], ","), "aws-chunked") ||
		strings.HasPrefix(header.Get("X-Amz-Content-Sha256"), "STREAMING-")
	if isChunked {
		return httputil.NewChunkedReader(body)
	}
	return body
}
