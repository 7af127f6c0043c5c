package console_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/internal/testenv"
)

// call posts to the cloud API.
func (s site) call(path, key, body string) answer {
	s.t.Helper()
	a := s.post("/api/v1/scopes/demo"+path, body,
		"Authorization", "Bearer "+s.APIToken(), "Content-Type", "application/json", "Idempotency-Key", key)
	require.Less(s.t, a.status, http.StatusBadRequest, a.body)
	return a
}

func (a answer) member(name string) string { return a.find(`"` + name + `":"([^"]+)"`)[0] }

func TestEveryKindOfIdIsFound(t *testing.T) {
	t.Run("memory", func(t *testing.T) { findEveryKind(t, start(t, onceplane.Config{})) })
	t.Run("postgres", func(t *testing.T) { findEveryKind(t, start(t, onceplane.Config{DB: testenv.Postgres(t)})) })
}

func findEveryKind(t *testing.T, s site) {
	network := s.call("/network/networks", "n", `{"name": "100% <backend>"}`).member("resource_id")
	subnet := s.call("/network/subnets", "s", `{"name": "app", "cidr": "10.0.1.0/24", "network_id": "`+network+`"}`).member("resource_id")
	created := s.call("/network/interfaces", "my-key", `{"name": "eth", "ip_address": "10.0.1.77", "subnet_id": "`+subnet+`"}`)
	id, page := created.member("resource_id"), "/console/default/resource?id="
	channel := s.call("/notifications/channels", "c", `{"name": "ops", "type": "email", "target": "ops@example.com"}`).member("id")
	s.call("/notifications/channels/"+channel+"/actions/send-test", "t", "")
	message := s.get("/_onceplane/sandboxes/default/outbox").member("id")

	found := func(text string) []string {
		a := s.get("/console/default/find?q=" + url.QueryEscape(text))
		require.Equal(t, http.StatusOK, a.status, text)
		_, a.body, _ = strings.Cut(a.body, "<main")
		return a.find(`href="([^"]+)"`)
	}
	for text, want := range map[string]string{
		id:                                 page + id,
		strings.ToUpper(id):                page + id,
		` "` + id + `",`:                   page + id,
		id[:8]:                             page + id,
		"10.0.1.77":                        page + id,
		"100% <backend>":                   page + network,
		"small":                            page + "small",
		created.member("id"):               page + id,
		created.header.Get("Location"):     page + id,
		created.header.Get("X-Request-Id"): page + id,
		"my-key":                           page + id,
		message:                            "/console/default/outbox#message-" + message,
		"demo":                             "/console/default/state",
	} {
		assert.Contains(t, found(text), want, text)
	}
	for _, text := range []string{"", "%%%%", "________", "\x00", "\xff", "10.0.1.7", strings.Repeat("x", 100_000)} {
		assert.Empty(t, found(text), "%.20q", text)
	}

	assert.Equal(t, []string{network, id}, s.get(page+subnet).find(`title="([0-9a-f-]{36})"><bdi>`))
	assert.Contains(t, s.get(page+subnet).body, "createSubnet</th>")
	assert.Equal(t, http.StatusNotFound, s.get(page+"%00").status)
	assert.Equal(t, http.StatusOK, s.get("/console/default/topology").status)
}

func TestAMocksObjectIsFoundByItsIDInAnyCase(t *testing.T) {
	spec := filepath.Join(t.TempDir(), "buckets.json")
	const bucket = `{"content": {"application/json": {"schema": {"type": "object", "properties": {"name": {"type": "string"}}}}}, "description": ""}`
	require.NoError(t, os.WriteFile(spec, []byte(`{"openapi": "3.0.3", "info": {"title": "", "version": ""}, "paths": {"/buckets/{name}": {
		"parameters": [{"name": "name", "in": "path", "required": true, "schema": {"type": "string"}}],
		"get": {"responses": {"200": `+bucket+`}}, "put": {"requestBody": `+bucket+`, "responses": {"200": `+bucket+`}}}}}`), 0o600))
	for name, database := range map[string]func(testing.TB) string{"memory": func(testing.TB) string { return "" }, "postgres": testenv.Postgres} {
		t.Run(name, func(t *testing.T) {
			s := start(t, onceplane.Config{Spec: spec, DB: database(t)})
			put, err := http.NewRequestWithContext(t.Context(), http.MethodPut, s.APIURL()+"/buckets/MyBucketOne", strings.NewReader("{}"))
			require.NoError(t, err)
			put.Header.Set("Content-Type", "application/json")
			response, err := http.DefaultClient.Do(put)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())

			for _, text := range []string{"MyBucketOne", "mybucketone", "MYBUCK"} {
				assert.Contains(t, s.get("/console/default/find?q="+text).body, "resource?id=%2Fbuckets%2FMyBucketOne", text)
			}
		})
	}
}
