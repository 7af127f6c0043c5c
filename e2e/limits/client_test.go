package limits_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// A client calls all the APIs of a new sandbox. It does not hold answers against a spec, which would take most of the time.
type client struct {
	t           *testing.T
	box         *rig.Sandbox
	root, cloud *rig.Client
	grem, admin *rig.Client
	mocked      *rig.Client // nil until [client.mock] is called

	// again and done are the state of a [repeated] probe.
	again func(i int) *rig.Answer
	done  int
}

func newClient(t *testing.T, server *rig.Server) *client {
	box, transport := server.Sandbox(`{"frozen": true}`), &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	at := func(path, token string) *rig.Client {
		return &rig.Client{T: t, Base: server.URL + path, Token: token, HTTP: &http.Client{Transport: transport}}
	}
	return &client{
		t: t, box: box, root: at("", ""), cloud: at("/api/v1/scopes/"+box.ProjectID, box.Token),
		grem: at("/api/v1", box.Env["GREM_API_KEY"]), admin: at("/_onceplane/sandboxes/"+box.ID, ""),
	}
}

// post sends a keyed write to the cloud API, whose body is formatted.
func (c *client) post(path, body string, args ...any) *rig.Answer {
	return c.cloud.Post(path, fmt.Sprintf(body, args...), rig.NewKey())
}

// create is post for an operation, and returns its resource's id.
func (c *client) create(path, body string, args ...any) string {
	return c.post(path, body, args...).Operation().ResourceID
}

func (c *client) azure(path, body string) *rig.Answer {
	return c.root.Post(path, body, rig.AzureSignature(c.t, c.box.Env, body))
}

// rosForm has the common parameters, and then the given names and values.
func (c *client) rosForm(action string, nameAndValue ...string) url.Values {
	form := url.Values{
		"Action": {action}, "Version": {"2019-09-10"}, "RegionId": {"cn-hangzhou"}, "AccessKeyId": {c.box.Env["ALIBABA_CLOUD_ACCESS_KEY_ID"]},
		"Timestamp": {time.Now().UTC().Format(time.RFC3339)}, "SignatureNonce": {rand.Text()},
	}
	for i := 0; i < len(nameAndValue); i += 2 {
		form.Set(nameAndValue[i], nameAndValue[i+1])
	}
	return form
}

// sendROS puts the signature in the query, so that the body is just the form.
func (c *client) sendROS(form url.Values) *rig.Answer {
	signature := rig.ROSSignature(c.box.Env, http.MethodPost, form)
	return c.root.Post("/?Signature="+url.QueryEscape(signature), form.Encode(), asForm, rig.Header("Authorization"))
}

var asForm = rig.Header("Content-Type", "application/x-www-form-urlencoded")

func (c *client) ros(action string, nameAndValue ...string) *rig.Answer {
	return c.sendROS(c.rosForm(action, nameAndValue...))
}

func letters(n int) string { return strings.Repeat("a", n) }

// padded fills the %s of a text with letters, so that it has n bytes.
func padded(text string, n int) string { return strings.Replace(text, "%s", letters(n-len(text)+2), 1) }

// spaced adds spaces to a JSON text, so that it has n bytes.
func spaced(text string, n int) string { return text + strings.Repeat(" ", n-len(text)) }

// items joins n copies of a text with commas. In each, # is its number from 1.
func items(n int, text string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i+1))
	}
	return strings.Join(all, ",")
}

// nested is n levels of JSON lists.
func nested(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
