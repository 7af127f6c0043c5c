// Package azure serves Email and Rooms at the paths of Azure Communication Services, for its own SDKs. It
// may import handlers/table and below.
package azure

import (
	"cmp"
	_ "embed" // for the spec
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/page"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/problem"
	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
)

//go:embed openapi.yaml
var document string

// Spec returns the API's OpenAPI document, in YAML.
func Spec() string { return document }

const (
	maxBody         = 10 << 20
	requestIDHeader = "Repeatability-Request-ID"
)

// azureAPI is a [pipeline.API].
type azureAPI struct {
	*table.Table
	keys keyring
}

// New returns the API.
func New(shared pipeline.Shared) (gateway.Surface, error) {
	a := &azureAPI{keys: keyring{db: shared.Cloud.DB}}
	a.Table = table.New(a, document, rows())
	handler, err := pipeline.New(shared, pipeline.Config{Name: "azure", API: a, Operations: a.Operations, MaxBody: maxBody})
	return gateway.Surface{Claims: gateway.Under("/emails:send", "/emails", "/rooms"), Handler: handler}, err
}

func rows() []table.Row {
	type op = journal.Operation
	repeatable := idempotency.Repeatable()
	return []table.Row{
		{Serve: sendEmail, Inspect: noteOperationID, Operation: op{
			ID: "sendEmail", Class: journal.ClassOptional, Dialect: &repeatable, Async: true,
		}},
		{Serve: getSendResult, Operation: op{ID: "getSendResult", Class: journal.ClassRead}},

		{Serve: createRoom, Operation: op{
			ID: "createRoom", Class: journal.ClassOptional, Dialect: &repeatable, Creates: true,
		}},
		{Serve: listRooms, Operation: op{ID: "listRooms", Class: journal.ClassRead, Paged: true}},
		{Serve: getRoom, Operation: op{ID: "getRoom", Class: journal.ClassRead}},
		{Serve: updateRoom, Inspect: refuseRepeatability, Operation: op{ID: "updateRoom", Class: journal.ClassReplace}},
		{Serve: deleteRoom, Inspect: refuseRepeatability, Operation: op{
			ID: "deleteRoom", Class: journal.ClassReplace, Deletes: true,
		}},
		{Serve: listParticipants, Operation: op{ID: "listParticipants", Class: journal.ClassRead}},
		{Serve: updateParticipants, Inspect: refuseRepeatability, Operation: op{
			ID: "updateParticipants", Class: journal.ClassReplace,
		}},
	}
}

func (a *azureAPI) Authenticate(c *pipeline.Call) error {
	signed, err := signatureOf(c.Request, c.RawBody, time.Now())
	if err != nil {
		return err
	}
	// A client signs the path of --public-url too, which its proxy has taken off. One that came directly does not.
	root := page.Root(c.Request)
	c.Sandbox, err = a.keys.signer(signed.below(root))
	if root != "" && errors.Is(err, refusal.ErrNoSandbox) {
		c.Sandbox, err = a.keys.signer(signed)
	}
	if errors.Is(err, refusal.ErrNoSandbox) {
		return refusal.Unauthenticated.Errorf(
			"The signature was made with no sandbox's access key, or over other text than %q.", signed.text)
	}
	c.Principal = core.Owner
	return err
}

func asksRepeatability(r *http.Request) bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead &&
		(r.Header.Values(requestIDHeader) != nil || r.Header.Values("Repeatability-First-Sent") != nil)
}

const notImplemented refusal.Code = "NOT_IMPLEMENTED"

// refuseRepeatability keeps a client from believing itself protected.
func refuseRepeatability(c *pipeline.Call) error {
	if !asksRepeatability(c.Request) {
		return nil
	}
	return notImplemented.Errorf(
		"%s does not support repeatable requests, and is safe to repeat as it is. Leave out the repeatability headers.",
		c.Operation.ID)
}

// errorCodes are by status. Any other 5xx is ServerError.
var errorCodes = map[int]string{
	http.StatusBadRequest:            "BadRequest",
	http.StatusUnauthorized:          "Denied",
	http.StatusNotFound:              "NotFound",
	http.StatusMethodNotAllowed:      "MethodNotAllowed",
	http.StatusRequestEntityTooLarge: "RequestEntityTooLarge",
	http.StatusUnsupportedMediaType:  "UnsupportedMediaType",
	http.StatusTooManyRequests:       "TooManyRequests",
	http.StatusInternalServerError:   "InternalServerError",
	http.StatusNotImplemented:        "NotImplemented",
	http.StatusBadGateway:            "BadGateway",
	http.StatusServiceUnavailable:    "ServiceUnavailable",
	http.StatusGatewayTimeout:        "GatewayTimeout",
}

type errorDetail struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (a *azureAPI) Fail(w http.ResponseWriter, c *pipeline.Call, err error) {
	p := problem.From(err)
	switch refusal.Code(p.Code) {
	case refusal.ValidationFailed:
		p.Status = http.StatusBadRequest
	case notImplemented:
		p.Status = http.StatusNotImplemented
	case refusal.Unauthenticated:
		w.Header().Set("WWW-Authenticate", scheme)
	}
	// Where there is a dialect, it says this. Without one the request has been stopped before any work.
	if asksRepeatability(c.Request) && (c.Operation == nil || c.Operation.Dialect == nil) {
		w.Header().Set("Repeatability-Result", "rejected")
	}
	code := cmp.Or(errorCodes[p.Status], "ServerError")
	w.Header().Set("X-Ms-Error-Code", code)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.Status)
	body := map[string]errorDetail{"error": {Code: code, Message: p.Detail}}
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // into a buffer
}

// link is the absolute URL of a path, with the request's api-version.
func link(r *table.Request, path string, query url.Values) string {
	version := r.Request.URL.Query().Get("api-version")
	if version != "" {
		query.Set("api-version", version)
	}
	return r.BaseURL + (&url.URL{Path: path, RawQuery: query.Encode()}).RequestURI()
}
