package browser_test

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/resources/api"
)

// markup would leave an element of the class "planted" wherever it was taken for HTML.
func markup(label string) string {
	return `'></pre></title><i class=planted>` + label + `</i><script>planted()</script>`
}

// everything opens all that can be opened, and returns the page's text once no markup is found to be live.
func (b *tab) everything() string {
	b.t.Helper()
	text := eval[string](b, `document.querySelectorAll("details").forEach((e) => (e.open = true)), document.body.innerText`)
	assert.Zero(b.t, eval[int](b, `document.querySelectorAll(".planted, body script").length`))
	return text
}

func TestMarkupInNamesKeysAndHeadersShowsAsText(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	key := rig.Key(markup("key"))
	agent := rig.Header("User-Agent", `"`+markup("agent"))
	sandbox.Cloud.Post(volumes, `{"name": "`+markup("name")+`", "size_gb": 1}`, key, agent).Is(http.StatusAccepted)
	sandbox.Cloud.Post(volumes, `{"name": "`+markup("other")+`", "size_gb": 1}`, key).Is(http.StatusConflict)
	sandbox.Cloud.Get(volumes + "/" + url.PathEscape(markup("path"))).Is(http.StatusNotFound)
	b.shows(attempts, "404", "executed", "mismatched")

	for page, labels := range map[string][]string{
		"":         {"key", "agent", "name", "other", "path"}, // as the script drew it
		"timeline": {"key", "agent", "name", "other", "path"},
		"state":    {"name"},
		"keys":     {"key"},
		"timeline?resource=" + url.QueryEscape(markup("asked")) + "&key=" + url.QueryEscape(`"`+markup("typed")): {"asked"},
	} {
		tab := b
		if page != "" {
			tab = open(t, b.origin, "/console/"+sandbox.ID+"/"+page)
		}
		text := tab.everything()
		for _, label := range labels {
			assert.Contains(t, text, markup(label), page)
		}
	}
}

func TestMarkupInAMailShowsAsText(t *testing.T) {
	t.Parallel()
	sandbox, b := docs(t, "azure")
	b.try("sendEmail")
	b.paste(".body-param__text", `{"senderAddress": "a@example.com", "recipients": {"to": [{"address": "b@example.com"}]},
		"headers": {"X-Note": "`+markup("header")+`"},
		"content": {"subject": "`+markup("subject")+`", "plainText": "`+markup("text")+`", "html": "`+markup("html")+`"}}`)
	require.Equal(t, []string{"executed"}, outcomes(b.execute(sandbox)))
	b.visit("/console/" + sandbox.ID + "/outbox")
	text := b.everything()
	for _, label := range []string{"header", "subject", "text", "html"} {
		assert.Contains(t, text, markup(label))
	}
	b.checkLayout("outbox-mail")
}

func TestThePolicyStopsAnInlineScript(t *testing.T) {
	t.Parallel()
	_, b := console(t, "timeline")
	assert.False(t, eval[bool](b, `document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), window.ran === true`))
	require.Eventually(t, func() bool { return len(b.takeFaults()) > 0 }, patience, patience/2000)
}

func TestNoSecretShowsInACapturedRequestOrInTheState(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	rotated := rig.As[api.TempURLKey](sandbox.Cloud.Post("/storage/temp-url-key/actions/rotate", "").Is(http.StatusOK))
	secrets := []string{sandbox.Token, rotated.Key}
	for _, password := range []string{"first-password", "second-password"} {
		sandbox.Cloud.Post(volumes, `{"name": "a", "size_gb": 1, "tags": {"password": `+strconv.Quote(password)+`}}`, rig.Key("k"))
		secrets = append(secrets, password)
	}
	issued := rig.As[struct{ Secret string }](sandbox.Cloud.Post("/iam/api-tokens", `{"name": "ci"}`, rig.NewKey()).Is(http.StatusCreated))
	secrets = append(secrets, issued.Secret)

	for page, sign := range map[string]string{"timeline": "Bearer ***", "state": "temp url key", "keys": "api-tokens", "operations": "createVolume"} {
		b.visit("/console/" + sandbox.ID + "/" + page)
		assert.Contains(t, b.everything(), sign)
		html := eval[string](b, "document.documentElement.outerHTML")
		for _, secret := range secrets {
			assert.NotContains(t, html, secret, page)
		}
	}
}
