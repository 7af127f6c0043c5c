package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const hosting = "../daily/testdata/hosting.yaml"

// newShop returns the URL of an upstream that makes a new order or refund of each POST, and has nothing else.
func newShop(t *testing.T) string {
	var made atomic.Int64
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		prefix := "ord"
		if strings.HasSuffix(r.URL.Path, "/refunds") {
			prefix = "ref"
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": "%s_%d"}`, prefix, made.Add(1))
	}))
	t.Cleanup(shop.Close)
	return shop.URL
}

// serveUserAPI returns a sandbox of a new server, with a client of the API whose URL is in the variable.
func serveUserAPI(t *testing.T, variable string, flags ...string) (*rig.Server, mockWorld) {
	testenv.Slow(t)
	server := rig.Serve(t, flags...)
	w := worldOn(server)
	once := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // or Go would resend a lost request
	return server, mockWorld{w, &rig.Client{T: t, Base: w.Env[variable], HTTP: once}}
}

// runCopied runs the first command that the part of the page offers to copy.
func (b *tab) runCopied(selector string) {
	b.t.Helper()
	testenv.Program(b.t, "curl")
	command := eval[string](b, fmt.Sprintf("document.querySelector(%q).textContent", selector+" .copy pre"))
	output, err := exec.CommandContext(b.t.Context(), "sh", "-c", command+" --retry-delay 1 --noproxy '*'").CombinedOutput()
	require.NoError(b.t, err, "%s\n%s", command, output)
}

func (b *tab) arm(operation string) {
	b.t.Helper()
	b.paste("#arm [name=operation]", operation)
	b.follow("[value=arm]")
}

func (b *tab) offeredOperations() []string {
	return eval[[]string](b, `Array.from(document.querySelectorAll("#operation-names option"), (option) => option.value)`)
}

func TestWithSeveralAPIsTheFirstStepsAreOnTheUsersOwn(t *testing.T) {
	t.Parallel()
	spec, err := filepath.Abs(hosting)
	require.NoError(t, err)
	config := filepath.Join(t.TempDir(), "onceplane.yaml")
	text := fmt.Sprintf("apis:\n  hosting: {spec: %q}\n  shop: {upstream: %q}\n", spec, newShop(t))
	rig.WriteFile(t, config, text)
	server, w := serveUserAPI(t, "ONCEPLANE_API_URL_HOSTING", "--config", config)
	assert.Regexp(t, `(?s)hosting +http.*shop +http.*console.*fault 'hosting createServer' drop_after.*/v1/servers.*built-in cloud`,
		server.Greeting)

	b := open(t, server.URL, "/?sandbox="+w.ID)
	b.shows("#about", "a cloud control plane to run locally")
	b.shows("#your-apis p", "hosting "+w.api.Base+" Spec JSON serves", "shop "+w.Env["ONCEPLANE_API_URL_SHOP"]+" forwards to")
	assert.NotContains(t, b.texts("main")[0], "volume/volumes")
	b.checkLayout("start-apis")

	b.follow(`nav a[href$="/contract"]`)
	b.shows(".empty", "No request yet to an API that has a spec")
	b.follow(`nav a[href$="/controls"]`)
	b.shows("main", "Nothing on this page saves, copies or deletes what your upstream has stored")
	b.follow(`.bar a[href*="/docs"]`)
	b.shows("#without-spec", "There is no spec to show for shop. Start")
	b.follow(".brand")

	b.follow("#steps-hosting [value=arm]")
	b.shows("#verdict form", "drop_after on hosting createServer")
	b.checkLayout("timeline-apis-empty")
	b.runCopied("#steps-hosting")
	b.shows(attempts, "executed 201 1 server", "replayed 201")

	b.follow(`nav a[href$="/contract"]`)
	b.shows("#contract h2", "Nothing was checked for shop", "Violations", "Coverage of hosting")

	w.add("/servers/"+w.add("/servers", "web", "")+"/backups", "nightly", "")
	b.follow(`nav a[href$="/state"]`)
	b.shows("td.id", "/servers/", "/servers/", "/backups/")
	b.checkLayout("state-apis")

	// The mock's spec gives addNetwork no key, so this may be a duplicate. The shop's is a sure one.
	for _, retry := range []struct{ operation, url, secondKey string }{
		{"hosting addNetwork", w.api.Base + "/networks", "first"},
		{"shop POST /orders", w.Env["ONCEPLANE_API_URL_SHOP"] + "/orders", "second"},
	} {
		w.Arm(retry.operation, "error_after")
		w.api.Post(retry.url, `{"name": "twice"}`, rig.Key("first"))
		w.api.Post(retry.url, `{"name": "twice"}`, rig.Key(retry.secondKey))
	}
	b.follow(`nav a[href$="/timeline"]`)
	b.shows("#verdict .spread", "fail Also, it is not known whether hosting addNetwork ran twice")
}

func TestTheFirstRequestToEachSampleSpecIsServed(t *testing.T) {
	for _, file := range sampleSpecs {
		t.Run(file, func(t *testing.T) {
			server, w := serveUserAPI(t, "ONCEPLANE_API_URL", sampleSpec(t, file))
			open(t, server.URL, "/?sandbox="+w.ID).runCopied("#first")
			entries := w.Journal()
			require.Len(t, entries, 1)
			assert.True(t, entries[0].Committed, "%s %s: %s", entries[0].Path, entries[0].Request.Body, entries[0].Response.Body)
			t.Log(entries[0].Path, entries[0].Request.Body)
		})
	}
}

