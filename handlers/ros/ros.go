// Package ros serves Alibaba Cloud's Resource Orchestration Service, version 2019-09-10, at the path /.
// It is a [pipeline.API] over resources/orchestration, with the dialect [idempotency.ClientToken].
package ros

import (
	"cmp"
	_ "embed" // for the spec
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/onceplane/onceplane/handlers/gateway"
	"github.com/onceplane/onceplane/handlers/pipeline"
	"github.com/onceplane/onceplane/handlers/ros/rpc"
	"github.com/onceplane/onceplane/handlers/spec"
	"github.com/onceplane/onceplane/idempotency"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/internal/suggest"
	"github.com/onceplane/onceplane/lab/contract"
	"github.com/onceplane/onceplane/lab/journal"
	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/orchestration"
	"github.com/onceplane/onceplane/resources/orchestration/template"
)

const (
	version = "2019-09-10"
	// maxBody has room for a template of 512 KiB with every byte percent-encoded.
	maxBody = 2 << 20
	// window is how far a request's date may be from the real time.
	window = 15 * time.Minute
)

//go:embed openapi.yaml
var document string

// Spec returns the API's OpenAPI document, in YAML.
func Spec() string { return document }

type api struct {
	pipeline.Shared
	actions map[string]*action
}

// A call is a [pipeline.Call]'s State.
type call struct {
	*rpc.Request
	run runner
}

// New returns the API.
func New(shared pipeline.Shared) (gateway.Surface, error) {
	a := &api{Shared: shared, actions: map[string]*action{}}
	dialect := idempotency.ClientToken()
	var operations []*journal.Operation
	load := spec.Lazy(document)
	for _, action := range actions(&dialect) {
		action.AddNewFields = spec.NewFieldsAdder(load, action.ID)
		action.Fingerprint = dialect.Fingerprint
		action.WaitsOnlyOn429 = true
		a.actions[action.ID] = action
		operations = append(operations, &action.Operation)
	}
	handler, err := pipeline.New(shared, pipeline.Config{Name: "ros", API: a, Operations: operations, MaxBody: maxBody})
	return gateway.Surface{Claims: claims, Handler: handler}, err
}

// claims takes a form to name an action, since its body has not been read yet.
func claims(r *http.Request) bool {
	return r.URL.Path == "/" &&
		(r.Header.Get("X-Acs-Action") != "" || r.URL.Query().Has("Action") || r.Method == http.MethodPost && rpc.HasForm(r))
}

func (a *api) Authenticate(c *pipeline.Call) error {
	request, err := rpc.Read(c.Request, c.RawBody, c.Body)
	if err != nil {
		return err
	}
	sandbox, err := a.Cloud.SandboxOf(request.AccessKeyID)
	if err != nil && !errors.Is(err, refusal.ErrNoSandbox) {
		return err
	}
	if err != nil || !core.SameSecret(request.AccessKeyID, core.CredentialsOf(sandbox).ROSAccessKeyID) {
		return accessKeyNotFound.Errorf("The AccessKeyId %q is not known. `onceplane env` prints a sandbox's.",
			refusal.Excerpt(request.AccessKeyID))
	}
	if err := request.Verify(core.CredentialsOf(sandbox).ROSAccessKeySecret); err != nil {
		return err
	}
	c.Sandbox = sandbox
	c.Principal = core.Owner
	c.State = &call{Request: request}
	return nil
}

// Resolve looks the action up first, so that the journal can name it whatever else is wrong.
func (a *api) Resolve(c *pipeline.Call, header http.Header) error {
	request := c.State.(*call)
	action := a.actions[request.Action]
	if action != nil {
		c.Operation = &action.Operation
		action.locate(&c.Entry, request.Parameters)
	} else {
		contract.NoAction(&c.Entry, request.Action, slices.Sorted(maps.Keys(a.actions)))
	}
	if err := a.checkFresh(c, request.Request); err != nil {
		return err
	}
	method := c.Request.Method
	switch {
	case method != http.MethodGet && method != http.MethodPost:
		header.Set("Allow", "GET, POST")
		return unsupportedMethod.Errorf("An action takes GET or POST, not %s.", refusal.Excerpt(method))
	case cmp.Or(request.Version, version) != version:
		return rpc.InvalidParameter.Errorf("The Version must be %s, not %q.", version, refusal.Excerpt(request.Version))
	case action == nil:
		return actionNotFound.Errorf("In ROS %s as it is served here, %s", version,
			suggest.Unknown("action", request.Action, slices.Sorted(maps.Keys(a.actions))))
	}
	return nil
}

// checkFresh refuses a signature that is old or has been seen. A nonce is remembered for as long as its
// request's date would pass, and at least for the window.
func (a *api) checkFresh(c *pipeline.Call, request *rpc.Request) error {
	now := time.Now()
	c.Entry.StaleTimestamp = now.Sub(request.Time).Abs() > window
	if c.Entry.StaleTimestamp {
		return timestampExpired.Errorf("The request is dated %s, which is more than 15 minutes from "+
			"the server's time, %s. Sign each attempt afresh.",
			request.Time.Format(time.RFC3339), now.UTC().Format(time.RFC3339))
	}
	fresh, err := orchestration.UseNonce(a.Cloud, c.Sandbox, request.Nonce, now.Add(window+max(0, request.Time.Sub(now))))
	c.Entry.NonceReused = err == nil && !fresh
	if c.Entry.NonceReused {
		return nonceUsed.Errorf(
			"The signature nonce %q has been used. Sign each attempt with a new one, and keep the ClientToken.",
			refusal.Excerpt(request.Nonce))
	}
	return err
}

func (a *api) Validate(c *pipeline.Call) error {
	request := c.State.(*call)
	action := a.actions[c.Operation.ID]
	in := rpc.NewReader(request.Parameters)
	action.refuseUnsupported(in, request.Parameters)
	request.run = action.read(in, region(in))
	action.noteUnknown(&c.Entry, in)
	if template.NotSupported.Matches(in.Err()) {
		return pipeline.Unsupported{Err: in.Err()}
	}
	return in.Err()
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := pipeline.CallFrom(r.Context())
	body, err := c.State.(*call).run(core.TxFrom(r.Context()))
	if err != nil {
		pipeline.Fail(a, w, c, err)
		return
	}
	send(w, c, http.StatusOK, body)
}
