package daily_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/lab/wire"
)

// behind returns a user of an upstream that the spec describes.
func behind(t *testing.T, handler http.Handler) user {
	upstream := httptest.NewServer(handler)
	t.Cleanup(upstream.Close)
	return newUser(t, rig.Serve(t, "--upstream", upstream.URL+"/v1", "--spec", hosting), "")
}

// answering sends JSON whole or in two chunks, and compressed or not.
func answering(status int, body string, how ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		var out io.Writer = w
		if w.Header().Set("Content-Type", "application/json"); slices.Contains(how, "gzip") {
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			defer packed.Close()
			out = packed
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(out, body[:len(body)/2])
		if slices.Contains(how, "chunks") {
			_ = http.NewResponseController(w).Flush()
		}
		_, _ = io.WriteString(out, body[len(body)/2:])
	}
}

const webJSON = `{"id": 7, "name": "web", "labels": {"team": "db"}}`

func TestAClientsMistakesAreTheSameOnAMockAndOnAnUpstream(t *testing.T) {
	t.Parallel()
	upstream := http.NewServeMux()
	upstream.Handle("GET /v1/servers", answering(http.StatusOK, `{"servers": [`+webJSON+`]}`))
	upstream.Handle("POST /v1/servers", answering(http.StatusCreated, webJSON))
	mocked := newUser(t, rig.Serve(t, "--spec", hosting), "")

	for _, u := range []user{mocked, behind(t, upstream)} {
		server := u.make("/servers", `{"name": "web", "cores": null}`)
		u.api.Get("/servers?limit=5&ids=1&ids=2&labels[team]=db&auth=hunter2hunter2")
		u.api.Get("/servers?ids[]=1")
		u.api.Get("/servers/1")
		assert.Contains(t, u.exits(0, "contract"), "3 of 11 operations called, 0 violations")

		u.api.Get("/servers?limt=5").Is(http.StatusOK)
		u.api.Get("/servers?order=name").Is(http.StatusOK)
		u.api.Get("/servers?limit=0")
		u.api.Get("/servrs")
		u.api.Post("/servers", `{"name": "web", "cores": "two"}`, rig.NewKey())
		u.api.Post("/servers", `{"name": "web"}`)
		u.api.Post(server+"/reboot", "")
		assert.Equal(t, []string{
			`unknown-parameter on listServers: There is no parameter "limt"; did you mean limit?`,
			`deprecated on listServers: The parameter order is deprecated.`,
			`invalid-request on listServers: limit: must be at least 1.`,
			`unknown-route: There is no route GET /v1/servrs. The nearest is GET /v1/servers.`,
			`invalid-request on createServer: cores: must be an integer.`,
			`invalid-request on createServer: Idempotency-Key: is required.`,
			`deprecated on rebootServer: The operation is deprecated.`,
		}, u.Violations())
		assert.Contains(t, u.exits(1, "contract"), "4 of 11 operations called, 7 violations")
	}
}

func TestAnUpstreamsResponseIsHeldAgainstTheSpec(t *testing.T) {
	t.Parallel()
	const (
		wrong = `{"servers": [` + webJSON + `, {"id": "8", "name": "db"}]}`
		flaw  = "In the 200, body.servers.*.id: must be an integer."
	)
	long := `{"servers": [` + strings.Repeat(webJSON+",", 2000) + `{"id": 8}]}`
	answers := make(chan http.HandlerFunc, 1)
	u := behind(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (<-answers)(w, r) }))

	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   string
	}{
		"right":                      {answering(200, `{"servers": [`+webJSON+`], "more": true}`), ""},
		"an error that is unlisted":  {answering(503, `{"message": "later"}`), ""},
		"too long to judge":          {answering(200, `{"servers": [`+strings.Repeat(webJSON+",", 40_000)+webJSON+`]}`), ""},
		"a watch, as several values": {answering(200, `{"servers": []} {"servers": []}`, "chunks"), ""},
		"a wrong type":               {answering(200, wrong), flaw},
		"compressed":                 {answering(200, wrong, "gzip"), flaw},
		"in chunks":                  {answering(200, wrong, "chunks"), flaw},
		"long":                       {answering(200, long, "chunks", "gzip"), "In the 200, body.servers.*.name: is required."},
		"cut short":                  {answering(200, `{"servers": [`), "The body of the 200 is not valid JSON."},
		"another success":            {answering(202, `{}`), "The status 202 is not in the spec, which has 200."},
		"a page": {
			func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }, "The 200 is text/html, and the spec has application/json.",
		},
	} {
		u.Admin.Do(http.MethodDelete, "/journal", "")
		answers <- c.answer
		u.api.Get("/servers")
		if c.want == "" {
			assert.Empty(t, u.Violations(), name)
		} else if assert.Equal(t, []string{"invalid-response on listServers: " + c.want}, u.Violations(), name) {
			assert.Contains(t, u.exits(1, "contract"), "invalid-response on listServers, by the server")
		}
	}
}

func TestNewFieldsGrowsAMocksObjectsAndAnUpstreams(t *testing.T) {
	t.Parallel()
	users := map[string]user{"mock": newUser(t, rig.Serve(t, "--spec", hosting), "")}
	for _, how := range []string{"whole", "gzip", "chunks"} {
		upstream := http.NewServeMux()
		upstream.Handle("GET /v1/servers", answering(http.StatusOK, `{"servers": [`+webJSON+`]}`, how))
		upstream.HandleFunc("POST /v1/servers", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.JSONEq(t, `{"name": "web", "labels": {"team": "db"}}`, string(body))
			answering(http.StatusCreated, webJSON, how)(w, r)
		})
		users[how] = behind(t, upstream)
	}
	for name, u := range users {
		u.exits(0, "fault", "*", "new_fields", "--times=2")
		u.make("/servers", `{"name": "web", "labels": {"team": "db"}, "`+wire.NewMember+`": "sent back"}`)

		list := u.api.Get("/servers")
		require.Equal(t, 2, strings.Count(string(list.Body), wire.NewMember), "%s: the page and the server, and not its labels: %s", name, list.Body)
		assert.Equal(t, map[string]string{"team": "db"}, rig.As[struct {
			Servers []struct{ Labels map[string]string }
		}](list).Servers[0].Labels)
		assert.NotContains(t, string(u.api.Get("/servers").Body), wire.NewMember, name)
		assert.Empty(t, u.Violations(), name)
	}
}