func TestEveryPageIsAboutAnUpstreamThatHasNoSpec(t *testing.T) {
	t.Parallel()
	server, w := serveUserAPI(t, "ONCEPLANE_API_URL", "--upstream", newShop(t)+"/v1")
	b := open(t, server.URL, "/?sandbox="+w.ID)
	b.shows(".first-steps .copy pre", w.api.Base+"/YOUR/PATH")
	b.checkLayout("start-upstream")

	b.follow(`nav a[href$="/controls"]`)
	assert.Empty(t, b.offeredOperations())
	assert.Subset(t, b.texts(".kinds code"), []string{"drop_after", "error_during"})
	assert.NotContains(t, b.texts(".kinds code"), "fail_operation")
	b.arm("/orders")
	b.shows(".problem", "needs its method")
	b.arm("post /orders")
	b.arm("POST /v1/orders/ord_1/refunds")
	b.arm("POST /oauth/token")
	w.api.Lose("/orders", "{}")
	w.api.Post("/orders", "{}").Is(http.StatusCreated)
	w.api.Lose("/orders/ord_2/refunds", "{}")
	w.api.Get("/nothing").Is(http.StatusNotFound)
	w.api.Base = strings.TrimSuffix(w.api.Base, "/v1")
	w.api.Lose("/oauth/token", "{}")
	b.shows("#faults form",
		"POST /v1/orders fired 1 of 1", "POST /v1/orders/{id}/refunds fired 1 of 1", "/oauth/token fired 1 of 1")
	assert.Contains(t, b.offeredOperations(), "POST /v1/orders")
	b.checkLayout("controls-upstream")

	b.follow(`nav a[href$="/contract"]`)
	b.shows("#contract h2", "Nothing was checked for upstream")
	assert.NotRegexp(t, `violation|Coverage|called`, b.texts("#contract")[0])
	b.checkLayout("contract-upstream")
	printed := rig.Run(t, "contract", "--url", server.URL, "--sandbox", w.ID).Stdout
	assert.Regexp(t, "^Nothing was checked for upstream", printed)

	b.follow(`#contract a[href$="operation=POST+%2Fv1%2Forders"]`)
	b.shows(attempts, "1 order ord_1", "1 order ord_2")
	b.checkLayout("timeline-upstream")

	b.search("ord_2")
	b.shows("#found tbody tr", "ord_2 on your upstream")
	b.follow("#found a")
	b.shows(requests, "POST /v1/orders/{id}/refunds", "POST /v1/orders")
	b.checkLayout("resource-upstream")
	for _, page := range []string{"state", "operations", "topology"} {
		b.visit("/console/" + w.ID + "/" + page)
		b.shows(".empty", "Your upstream keeps its own state")
	}
	b.follow(`.bar a[href*="/docs"]`)
	b.shows("#without-spec", "There is no spec to show for upstream. This page has a built-in API.")
}

func TestAFaultOnAPathFindsTheOperationThatTheSpecNames(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"mock": nil, "upstream": {"--upstream", newShop(t) + "/staging"}} {
		t.Run(name, func(t *testing.T) {
			_, w := serveUserAPI(t, "ONCEPLANE_API_URL", append(flags, "--spec", hosting)...)
			b := w.open(t, "controls")
			assert.Contains(t, b.offeredOperations(), "createServer")
			assert.NotContains(t, b.offeredOperations(), "createVolume")
			b.paste("#arm [name=operation]", "listServers")
			assert.Contains(t, b.texts(".kinds code"), "stale_read")
			assert.NotContains(t, b.texts(".kinds code"), "error_during")

			b.arm("createServr")
			b.shows(".problem", "createServer")
			b.arm("post /servers")
			b.arm("POST " + w.api.Base + "/servers/7/reboot")
			b.arm("DELETE /servers/{server_id}")
			w.api.Lose("/servers", `{"name": "web"}`, rig.NewKey())
			b.shows("#faults form", "createServer fired 1 of 1", "rebootServer fired 0", "deleteServer fired 0")
		})
	}
}

func TestStateHasAListForEachCollectionOfAMockAndNoChanceLinks(t *testing.T) {
	t.Parallel()
	_, w := serveUserAPI(t, "ONCEPLANE_API_URL", "--spec", "testdata/pets.yaml")
	pet := w.add("/pets", "Rex", `, "status": "sold"`)
	for i := range 6 {
		w.add("/pets", fmt.Sprint("pup-", i), `, "status": "available"`)
	}
	w.add("/users", "Ann", `, "phone": "%s", "carpet": %[1]s, "petCount": %[1]s`, pet)
	w.add("/orders", "first", `, "petId": %s, "quantity": %[1]s, "status": "placed"`, pet)

	b := w.open(t, "state")
	b.shows("#service-mock a", "order 1", "pet 7", "user 1")
	b.shows(`[id="type-/orders"] tr`, "mock / order /orders", "first ● placed")
	b.checkLayout("state-mock")
	b.follow(`#service-mock a[title="/pets"]`)
	b.shows("h1", "Resources: pet")
	b.fill("[name=status]", "sold")
	b.shows("tbody tr", "Rex ● sold")

	b.follow("td.id a")
	b.shows("#referred-by tr", "order first ● placed petId")
	b.shows(requests, "addPet")
	b.follow(`a[href*="topology#"]`)
	b.shows("#group-user .node", "user Ann")
}
