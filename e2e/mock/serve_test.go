package mock_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func defaultClient(t *testing.T, server *rig.Server) client {
	return client{t, regexp.MustCompile(`mock +(\S+)`).FindStringSubmatch(server.Greeting)[1]}
}

func TestObjectsAndKeysSurviveAKillAndAChangedSpec(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	restart := func(old *rig.Server, spec string) (*rig.Server, client) {
		if old != nil {
			old.Stop(os.Kill)
		}
		server := rig.Serve(t, "--db", filepath.Join(dir, "shop.db"), "--spec", spec)
		return server, defaultClient(t, server)
	}
	server, c := restart(nil, shop)
	made := c.do("POST", "/orders", `{"item": "tea", "labels": {"a": "b"}, "gift": true}`, "Idempotency-Key", "a").is(201)
	order, payment := "/orders/"+made.at("order.id"), c.do("POST", "/payments", `{"idempotency_key": "a"}`).at("id")

	changed := strings.NewReplacer("/payments", "/charges", "labels: {type: object, add", "gift: {type: boolean}\n        tags: {type: object, add",
		"coupon, warehouse]", "coupon, warehouse, tracking]").Replace(rig.ReadFile(t, shop))
	server, c = restart(server, write(t, dir, "changed.yaml", changed))
	assert.Equal(t, made.text, c.do("POST", "/orders", `{"item": "tea", "labels": {"a": "b"}, "gift": true}`, "Idempotency-Key", "a").text)
	now := c.do("PATCH", order, `{"quantity": 4}`).is(200)
	assert.Equal(t, "true", now.at("order.gift"))
	assert.NotEmpty(t, now.at("order.tracking"))
	assert.NotContains(t, now.text, "labels")

	_, c = restart(server, shop)
	now = c.get(order)
	assert.Equal(t, "b 4 ready", now.at("order.labels.a")+" "+now.at("order.quantity")+" "+now.at("order.state"))
	assert.Equal(t, []string{payment}, c.get("/payments").each("id"))
}

func TestEachSandboxHasAPortOfItsOwn(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--spec", shop)
	sandbox := server.Sandbox("")
	first, second := defaultClient(t, server), client{t, sandbox.Env["ONCEPLANE_API_URL"]}
	second.get(first.order("tea")).is(404)

	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, second.url+"/orders", nil)
	require.NoError(t, err)
	r.Host = "shop.example"
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusForbidden, response.StatusCode)

	sandbox.Admin.Do("DELETE", "", "").Is(204)
	_, err = second.try("GET", "/orders", "")
	require.Error(t, err)
}

func TestFlagsThatNeedASpecAreRefusedWithoutOne(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"serve", "--overlay", "a.yaml"}, {"check", "--spec-root", ".", "--", "true"}, {"serve", "--api-addr", "127.0.0.1:0"}} {
		result := rig.Run(t, args...)
		assert.NotZero(t, result.Exit)
		assert.Contains(t, result.Stderr, "--spec")
	}
}
