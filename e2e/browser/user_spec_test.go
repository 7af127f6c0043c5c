package browser_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const (
	parcels      = "--spec=testdata/parcels.yaml"
	liveStatus   = ".live-responses-table .response .response-col_status"
	liveResponse = ".live-responses-table .response"
)

// userDocs opens the first page of /docs, for a new sandbox.
func userDocs(t *testing.T, flags ...string) (*rig.Server, *rig.Sandbox, *tab) {
	t.Helper()
	testenv.Slow(t)
	server := rig.Serve(t, flags...)
	sandbox := server.Sandbox("")
	return server, sandbox, open(t, server.URL, "/docs?sandbox="+sandbox.ID)
}

func TestTheUsersSpecIsShownAsTextAndExecuteReachesItsMock(t *testing.T) {
	t.Parallel()
	server, sandbox, b := userDocs(t, parcels, "--log-level=debug")
	b.shows(`nav[aria-label="API"] a`, "<i>Parcels</i>", "Cloud", "Admin", "Azure", "ROS", "GREM")
	b.click(".intro summary")
	b.shows(".intro .description", `Sends parcels. <img src="/bait/html"> !logo <script>document.title = "ran"</script>`)
	b.shows(".intro .description strong", "parcels")
	b.shows(".intro .description", "post Parcels by post. A long story.")
	assert.Equal(t, []string{"Parcels by post."}, b.texts(".opblock-tag p"))
	b.click(".btn.authorize")
	b.shows(".auth-container h4", "login (http, Bearer)", "openid (http, Bearer)")
	b.click(".close-modal")

	b.try("sendParcel")
	b.shows(".opblock-description", "Give a <b>weight</b>, as in <grams>. !scales")
	b.shows(".retry", "O · key optional")
	b.until(valueOf(`[data-param-name="Parcel-Token"] input`) + ".length === 36")
	b.checkLayout("docs-yours")
	b.execute(sandbox)
	b.shows(liveStatus, "201")
	b.shows(liveResponse, `"grams": 20`)
	b.shows(".curl-command", "'"+sandbox.Env["ONCEPLANE_API_URL"]+"/parcels'")
	assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(sandbox)))
	b.shows(".outcome .mark", "replayed")

	for _, fault := range []string{"drop_after", "truncate"} {
		before := len(sandbox.Journal())
		sandbox.Arm("sendParcel", fault)
		b.click(".execute")
		b.shows(".outcome .mark", "lost")
		assert.Len(t, b.execute(sandbox), before+2, "the browser resends nothing by itself")
	}
	b.try("buyStamps")
	entries := b.execute(sandbox)
	assert.Equal(t, "price=1.10&colour=red&colour=blue", entries[len(entries)-1].Request.Body)
	b.shows(liveStatus, "204")
	assert.NotContains(t, server.Log(), "bait")

	b.visit("/")
	b.shows(`#your-apis p:has(a[href$="yours.json"])`, "Spec JSON serves testdata/parcels.yaml")
}

func TestExecuteSendsAFormOfSwagger2(t *testing.T) {
	t.Parallel()
	_, sandbox, b := userDocs(t, "--spec=testdata/swagger.yaml")
	b.try("sendLetter")
	b.shows(".retry", "N · runs every time")
	assert.Equal(t, "/v1/letters", b.execute(sandbox)[0].Path)
	b.shows(liveResponse, `"text": "Dear all"`)
}

func TestExecuteReachesAnUpstreamThatAllowsNoOtherOrigin(t *testing.T) {
	t.Parallel()
	received := make(chan *http.Request, 10)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received <- r
		http.SetCookie(w, &http.Cookie{Name: "from", Value: "upstream", Path: "/"})
		w.Header().Set("X-Request-Id", "the upstream's own")
		http.Redirect(w, r, "/bait/label", http.StatusFound)
	}))
	t.Cleanup(upstream.Close)
	server, sandbox, b := userDocs(t, parcels, "--upstream="+upstream.URL+"/staging", "--log-level=debug")
	b.script(`document.cookie = "of=console; path=/"`)

	b.try("getLabel")
	b.click(".execute")

	b.shows(liveStatus, "302")
	b.shows(liveResponse, "location: /bait/label")
	b.shows(".curl-command", "'"+sandbox.Env["ONCEPLANE_API_URL"]+"/label'")
	require.Len(t, received, 1)
	r := <-received
	assert.Equal(t, "GET /staging/label", r.Method+" "+r.RequestURI)
	assert.Empty(t, r.Cookies())
	assert.Equal(t, "of=console", eval[string](b, "document.cookie"))
	assert.NotContains(t, server.Log(), "bait")

	b.try("sendParcel")
	assert.Len(t, b.execute(sandbox), 2, "the page finds the request in the journal")
}

func TestTheUsersSpecAndExecuteNeedTheConsolesToken(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, parcels, "--admin-token=kept-private", "--api-token=pc_kept_private")
	ask := func(route string, options ...rig.Option) *rig.Answer {
		method, path, _ := strings.Cut(route, " ")
		return fetch(t, method, server.URL+path, "", options...)
	}
	admin := rig.Header("Authorization", "Bearer kept-private")
	method := rig.Header("Onceplane-Method", "GET")
	path := rig.Header("Onceplane-Path", "/v2/parcels/7")

	for _, route := range []string{"GET /docs?api=yours", "GET /docs/yours.json", "POST /docs/execute"} {
		ask(route, method, path).Is(http.StatusUnauthorized)
		ask(route, method, path, admin).Is(http.StatusOK)
	}
	assert.NotContains(t, string(ask("GET /docs").Body), "Parcels")
	assert.Contains(t, string(ask("GET /openapi.json", admin).Body), "createVolume")
	assert.Contains(t, string(ask("POST /docs/execute", admin).Body), "This route is for Execute",
		"a form on another site could send this")
	journal := string(ask("GET /_onceplane/sandboxes/default/journal", admin).Body)
	assert.Contains(t, journal, "getParcel")
	assert.NotContains(t, journal, "Authorization", "the admin token stays with the console")
}

func TestPublishedSpecsCanBeReadAndExecuted(t *testing.T) {
	for file, create := range map[string]string{
		"hetzner.json": "create_network", "netlify.yaml": "createSite", "digitalocean.tar.gz": "droplets_create",
	} {
		t.Run(file, func(t *testing.T) {
			testenv.Slow(t)
			_, sandbox, b := userDocs(t, "--spec="+testenv.Spec(t, file))
			b.until(`document.querySelector(".opblock") !== null`)
			b.try(create)
			assert.Greater(t, len(eval[string](b, valueOf(".body-param__text"))), len("{}"))
			b.click(".execute")
			b.until(`document.querySelector(".outcome, .errors-wrapper, .validation-errors") !== null`)
			assert.Empty(t, b.texts(".errors-wrapper, .validation-errors"))
			entries := sandbox.Journal()
			require.Len(t, entries, 1)
			assert.True(t, entries[0].Committed, entries[0].Response.Body)
		})
	}
}
