package ros_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/ros"
)

var contract = sync.OnceValue(func() *rig.Contract { return rig.MustLoad([]byte(ros.Spec())) })

type params map[string]string

// with returns a copy that has these names and values too.
func (p params) with(nameValue ...string) params {
	more := params{}
	maps.Copy(more, p)
	for i := 0; i < len(nameValue); i += 2 {
		more[nameValue[i]] = nameValue[i+1]
	}
	return more
}

// wire is Go's encoding, with + for a space.
func (p params) wire() string {
	values := url.Values{}
	for name, value := range p {
		values.Set(name, value)
	}
	return values.Encode()
}

func (p params) canonical() string { return strings.ReplaceAll(p.wire(), "+", "%20") }

// An account is a sandbox, as a client of ROS has it.
type account struct {
	*rig.Sandbox
	t          *testing.T
	server     *rig.Server
	id, secret string
}

func open(t *testing.T, settings string) *account { return openOn(t, rig.Shared(t), settings) }

func openOn(t *testing.T, server *rig.Server, settings string) *account {
	s := server.Sandbox(settings)
	return &account{Sandbox: s, t: t, server: server, id: s.Env["ALIBABA_CLOUD_ACCESS_KEY_ID"], secret: s.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]}
}

// A request is signed, and can be changed before it is sent, or sent twice.
type request struct {
	action, method string
	query, form    params
	header         http.Header
}

func date(offset time.Duration) string { return time.Now().Add(offset).UTC().Format(time.RFC3339) }

// v1 puts everything into the query of a GET, or into the form of a POST.
func (a *account) v1(method, action string, p params) *request {
	all := params{
		"Action": action, "Version": "2019-09-10", "Format": "JSON", "RegionId": region, "AccessKeyId": a.id,
		"Timestamp": date(0), "SignatureNonce": uuid.NewString(), "SignatureMethod": "HMAC-SHA1", "SignatureVersion": "1.0",
	}
	maps.Copy(all, p)
	all["Signature"] = signV1(a.secret+"&", method, all)
	r := &request{action: action, method: method, header: http.Header{}, form: all}
	if method == http.MethodGet {
		r.query, r.form = all, nil
	}
	return r
}

func signV1(key, method string, p params) string {
	p = p.with()
	delete(p, "Signature")
	mac := hmac.New(sha1.New, []byte(key))
	mac.Write([]byte(method + "&%2F&" + url.QueryEscape(p.canonical())))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// v3 puts the template into the form and the rest into the query, as the SDK does. Headers replace the usual ones.
func (a *account) v3(action string, p params, headers ...string) *request {
	r := &request{action: action, method: http.MethodPost, header: http.Header{}, query: params{"RegionId": region}}
	maps.Copy(r.query, p)
	if body, ok := r.query["TemplateBody"]; ok {
		r.form = params{"TemplateBody": body}
		delete(r.query, "TemplateBody")
	}
	bodyHash := fmt.Sprintf("%x", sha256.Sum256([]byte(r.form.wire())))
	signed := params{
		"host": strings.TrimPrefix(a.server.URL, "http://"), "x-acs-action": action, "x-acs-content-sha256": bodyHash,
		"x-acs-date": date(0), "x-acs-signature-nonce": uuid.NewString(), "x-acs-version": "2019-09-10",
	}.with(headers...)
	const names = "host;x-acs-action;x-acs-content-sha256;x-acs-date;x-acs-signature-nonce;x-acs-version"
	canonical := "POST\n/\n" + r.query.canonical() + "\n"
	for name := range strings.SplitSeq(names, ";") {
		canonical += name + ":" + signed[name] + "\n"
		r.header.Set(name, signed[name])
	}
	mac := hmac.New(sha256.New, []byte(a.secret))
	fmt.Fprintf(mac, "ACS3-HMAC-SHA256\n%x", sha256.Sum256([]byte(canonical+"\n"+names+"\n"+bodyHash)))
	r.header.Set("Authorization", fmt.Sprintf("ACS3-HMAC-SHA256 Credential=%s,SignedHeaders=%s,Signature=%x", a.id, names, mac.Sum(nil)))
	return r
}

// try sends a request on a connection of its own, and holds the answer against the spec. It is safe in any goroutine.
func (a *account) try(r *request) (*answer, error) {
	sent, err := http.NewRequestWithContext(a.t.Context(), r.method, a.server.URL+"/?"+r.query.wire(), strings.NewReader(r.form.wire()))
	if err != nil {
		return nil, err
	}
	if sent.Header = r.header.Clone(); r.form != nil && sent.Header.Get("Content-Type") == "" {
		sent.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(sent)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	path := contract().Spec.Paths.Value("/#Action=" + r.action)
	if path == nil { // the answer must be an error, and those are the same for all actions
		path = contract().Spec.Paths.Value("/#Action=GetStack")
	}
	if response.StatusCode != http.StatusMethodNotAllowed { // which no operation of a spec can list
		assert.NoError(a.t, openapi3filter.ValidateResponse(a.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: sent, Route: &routers.Route{Spec: contract().Spec, Operation: path.Post}},
			Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}), "%s", body)
	}
	got := &answer{t: a.t, status: response.StatusCode, header: response.Header, body: string(body)}
	assert.NoError(a.t, json.Unmarshal(body, got))
	assert.Equal(a.t, response.Header.Get("X-Request-Id"), got.RequestID)
	return got, nil
}

