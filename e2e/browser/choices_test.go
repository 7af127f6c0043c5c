package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func TestTheChosenSandboxLastsThroughEveryLink(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--admin-token="+adminToken)
	b := open(t, server.URL, "/")
	b.signIn()
	b.follow(`[action$="/sandboxes"] button`)
	id := eval[string](b, `document.querySelector("#sandbox").title`)
	require.NotEqual(t, "default", id)
	name := id[:8]

	b.follow("#sign-out button")
	b.follow(".brand")
	b.signIn()
	b.shows("#sandbox", name)

	b.follow(`.bar a[href*="/docs"]`)
	b.follow(`nav a[href*="api=grem"]`)
	b.shows(".note", "Requests go to the sandbox "+name)
	b.try("expressValuation")
	b.click(".execute")
	b.shows(".outcome", "executed")
	b.follow(".bar .end a:last-child")
	b.shows("#sandbox", name)
	b.shows(requests, "expressValuation")

	b.follow(".brand")
	b.follow(`nav a[href$="/controls"]`)
	b.click("#reset summary")
	b.shows("#reset p", "Everything in the sandbox "+id)
	b.shows("#reset button", "Reset "+name)
	b.checkLayout("controls-reset")
}

func TestOneSandboxIsFoundAmongMany(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	var made []*rig.Sandbox
	for range 30 {
		made = append(made, server.Sandbox(""))
	}
	b := open(t, server.URL, "/?sandbox="+made[0].ID)
	assert.Equal(t, []string{made[0].ID[:8] + " shown", "default", made[29].ID[:8], made[28].ID[:8]},
		b.texts("#sandboxes tbody th")[:4])
	b.checkLayout("start-many")
	for text, want := range map[string]*rig.Sandbox{strings.ToUpper(made[3].ID[:8]): made[3], made[5].ProjectID: made[5]} {
		b.paste("[name=find]", text)
		b.shows("#sandboxes tbody th", want.ID[:8])
		b.shows("#sandbox", made[0].ID[:8])
	}
	b.paste("[name=find]", "%")
	b.shows("#sandboxes tbody tr", "No sandbox matches")
}

func TestAnOpenRowStaysThroughLiveUpdates(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	poll := volumes + "/" + sandbox.Cloud.Create(volumes, aVolume)
	sandbox.Cloud.Get(poll)
	b.click("#r2-attempt summary")
	for range 3 {
		sandbox.Cloud.Get(poll) // which would fold it
	}
	b.shows(".read summary", "#2", "#5")
	for range 60 {
		sandbox.Cloud.Create(volumes, aVolume) // which would push it off the page
	}
	b.shows("#matched", "65 attempts")
	b.shows("details[open] summary", "#2")

	b.paste("[name=operation]", "createNetwork")
	b.shows("#requests", "No request in the journal matches")
}

func TestARowThatMatchesTheFilterIsNeverFolded(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline?outcome=lost")
	sandbox.Arm("createVolume", "error_after", `"skip": 9`, `"times": 2`)
	key := rig.NewKey()
	for range 20 {
		sandbox.Cloud.Post(volumes, aVolume, key)
	}
	b.shows("article header", "20 attempts")
	b.shows(".lost summary", "#10", "#11")
}

func TestEveryFindingCanBeRead(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	sandbox.Arm("createVolume", "error_after", `"times": 25`)
	for n := range 25 {
		sandbox.Cloud.Post(volumes, fmt.Sprintf(`{"name": "v%d", "size_gb": 1}`, n), rig.NewKey())
	}
	total := len(sandbox.Verdict().Findings)
	require.Greater(t, total, 21)
	b.shows("#more-findings", fmt.Sprintf("Show %d more findings", total-20))
	b.checkLayout("timeline-findings")
	b.follow("#more-findings")
	assert.Len(t, b.texts(".findings summary"), total)
	b.click(".findings li:last-child .mark")
	b.shows(".findings [open]", "Fix:")
}

func TestTheOutboxShowsAMailWholeAndKeepsItOpen(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "outbox")
	subject := strings.Repeat("A long subject. ", 20) + "The end."
	text := "\nReset it at https://example.com/?token=abc&key=def or send {\"password\": \"hunter2\n" +
		strings.Repeat("And so on.\n", 2000) + "Goodbye."
	sendMail(t, sandbox, subject, text)
	b.click(".message summary")
	assert.Equal(t, text, eval[string](b, `document.querySelector(".message .body").innerText`))
	b.shows(".message pre:first-child", "Subject: "+subject)
	b.checkLayout("outbox-long")

	for range 20 {
		sendMail(t, sandbox, "Newer", "Hello")
	}
	b.shows(".message summary", append(slices.Repeat([]string{"Newer"}, 20), "A long subject")...)
	b.shows(".message[open] .body", "Goodbye.")
	sandbox.Admin.Do(http.MethodPost, "/reset", "")
	b.shows(".empty", "Nothing has been sent")
}
