package browser_test

import (
	_ "embed" // for the script
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

//go:embed faint.js
var faintTexts string

// cutOffTables finds the start of each table that is wider than its box.
const cutOffTables = `Array.from(document.querySelectorAll(".scrolls"))
	.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.innerText.slice(0, 100))`

// checkLayout checks that the page fits a wide window and a phone's without scrolling sideways, and that it follows
// the system's colour scheme with text that can be read in both.
// It saves a picture of each if ONCEPLANE_TEST_SCREENSHOTS names a directory.
func (b *tab) checkLayout(name string) {
	b.t.Helper()
	backgrounds := map[string]string{}
	for _, window := range []struct {
		name, scheme string
		width        int64
	}{{"narrow", "light", 375}, {"dark", "dark", 1280}, {"light", "light", 1280}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: window.scheme}},
		})
		require.NoError(b.t, err)
		b.do("resize", chromedp.EmulateViewport(window.width, 800))
		assert.LessOrEqual(b.t, eval[int64](b, "document.documentElement.scrollWidth"), window.width, "%s, %s", name, window.name)
		backgrounds[window.scheme] = eval[string](b, "getComputedStyle(document.body).backgroundColor")
		assert.Empty(b.t, eval[[]string](b, cutOffTables), "%s, %s", name, window.name)
		if window.name != "narrow" {
			assert.Empty(b.t, eval[[]string](b, faintTexts), "%s, %s", name, window.name)
		}
		dir := os.Getenv("ONCEPLANE_TEST_SCREENSHOTS")
		if dir != "" {
			picture, err := run(b, chromedp.FullScreenshot(100))
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+window.name+".png"), picture, 0o600))
		}
	}
	assert.NotEqual(b.t, backgrounds["light"], backgrounds["dark"], name)
}

func TestEveryPageFitsItsWindowInLightAndDark(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	sandbox := server.Sandbox("")
	b := newTab(t, server.URL)
	tour := func(state string) {
		b.visit("/?sandbox=" + sandbox.ID)
		b.checkLayout("start-" + state)
		for _, page := range []string{"timeline", "state", "operations", "keys", "outbox", "topology", "contract", "find", "controls"} {
			b.visit("/console/" + sandbox.ID + "/" + page)
			if page == "outbox" && state == "busy" {
				b.click(".message summary")
			}
			b.checkLayout(page + "-" + state)
		}
	}
	tour("empty")
	sendWebhook(sandbox)
	busy(sandbox)
	sandbox.Cloud.Get(volumes + "?limt=1")
	sandbox.Cloud.Get("/volume/volumez")
	sendMail(t, sandbox, "Your order", "It has shipped.", rig.Header("Operation-Id", "0f8fad5b-d9cb-469f-a165-70867728950e"))
	tour("busy")
	b.visit("/console/" + sandbox.ID + "/timeline?request=17")
	b.checkLayout("timeline-open")
	b.visit("/console/gone/timeline")
	b.shows(".problem", `There is no sandbox "gone"`)
	b.checkLayout("error")
}