func (a *account) send(r *request) *answer {
	a.t.Helper()
	got, err := a.try(r)
	require.NoError(a.t, err)
	return got
}

func (a *account) call(action string, p params) *answer {
	a.t.Helper()
	return a.send(a.v3(action, p))
}

// lose makes a call whose answer a fault keeps from arriving.
func (a *account) lose(action string, p params) {
	a.t.Helper()
	_, err := a.try(a.v3(action, p))
	require.Error(a.t, err)
}

// An answer has the fields of every reply.
type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string

	RequestID, Code, Message                 string
	StackID, StackName, Status, StatusReason string
	Description, CreateTime, UpdateTime      string
	Parameters                               []struct{ ParameterKey, ParameterValue string }
	Outputs                                  []struct{ OutputKey, OutputValue string }
	Tags                                     []struct{ Key, Value string }
	Stacks                                   []struct{ StackID, StackName string }
	Resources, Events                        []standing
	TotalCount, PageNumber, PageSize         int
}

type standing struct{ LogicalResourceID, PhysicalResourceID, ResourceType, Status, StatusReason, CreateTime string }

func (r *answer) ok() *answer {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, r.status, r.body)
	require.Empty(r.t, r.Code)
	return r
}

// refused requires an error, and returns its message.
func (r *answer) refused(status int, code string) string {
	r.t.Helper()
	require.Equal(r.t, code, r.Code, r.body)
	require.Equal(r.t, status, r.status, r.body)
	return r.Message
}

func (r *answer) output(key string) string {
	r.t.Helper()
	for _, o := range r.Outputs {
		if o.OutputKey == key {
			return o.OutputValue
		}
	}
	require.Failf(r.t, "no such output", "%s in %s", key, r.body)
	return ""
}

func (a *account) create(template string, more ...string) string {
	a.t.Helper()
	return a.call("CreateStack", params{"StackName": "site", "TemplateBody": template}.with(more...)).ok().StackID
}

func (a *account) update(id, template string, more ...string) *answer {
	a.t.Helper()
	return a.call("UpdateStack", params{"StackId": id, "TemplateBody": template}.with(more...))
}

// expect reads a stack, which must have the status.
func (a *account) expect(id, status string) *answer {
	a.t.Helper()
	got := a.call("GetStack", params{"StackId": id}).ok()
	require.Equal(a.t, status, got.Status, got.StatusReason)
	return got
}

func (a *account) stacks() int {
	a.t.Helper()
	return a.call("ListStacks", nil).ok().TotalCount
}

// physical maps a stack's logical ids to those of the cloud API.
func (a *account) physical(id string) map[string]string {
	a.t.Helper()
	ids := map[string]string{}
	for _, r := range a.call("ListStackResources", params{"StackId": id}).ok().Resources {
		ids[r.LogicalResourceID] = r.PhysicalResourceID
	}
	return ids
}

// history is the last 50 events, oldest first, each as "name status".
func (a *account) history(id string, more ...string) (lines []string) {
	a.t.Helper()
	for _, e := range a.call("ListStackEvents", params{"StackId": id, "PageSize": "50"}.with(more...)).ok().Events {
		lines = append([]string{e.LogicalResourceID + " " + e.Status}, lines...)
	}
	return lines
}

// inCloud counts what the cloud API has of the five types.
func (a *account) inCloud() (count int) {
	a.t.Helper()
	for _, path := range []string{networks, subnets, securityGroups, volumes, instances} {
		count += a.Cloud.Count(path)
	}
	return count
}
