package protocol

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/onceplane/onceplane/internal/naming"
	"github.com/onceplane/onceplane/lab/content"
)

var awsCBOR = Protocol{
	Name: "AWS CBOR",
	recognise: func(_ *Reader, r *Request) *Call {
		_, action, _ := strings.Cut(r.URL.Path, "/operation/")
		if r.Header.Get("Smithy-Protocol") != "rpc-v2-cbor" {
			return nil
		}
		return actionCall(r, action)
	},
	inject: injectCBOR,
}

var awsJSON = Protocol{
	Name: "AWS JSON",
	recognise: func(_ *Reader, r *Request) *Call {
		target := r.Header.Get("X-Amz-Target")
		return actionCall(r, target[strings.LastIndex(target, ".")+1:])
	},
	inject: injectAWSJSON,
}

// actionJSON is the query protocol as other clouds have it, with answers in JSON.
var actionJSON = Protocol{
	Name: "query with JSON",
	recognise: func(_ *Reader, r *Request) *Call {
		if !strings.EqualFold(r.parameter("Format"), "json") && !strings.Contains(r.Header.Get("Accept"), "json") {
			return nil
		}
		if signedService(r) != "" {
			return nil
		}
		return queryCall(r)
	},
	result: withoutRequestID,
	inject: injectActionJSON,
}

// ec2 is the query protocol with errors of another shape.
var ec2 = Protocol{
	Name: "AWS EC2",
	recognise: func(_ *Reader, r *Request) *Call {
		if signedService(r) != "ec2" && r.parameter("Version") != "2016-11-15" {
			return nil
		}
		return queryCall(r)
	},
	result: withoutRequestID,
	inject: injectEC2,
}

var awsQuery = Protocol{
	Name:      "AWS query",
	recognise: func(_ *Reader, r *Request) *Call { return queryCall(r) },
	result:    withoutRequestID,
	inject:    injectQuery,
}

// awsREST is for the services whose operations have paths.
var awsREST = Protocol{
	Name: "AWS REST",
	recognise: func(_ *Reader, r *Request) *Call {
		if signedService(r) == "" || signedService(r) == "appsync" || IsGraphQLPath(r.URL.Path) {
			return nil
		}
		if r.Body.Child("jsonrpc") != nil || sessionCall(r) != nil { // any API may be signed so
			return nil
		}
		return &Call{Arguments: r.Body}
	},
	inject: func(r *Request, f Failure) *Response {
		if r.Body.Kind == content.Element || slices.Contains([]string{"route53", "cloudfront"}, signedService(r)) {
			return injectQuery(r, f)
		}
		return injectAWSJSON(r, f)
	},
}

var (
	actionName = regexp.MustCompile(`^[A-Za-z][\w.-]{0,99}$`)
	// awsRead matches the verbs that only read at AWS, besides those that do anywhere.
	awsRead = regexp.MustCompile(`^(Scan$|Lookup[A-Z]|TransactGet[A-Z])`)
)

func actionCall(r *Request, action string) *Call {
	if !actionName.MatchString(action) {
		return nil
	}
	call := &Call{Operation: action, Subject: action, Access: accessByName(action), Arguments: r.Body}
	if awsRead.MatchString(action) {
		call.Access = ReadByName
	}
	return call
}

func queryCall(r *Request) *Call {
	call := actionCall(r, r.parameter("Action"))
	if call == nil || r.Method != http.MethodGet {
		return call
	}
	// A web page may have a parameter of that name too.
	isAPI := r.URL.Path == "/" || r.parameter("Version") != ""
	changes := naming.SoundsLikeCreate(call.Subject) || naming.SoundsLikeDelete(call.Subject)
	if call.Access == ReadByName || !isAPI && !changes {
		call.Access = Read
	}
	return call
}

// credentialScope matches the scope of Signature Version 4, which names the service.
var credentialScope = regexp.MustCompile(`/([\w-]+)/aws4_request`)

// signedService returns "" for a request with no such signature.
func signedService(r *Request) string {
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization") + r.Query.Child("X-Amz-Credential").Text())
	if scope == nil {
		return ""
	}
	return scope[1]
}

func withoutRequestID(body *content.Node) *content.Node {
	result := &content.Node{Name: body.Name, Kind: body.Kind}
	for _, member := range body.Children {
		if member.Name != "ResponseMetadata" && !strings.EqualFold(member.Name, "requestId") {
			result.Children = append(result.Children, member)
		}
	}
	return result
}
