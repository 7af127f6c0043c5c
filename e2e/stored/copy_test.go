package stored_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

func (c *caller) copied() *caller {
	return &caller{t: c.t, server: c.server, sandbox: c.server.Sandbox(`{"from": "` + c.sandbox.ID + `"}`).Sandbox}
}

func TestACopyAndItsSourceDoNotSeeEachOther(t *testing.T) {
	t.Parallel()
	source := writeWorld(t, rig.Serve(t))
	state, changed, untouched := source.export(), &writer{caller: *source.copied()}, source.copied()

	for _, list := range []string{"/keys", "/outbox", "/journal"} {
		path := "/" + changed.sandbox.ID + list
		assert.Zero(t, source.server.Admin().Count(path), path)
		assert.NotZero(t, source.server.Admin().Count("/"+source.sandbox.ID+list), list)
	}
	changed.azure()
	changed.post("cloud", "", "/volume/volumes", `{"name": "own", "size_gb": 1}`)
	changed.post("cloud", "", source.fill("/volume/volumes/{volume}/actions/detach"), "")
	assert.Equal(t, state, source.export())

	source.advance(time.Minute)
	source.server.Admin().Do(http.MethodDelete, "/"+source.sandbox.ID, "").Is(http.StatusNoContent)
	assert.Equal(t, state, untouched.export())
	untouched.expectWorld(source.transcript)
}

func TestNoCredentialOfASourceOpensItsCopy(t *testing.T) {
	t.Parallel()
	source := writeWorld(t, rig.Shared(t))
	for _, other := range []*caller{source.copied(), imported(t, source.server, source.export())} {
		for name, value := range other.sandbox.Env {
			assert.Equal(t, name == "ONCEPLANE_URL", value == source.sandbox.Env[name], name)
		}
		// Some credentials name their sandbox, so each is also tried with the other's name in it.
		rename := strings.NewReplacer(source.sandbox.ID, other.sandbox.ID).Replace
		tokens := []string{"Bearer " + source.sandbox.Token}
		for _, read := range source.reads {
			if token := read.Header["Authorization"]; token != "" {
				tokens = append(tokens, token)
			}
		}
		require.Len(t, tokens, 3, "with an API token and a service account's key")
		listWith := func(c *caller, token string) int {
			return c.send(request{API: "cloud", Method: http.MethodGet, Path: "/volume/volumes", Header: map[string]string{"Authorization": token}}).Status
		}
		for _, token := range tokens {
			assert.Equal(t, http.StatusOK, listWith(&source.caller, token))
			assert.Contains(t, []int{401, 403, 404}, listWith(other, token))
			assert.Contains(t, []int{401, 403, 404}, listWith(other, rename(token)))
		}
		assert.Contains(t, []int{401, 403, 404}, listWith(&source.caller, "Bearer "+other.sandbox.Token))

		mixed := &caller{t: t, server: source.server, sandbox: admin.Sandbox{Env: maps.Clone(other.sandbox.Env)}}
		mixed.sandbox.Env["GREM_API_KEY"] = rename(source.sandbox.Env["GREM_API_KEY"])
		mixed.sandbox.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"] = source.sandbox.Env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"]
		for _, r := range []request{{API: "grem", Method: http.MethodGet, Path: "/leads"}, {API: "ros", Method: http.MethodGet, Path: "Action=ListStacks"}} {
			assert.Equal(t, http.StatusOK, other.send(r).Status)
			assert.Equal(t, 4, mixed.send(r).Status/100, r.API)
		}
	}
}
