package stored_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

// A request lacks only its credential. For ROS its Path is the query.
type request struct {
	API    string            `json:"api"`
	Method string            `json:"method"`
	Path   string            `json:"path"`
	Header map[string]string `json:"header,omitempty"`
	Body   string            `json:"body,omitempty"`
}

// A caller uses all of one sandbox's APIs.
type caller struct {
	t       *testing.T
	server  *rig.Server
	sandbox admin.Sandbox
}

// origin finds a server's address, which differs from run to run.
var origin = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func (c *caller) send(r request) exchange {
	c.t.Helper()
	client, path := &rig.Client{T: c.t, Base: c.server.URL, HTTP: http.DefaultClient}, r.Path
	var options []rig.Option
	switch r.API {
	case "admin":
		client.Base += "/_onceplane/sandboxes/" + c.sandbox.ID
	case "cloud":
		client.Base, client.Token = client.Base+"/api/v1/scopes/"+c.sandbox.ProjectID, c.sandbox.Token
	case "grem":
		client.Base, client.Token = client.Base+"/api/v1", c.sandbox.Env["GREM_API_KEY"]
	case "azure":
		options = append(options, rig.AzureSignature(c.t, c.sandbox.Env, r.Body))
	case "ros":
		path, options = "/?"+c.signROS(r), append(options, rig.Header("Authorization"))
	}
	for name, value := range r.Header {
		options = append(options, rig.Header(name, value))
	}
	answer := client.Do(r.Method, path, r.Body, options...)
	return exchange{request: r, Status: answer.Status, Answer: origin.ReplaceAll(answer.Body, []byte("http://localhost"))}
}

func (c *caller) advance(by time.Duration) {
	moved := c.send(request{API: "admin", Method: http.MethodPost, Path: "/clock/advance", Body: fmt.Sprintf(`{"seconds": %g}`, by.Seconds())})
	require.Equal(c.t, http.StatusOK, moved.Status)
}

func (c *caller) signROS(r request) string {
	query, err := url.ParseQuery(r.Path)
	require.NoError(c.t, err)
	for name, value := range map[string]string{
		"Version": "2019-09-10", "Format": "JSON", "RegionId": "cn-hangzhou", "AccessKeyId": c.sandbox.Env["ALIBABA_CLOUD_ACCESS_KEY_ID"],
		"Timestamp": time.Now().UTC().Format(time.RFC3339), "SignatureNonce": rand.Text(), "SignatureMethod": "HMAC-SHA1", "SignatureVersion": "1.0",
	} {
		query.Set(name, value)
	}
	query.Set("Signature", rig.ROSSignature(c.sandbox.Env, r.Method, query))
	return query.Encode()
}
