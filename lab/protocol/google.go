package protocol

import (
	"net/http"
	"regexp"
	"slices"
)

// google has the conventions of https://google.aip.dev, which many other APIs follow.
var google = Protocol{
	Name:             "Google",
	KeyName:          "requestid",
	IDsFollowPlurals: true,
	recognise: func(_ *Reader, r *Request) *Call {
		if !followsGoogle(r) {
			return nil
		}
		return &Call{Arguments: r.Body}
	},
	inject: func(_ *Request, f Failure) *Response {
		type status struct {
			Code    int    `json:"code"`
			Message string `json:"message"`
			Status  string `json:"status"`
		}
		return jsonResponse("application/json", map[string]status{"error": {f.Status, f.Message, googleCodes.of(f)}})
	},
}

var googleCodes = errorCodes{
	http.StatusNotFound:            "NOT_FOUND",
	http.StatusTooManyRequests:     "RESOURCE_EXHAUSTED",
	http.StatusInternalServerError: "INTERNAL",
	http.StatusServiceUnavailable:  "UNAVAILABLE",
	http.StatusGatewayTimeout:      "DEADLINE_EXCEEDED",
}

var (
	googleHeaders = []string{"X-Goog-Api-Client", "X-Goog-Request-Params", "X-Goog-User-Project", "X-Goog-Api-Key"}
	versionedPath = regexp.MustCompile(`/v\d\w*/`)
	// googlePath matches a custom method, or a place in a project.
	googlePath = regexp.MustCompile(`/v\d\w*/(.*:[a-z][A-Za-z]+$|projects/[^/]+/(locations|regions|zones|global)/)`)
)

// followsGoogle wants more than a requestId in the body, since elsewhere that is often the id of one attempt.
func followsGoogle(r *Request) bool {
	hasHeader := slices.ContainsFunc(googleHeaders, func(name string) bool { return r.Header.Get(name) != "" })
	hasRequestID := r.Query.Child("requestId") != nil && versionedPath.MatchString(r.URL.Path)
	return hasHeader || hasRequestID || googlePath.MatchString(r.URL.Path)
}
