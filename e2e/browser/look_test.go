package browser_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// look checks that the page fits a wide window and a phone's without scrolling sideways, and that it follows
// the system's colour scheme. It saves a picture of each if ONCEPLANE_TEST_SCREENSHOTS names a directory.
func (b *tab) look(name string) {
	b.t.Helper()
	backgrounds := map[string]string{}
	for _, window := range []struct {
		name, scheme string
		width        int64
	}{{"narrow", "light", 380}, {"dark", "dark", 1280}, {"light", "light", 1280}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: window.scheme}},
		})
		require.NoError(b.t, err)
		b.do("resize", chromedp.EmulateViewport(window.width, 800))
		assert.LessOrEqual(b.t, eval[int64](b, "document.documentElement.scrollWidth"), window.width, "%s, %s", name, window.name)
		backgrounds[window.scheme] = eval[string](b, "getComputedStyle(document.body).backgroundColor")
		if dir := os.Getenv("ONCEPLANE_TEST_SCREENSHOTS"); dir != "" {
			picture, err := run(b, chromedp.CaptureScreenshot())
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+"-"+window.name+".png"), picture, 0o600))
		}
	}
	assert.NotEqual(b.t, backgrounds["light"], backgrounds["dark"], name)
}

func lose(t *testing.T, s *rig.Sandbox, method, path, body string, options ...rig.Option) {
	t.Helper()
	_, err := s.Cloud.Try(method, path, body, options...)
	require.Error(t, err)
}

// sendWebhook leaves one in the outbox. No host is allowed, so it is not delivered.
func sendWebhook(s *rig.Sandbox) {
	channel := rig.As[struct{ ID string }](s.Cloud.Post("/notifications/channels", `{"name": "ops", "type": "webhook", "target": "https://hooks.example/onceplane"}`).Is(http.StatusCreated))
	s.Cloud.Post("/notifications/channels/"+channel.ID+"/actions/send-test", "").Is(http.StatusOK)
}

// busy fills a sandbox with a little of everything.
func busy(t *testing.T, s *rig.Sandbox) {
	s.Cloud.Create("/network/networks", `{"name": "backend"}`)
	web := s.Cloud.Create("/compute/instances", `{"name": "web-1", "flavor_id": "small", "image_id": "debian-12"}`)
	for range 6 {
		s.Cloud.Get("/compute/instances/" + web)
	}
	s.Arm("stopInstance", "reject", `"status": 429`)
	s.Cloud.Post("/compute/instances/"+web+"/actions/stop", "", rig.Key("stop-web-1"))
	s.Advance(time.Second)
	s.Cloud.Post("/compute/instances/"+web+"/actions/stop", "", rig.Key("stop-web-1"))

	s.Arm("createVolume", "error_after")
	s.Cloud.Post(volumes, `{"name": "logs", "size_gb": 50}`, rig.NewKey())
	s.Cloud.Post(volumes, `{"name": "logs", "size_gb": 50}`, rig.NewKey())

	key := rig.NewKey()
	s.Arm("createVolume", "drop_after")
	lose(t, s, http.MethodPost, volumes, aVolume, key)
	s.Cloud.Post(volumes, aVolume, key)

	s.Cloud.Post(volumes, `{"name": "cache", "size_gb": 10}`, rig.Key("nightly"))
	s.Cloud.Post(volumes, `{"name": "cache", "size_gb": 20}`, rig.Key("nightly"))

	key = rig.NewKey()
	held := s.Arm("createNetwork", "error_during", `"delay_ms": 300000`)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
	s.Admin.Post(held+"/release", "").Is(http.StatusOK)
	s.Cloud.Post("/network/networks", `{"name": "edge"}`, key)
}

func TestEveryPageFitsItsWindowInLightAndDark(t *testing.T) {
	server := rig.Serve(t)
	sandbox := server.Sandbox("")
	b := open(t, server.URL, "/")
	tour := func(state string) {
		b.visit("/?sandbox=" + sandbox.ID)
		b.look("start-" + state)
		for _, page := range []string{"timeline", "state", "operations", "keys", "outbox", "controls"} {
			b.visit("/console/" + sandbox.ID + "/" + page)
			if page == "outbox" && state == "busy" {
				b.click(".message summary")
			}
			b.look(page + "-" + state)
		}
	}
	tour("empty")
	sendWebhook(sandbox)
	busy(t, sandbox)
	tour("busy")
	b.visit("/console/" + sandbox.ID + "/timeline?request=17")
	b.look("timeline-open")
	b.visit("/console/gone/timeline")
	b.shows(".problem", `There is no sandbox "gone"`)
	b.look("error")
}
