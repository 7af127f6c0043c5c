package upstream_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// send returns a status of 0 if no response came.
func send(t *testing.T, method, url, body string) (status int, text string) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	if !strings.Contains(url, "/_onceplane/") && method == http.MethodPost {
		request.Header.Set("X-Api-Key", "SECRET-header")
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(got)
}

type sandbox struct {
	ID  string
	Env map[string]string
}

func (s sandbox) api() string { return s.Env["ONCEPLANE_API_URL"] }

func admin[T any](t *testing.T, server *rig.Server, method, path, body string) (decoded T) {
	t.Helper()
	status, text := send(t, method, server.URL+"/_onceplane/sandboxes"+path, body)
	require.Less(t, status, 300, text)
	require.NoError(t, json.Unmarshal([]byte(text), &decoded))
	return decoded
}

func TestServeGivesEachSandboxAPortAndAVerdict(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	server := rig.Serve(t, "--upstream", shop.URL)
	usual, own := admin[sandbox](t, server, "GET", "/default", ""), admin[sandbox](t, server, "POST", "", "{}")
	assert.Contains(t, server.Greeting, "Point your client at "+usual.api())
	require.NotEqual(t, usual.api(), own.api())

	admin[struct{}](t, server, "POST", "/"+own.ID+"/faults", `{"operation": "POST /orders", "kind": "drop_after"}`)
	var statuses []int
	for _, api := range []string{usual.api(), own.api(), own.api()} {
		status, _ := send(t, "POST", api+"/orders?token=SECRET-query", `{"password": "SECRET-member"}`)
		statuses = append(statuses, status)
	}
	send(t, "POST", own.api()+"/echo", `{"password": "SECRET-member"}`)

	assert.Equal(t, []int{201, 0, 201}, statuses)
	assert.Equal(t, 3, shop.made())
	type verdict struct {
		Result   string
		Findings []finding
	}
	assert.Equal(t, "pass", admin[verdict](t, server, "GET", "/default/verdict", "").Result)
	assert.Equal(t, []string{"unsafe-retry error observed"}, rules(admin[verdict](t, server, "GET", "/"+own.ID+"/verdict", "").Findings))
	assert.Len(t, admin[struct{ Items []struct{} }](t, server, "GET", "/"+own.ID+"/journal?operation=POST+/orders", "").Items, 2)

	_, journal := send(t, "GET", server.URL+"/_onceplane/sandboxes/"+own.ID+"/journal", "")
	_, timeline := send(t, "GET", server.URL+"/console/"+own.ID+"/timeline", "")
	_, echoed := send(t, "GET", server.URL+"/console/"+own.ID+"/timeline?request=3", "")
	assert.Contains(t, timeline, "unsafe-retry")
	assert.Contains(t, timeline, `<option value="POST /orders">`)
	assert.Contains(t, echoed, "&lt;script&gt;alert(1)")
	assert.NotContains(t, timeline+echoed, "<script>alert")
	assert.Contains(t, server.Log(), `operation="POST /orders"`)
	assert.NotRegexp(t, `.{0,60}SECRET-`, journal+timeline+echoed+server.Log())

	status, refusal := send(t, "POST", server.URL+"/_onceplane/sandboxes/default/faults", `{"operation": "POST /orders", "kind": "interrupt"}`)
	assert.Equal(t, http.StatusUnprocessableEntity, status)
	assert.Contains(t, refusal, "inside of a server")
}

func TestWhatIsUnprovenIsInconclusiveInTheVerdictAndTheConsole(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--upstream", newShop(t).URL)
	api := admin[sandbox](t, server, "GET", "/default", "").api()
	admin[struct{}](t, server, "POST", "/default/faults", `{"operation": "POST /notify", "kind": "drop_after"}`)
	send(t, "POST", api+"/notify", "{}")
	send(t, "POST", api+"/notify", "{}")

	result := rig.Run(t, "verdict", "--url", server.URL)
	_, timeline := send(t, "GET", server.URL+"/console/default/timeline", "")

	assert.Equal(t, 2, result.Exit, result.Stderr)
	assert.Contains(t, rig.OneLine(result.Stdout), "--idempotent 'POST /notify'")
	assert.Contains(t, timeline, "inconclusive")
	assert.Contains(t, timeline, "2 attempts, result unknown")
}

func TestASandboxsPortKeepsItsLimitsAndEndsWithIt(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	server := rig.Serve(t, "--upstream", shop.URL)
	own := admin[sandbox](t, server, "POST", "", `{"rate_limit": {"per_second": 0.001, "burst": 1}}`)
	first, _ := send(t, "POST", own.api()+"/orders", "")
	second, _ := send(t, "POST", own.api()+"/orders", "")
	assert.Equal(t, []int{201, 429}, []int{first, second})
	assert.Equal(t, own.api(), admin[sandbox](t, server, "POST", "/"+own.ID+"/reset", "").api())

	address := strings.TrimPrefix(own.api(), "http://")
	assert.Contains(t, rig.Run(t, "serve", "--addr=127.0.0.1:0", "--upstream", shop.URL, "--api-addr", address).Stderr, "choose another --api-addr")
	send(t, "DELETE", server.URL+"/_onceplane/sandboxes/"+own.ID, "")
	assert.Contains(t, rig.Serve(t, "--upstream", shop.URL, "--api-addr", address).Greeting, own.api(), "the port is free again")
	assert.Zero(t, server.Stop(syscall.SIGTERM))
}

func TestAnExposedServerKeepsTheUpstreamOnLoopback(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--upstream", newShop(t).URL+"/v1/", "--public-url=https://lab.test")
	assert.Regexp(t, `upstream +http://127\.0\.0\.1:\d+/v1 `, server.Greeting)
}
