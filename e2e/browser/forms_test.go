package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

// clickAgain is the second half of a double click, on the page that the first half has led to. It reports
// whether a form was sent.
func (b *tab) clickAgain(selector string) bool {
	b.t.Helper()
	b.script(`addEventListener("submit", (event) => (window.sent = !event.defaultPrevented, event.preventDefault()))`)
	nodes, err := run(b, chromedp.Nodes(chromedp.CSS(selector)))
	require.NoError(b.t, err)
	b.do("click again", chromedp.MouseClickNode(nodes[0], chromedp.ClickCount(2)))
	return eval[bool](b, "window.sent === true")
}

func TestADoubleClickActsOnce(t *testing.T) {
	t.Parallel()
	const day = `button[value="86400"]`
	const newSandbox = `[action$="/sandboxes"] button`
	server := rig.Serve(t)
	b := open(t, server.URL, "/")
	b.follow(newSandbox)
	assert.False(t, b.clickAgain(newSandbox))
	assert.Len(t, rig.Read[admin.SandboxList](server.Admin(), "").Items, 2)

	b.follow(`nav a[href$="/controls"]`)
	b.follow(day)
	assert.False(t, b.clickAgain(day))
	b.shows("#clock", "moved 24 h ahead")

	// A slow server leaves the first page up for the second click, or for a second Enter.
	assert.Equal(t, []bool{true, false}, eval[[]bool](b, `[1, 2].map(() => (document.querySelector('`+day+`').click(), window.sent))`))
}

func TestBackSendsNoFormAgain(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "controls")
	b.fill("#arm [name=times]", "0")
	b.follow("[value=arm]")
	b.shows(".problem", "times")
	b.follow(`nav a[href$="/timeline"]`)
	b.back()
	b.shows("#arm h2", "Arm a fault") // and not the browser's offer to send the form again
	b.shows(".problem")
	assert.Empty(t, rig.Read[admin.FaultList](sandbox.Admin, "/faults").Items)
}

func TestTheFaultFormArmsWhatItShows(t *testing.T) {
	t.Parallel()
	_, b := console(t, "controls")
	b.click("[value=reject]")
	b.fill("[name=status]", "429")
	b.follow(`nav a[href$="/timeline"]`)
	b.back()
	b.shows("[data-setting]", "Status", "Retry-After")
	b.until(`document.querySelector("[name=status]").value === "429"`)
	b.follow("[value=arm]")
	b.shows("#faults form", "reject 429")

	b.click("[value=reject]")
	b.fill("[name=status]", "429")
	b.click("[value=drop_after]")
	b.shows("[data-setting]")
	b.follow("[value=arm]")
	b.shows("#faults form", "reject 429", "drop_after every write")
}
