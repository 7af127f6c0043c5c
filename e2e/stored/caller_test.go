package stored_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"net/http"
	"net/url"
	"regexp"
	"strings"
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
		options = append(options, c.signAzure(r.Body))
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

func sign(algorithm func() hash.Hash, key []byte, text string) string {
	mac := hmac.New(algorithm, key)
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func (c *caller) signAzure(body string) rig.Option {
	_, encoded, _ := strings.Cut(c.sandbox.Env["COMMUNICATION_CONNECTION_STRING"], "accesskey=")
	key, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(c.t, err)
	sum := sha256.Sum256([]byte(body))
	date, digest := time.Now().UTC().Format(http.TimeFormat), base64.StdEncoding.EncodeToString(sum[:])
	return func(r *http.Request) {
		r.Header.Set("X-Ms-Date", date)
		r.Header.Set("X-Ms-Content-Sha256", digest)
		r.Header.Set("Authorization", "HMAC-SHA256 SignedHeaders=x-ms-date;host;x-ms-content-sha256&Signature="+
			sign(sha256.New, key, r.Method+"\n"+r.URL.RequestURI()+"\n"+date+";"+r.URL.Host+";"+digest))
	}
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
	query.Set("Signature", sign(sha1.New, []byte(c.sandbox.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]+"&"),
		r.Method+"&%2F&"+url.QueryEscape(strings.ReplaceAll(query.Encode(), "+", "%20"))))
	return query.Encode()
}
