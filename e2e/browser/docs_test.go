package browser_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// try opens an operation as a reader would: by searching for it.
func (b *tab) try(operation string) {
	b.t.Helper()
	b.until(`document.querySelector(".opblock") !== null`)
	b.paste("#search", operation)
	b.until(`document.querySelector("#found").textContent !== ""`)
	b.click(`[id$="-` + operation + `"] .opblock-summary-method`)
	// Swagger UI shows Execute before it has resolved the operation and filled in its example. A click then does nothing.
	b.until(`document.querySelector(".responses-wrapper") !== null && document.querySelector(".body-param__text")?.value !== ""`)
	b.shows(".execute", "Execute")
}

// errorExamples returns, by status, one member of the example that the open operation shows.
func (b *tab) errorExamples(member string, statuses ...string) map[string]string {
	b.t.Helper()
	found := map[string]string{}
	for _, status := range statuses {
		example := fmt.Sprintf(`document.querySelector('[data-code="%s"] .example').innerText`, status)
		found[status] = eval[string](b, "JSON.parse("+example+")."+member)
	}
	return found
}

func TestEachWriteOfEachSpecShowsItsRetryClass(t *testing.T) {
	t.Parallel()
	b := open(t, rig.Shared(t).URL, "/docs?api=grem")
	b.shows("[id$=-sendChatMessage] .retry", "O · key is clientMessageId")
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
	t.Parallel()
	b := open(t, rig.Shared(t).URL, "/docs")
	b.until(`document.querySelector(".opblock") !== null`)
	b.press("/")
	assert.Equal(t, "search", eval[string](b, "document.activeElement.id"))
	for phrase, want := range map[string]string{
		"volumes/{id}/tags": "replaceVolumeTags", "STOPinst": "stopInstance", "post create a router": "createRouter",
	} {
		b.paste("#search", phrase)
		b.shows(".opblock", want)
		b.shows(".btn.authorize", "Authorize")
	}
	b.paste("#search", "emails:send")
	b.shows("#found", "None in Cloud 1 in Azure")
	b.follow("#found a")
	b.shows(".opblock", "sendEmail")
}

func TestAnOperationsExamplesAndSchemasCanBeRead(t *testing.T) {
	t.Parallel()
	b := open(t, rig.Shared(t).URL, "/docs")
	b.try("createVolume")
	assert.Equal(t, map[string]string{"400": "BAD_REQUEST", "401": "UNAUTHENTICATED", "409": "CONFLICT", "422": "VALIDATION_FAILED"},
		b.errorExamples("code", "400", "401", "409", "422"))

	b.click(`.opblock-section-request-body [data-name="model"]`)
	b.shows(".opblock-section-request-body .model-example", `example: { "name": "data", "size_gb": 10 }`)
	b.script(`document.querySelectorAll('.model-example [aria-expanded="false"]').forEach((toggle) => toggle.click())`)
	b.shows(".opblock-section-request-body .model-example", "Enum:")
	assert.NotRegexp(t, `OrderedMap|List \[`, b.texts(".opblock.is-open")[0])
	b.script(`document.querySelector(".model-example").scrollIntoView({block: "center"})`)
	b.checkLayout("docs-schema")
}

func TestAnExposedServersDocsHoldNoCredential(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--public-url=http://onceplane.example", "--api-token=pc_kept_private")
	b := open(t, server.URL, "/docs")
	b.try("listFlavors")
	b.click(".execute")
	b.shows(".live-responses-table .response .response-col_status", fmt.Sprint(http.StatusUnauthorized))
	assert.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), "pc_kept_private")
}
