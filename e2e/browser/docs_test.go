package browser_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

// try opens an operation as a reader would: by searching for it.
func (b *tab) try(operation string) {
	b.t.Helper()
	b.until(`document.querySelector(".opblock") !== null`)
	b.paste("#search", operation)
	b.until(fmt.Sprintf(`document.querySelector("#found").textContent !== "" && document.querySelector(%q) !== null`, `[id$="-`+operation+`"]`))
	b.click(`[id$="-` + operation + `"] .opblock-summary-method`)
	b.shows(".execute", "Execute")
}

// execute presses the button, and returns the journal once the answer is on the page.
func (b *tab) execute(server *rig.Server) []admin.Entry {
	b.t.Helper()
	journal := func() []admin.Entry { return rig.Read[admin.EntryList](server.Admin(), "/default/journal").Items }
	before := len(journal())
	b.click(".execute")
	require.Eventually(b.t, func() bool { return len(journal()) > before }, patience, patience/2000)
	b.shows(".live-responses-table .response .response-col_status", "")
	b.until(`document.querySelector(".loading-container") === null`)
	return journal()
}

func outcomes(entries []admin.Entry) (all []string) {
	for _, e := range entries {
		all = append(all, string(e.Outcome))
	}
	return all
}

const keyField = `[data-param-name="Idempotency-Key"] input`

func TestACreateSentTwiceFromTheDocsMakesOneVolume(t *testing.T) {
	server := rig.Serve(t)
	b := open(t, server.URL, "/docs")
	b.shows("#operations-volume-createVolume .retry", "R · key required")
	b.look("docs")
	b.try("createVolume")
	key := fmt.Sprintf("document.querySelector(%q).value", keyField)
	b.until(key + ".length === 36")
	first := eval[string](b, key)
	b.look("docs-open")

	b.execute(server)
	assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(server)))
	b.shows(".live-responses-table .response .response-col_status", "202")
	assert.Equal(t, 1, server.Client().Count(volumes))
	eval[bool](b, `document.querySelector(".execute").scrollIntoView({block: "center"}), scrollBy(0, 300), true`)
	b.look("docs-sent")

	b.click(".new-key")
	b.until(fmt.Sprintf("%s !== %q", key, first))
	assert.Equal(t, []string{"executed", "replayed", "read", "executed"}, outcomes(b.execute(server)))
	assert.Equal(t, 2, server.Client().Count(volumes))
}

func TestTheVendorsAPIsCanBeTriedAtOnce(t *testing.T) {
	for api, operation := range map[string]string{"azure": "sendEmail", "ros": "CreateStack", "grem": "expressValuation"} {
		t.Run(api, func(t *testing.T) {
			server := rig.Serve(t)
			b := open(t, server.URL, "/docs?api="+api)
			b.try(operation)
			b.shows(".new-key", "New key")
			b.look("docs-" + api)
			b.execute(server)
			assert.Equal(t, []string{"executed", "replayed"}, outcomes(b.execute(server)), b.texts(".live-responses-table"))
		})
	}
}

func TestEachWriteOfEachSpecShowsItsRetryClass(t *testing.T) {
	server := rig.Serve(t)
	b := open(t, server.URL, "/docs")
	b.shows(`nav[aria-label="API"] a`, "Cloud", "Admin", "Azure", "ROS", "GREM")
	for api, want := range map[string]map[string]string{
		"cloud": {"stopInstance": "O", "updateVolume": "M", "replaceVolumeTags": "T", "rotateTempUrlKey": "N"},
		"admin": {"advanceClock": "N", "resetSandbox": "T"},
		"azure": {"createRoom": "O"},
		"ros":   {"CreateStack": "O", "GetStack": "read"},
		"grem":  {"createLead": "O"},
	} {
		b.follow(`nav a[href$="api=` + api + `"]`)
		b.until(`document.querySelector(".opblock") !== null`)
		classes := eval[map[string]string](b, `Object.fromEntries(Array.from(document.querySelectorAll(".opblock:not(.opblock-get)"),
			(e) => [e.id.split("-").pop(), e.querySelector(".retry")?.dataset.class ?? ""]))`)
		assert.Subset(t, classes, want, api)
		for operation, class := range classes {
			assert.NotEmpty(t, class, operation)
		}
	}
}

func TestSearchFindsOperationsByPathIDOrSummaryInEverySpec(t *testing.T) {
	server := rig.Serve(t)
	b := open(t, server.URL, "/docs")
	b.until(`document.querySelector(".opblock") !== null`)
	b.press("/")
	assert.Equal(t, "search", eval[string](b, "document.activeElement.id"))
	for phrase, want := range map[string]string{"volumes/{id}/tags": "replaceVolumeTags", "STOPinst": "stopInstance", "post create a router": "createRouter"} {
		b.paste("#search", phrase)
		b.shows(".opblock", want)
	}
	b.paste("#search", "emails:send")
	b.shows("#found", "None in Cloud 1 in Azure")
	b.follow("#found a")
	b.shows(".opblock", "sendEmail")
}

func TestAnExposedServersDocsHoldNoCredential(t *testing.T) {
	server := rig.Serve(t, "--public-url=http://onceplane.example", "--api-token=pc_kept_private")
	b := open(t, server.URL, "/docs")
	b.try("listFlavors")
	b.click(".execute")
	b.shows(".live-responses-table .response .response-col_status", fmt.Sprint(http.StatusUnauthorized))
	assert.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), "pc_kept_private")
}
