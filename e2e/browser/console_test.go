package browser_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
)

const (
	attempts = "article summary"
	requests = "article h3"
)

func console(t *testing.T, page string) (*rig.Sandbox, *tab) {
	t.Helper()
	server := rig.Shared(t)
	sandbox := server.Sandbox("")
	return sandbox, open(t, server.URL, "/console/"+sandbox.ID+"/"+page)
}

func TestALostAttemptAndItsReplayAppearTogetherWithoutAReload(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "controls")
	b.fill("#arm [name=operation]", "createVolume")
	b.click("[value=drop_after]")
	b.follow("[value=arm]")
	b.shows("#faults form", "drop_after createVolume fired 0 of 1")
	b.follow(`nav a[href$="/timeline"]`)
	b.shows(".first-steps", "Nothing here yet")
	b.script("window.stayed = true")

	key := rig.Key("k-1")
	sandbox.Cloud.Lose(volumes, aVolume, key)
	b.shows(attempts, "executed 202 1 volume fault drop_after client ✕ lost connection closed")
	b.click(attempts)
	sandbox.Cloud.Create(volumes, `{"name": "other", "size_gb": 1}`)
	sandbox.Cloud.Post(volumes, aVolume, key).Is(http.StatusAccepted)

	b.shows(requests, "createVolume", "createVolume")
	b.shows("#r1-request summary", "lost", "replayed 202 nothing new client 202 Accepted")
	b.shows("#r1-request header", "key k-1 2 attempts, 1 volume")
	b.shows("#verdict", "pass")
	b.shows(".exchange pre", `"size_gb": 10`, "202 Accepted") // what was opened stays open
	assert.True(t, eval[bool](b, `window.stayed && document.activeElement.matches("#r1-attempt > summary")`))
}

func TestTheTimelineExplainsFiltersAndLinks(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	busy(sandbox)
	b.shows(".change", "size_gb was 10 in #15, now 20")

	b.press("/")
	assert.Equal(t, "operation", eval[string](b, "document.activeElement.name"))
	b.fill(":focus", "NETWORK")
	b.shows(requests, "createNetwork", "createNetwork")
	b.fill("[name=outcome]", "in f")
	b.shows(attempts, "lost got 504 instead", "in flight 409", "replayed 202")
	b.follow("#matched a")
	b.fill("[name=key]", "night")
	b.shows("#matched", "0 matching requests")
	b.press("LY")
	b.shows(attempts, "executed", "mismatched")
	b.until(`location.search === "?key=nightLY"`)

	b.follow(`.findings a[href$="#r12"]`)
	b.shows("article header", "2 attempts, 2 volumes ✕ key-changed-on-retry")
	b.shows("details[open] summary", "key-changed-on-retry", "#12")
	b.press("jjjj") // past the two findings
	focused := eval[string](b, "document.activeElement.parentElement.id")
	b.press("k")
	assert.Equal(t, []string{"r12-attempt", "r11-attempt"},
		[]string{focused, eval[string](b, "document.activeElement.parentElement.id")})
}

func TestAHeldRequestIsFoundAndReleasedOnTheTimeline(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	sandbox.Cloud.Create("/network/networks", `{"name": "backend"}`)
	sandbox.Arm("createVolume", "hold")
	answered := make(chan error, 1)
	go func() {
		_, err := sandbox.Cloud.Try(http.MethodPost, volumes, aVolume, rig.NewKey())
		answered <- err
	}()
	b.shows(attempts, "waiting", "executed")
	b.fill("[name=outcome]", "held")
	b.shows(attempts, "held fault hold client ◌ waiting")
	b.shows("#verdict form", "holding 1 request")
	b.checkLayout("timeline-held")
	b.follow("[value=release]")
	require.NoError(t, <-answered)
	b.shows("#requests", "No request in the journal matches")
	assert.Equal(t, "held", eval[string](b, valueOf("[name=outcome]")))
	b.follow("#matched a")
	b.shows(attempts, "executed 202", "executed 202")
}

func TestTheControlsMoveTheClockRefuseABadFaultAndReset(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "keys")
	sandbox.Cloud.Post(volumes, aVolume, rig.Key("k-1"))
	b.shows("tbody tr", "k-1 ● completed")

	b.follow(`nav a[href$="/controls"]`)
	b.fill("input[name=seconds]", "79170")
	b.follow("button[value=advance]")
	b.visit("/console/" + sandbox.ID + "/keys")
	b.shows("tbody tr", "completed 2 h 202")

	b.follow(`nav a[href$="/controls"]`)
	b.fill("#arm [name=operation]", "createVolumes")
	b.click("[value=reject]")
	b.fill("[name=status]", "429")
	b.follow("[value=arm]")
	b.shows(".problem", "createVolume")
	b.checkLayout("controls-refused")
	b.fill("#arm [name=operation]", "createVolume")
	b.follow("[value=arm]")
	b.shows("#faults form", "reject 429")

	b.click("#reset summary")
	b.follow("[value=reset]")
	assert.Zero(t, sandbox.Cloud.Count(volumes))
	assert.Empty(t, rig.Read[admin.FaultList](sandbox.Admin, "/faults").Items)
}

func TestStateFollowsAnOperationThatEndsByItself(t *testing.T) {
	t.Parallel()
	server := rig.Shared(t)
	sandbox := server.Sandbox(`{"frozen": true, "operation_delay_ms": 1000}`)
	b := open(t, server.URL, "/console/"+sandbox.ID+"/state")
	sandbox.Cloud.Create(volumes, aVolume)
	b.shows("tbody tr", "volume / volume", "data ◐ creating 1")
	sandbox.Advance(time.Second)
	b.shows("tbody tr", "volume / volume", "data ● available 2")
	b.follow("td.id a")
	b.shows(requests, "createVolume")
}

func TestAPausedPageStandsStill(t *testing.T) {
	t.Parallel()
	sandbox, b := console(t, "timeline")
	b.click("#live")
	b.shows("#live", "Paused")
	sandbox.Cloud.Create(volumes, aVolume)
	open(t, b.origin, "/console/"+sandbox.ID+"/timeline").shows(requests, "createVolume")
	assert.Empty(t, b.texts(requests))
	b.click("#live")
	b.shows(requests, "createVolume")
}

func TestAnOpenPageNeitherFillsTheLogNorDelaysShutdown(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	b := open(t, server.URL, "/console/default/timeline")
	server.Client().Create(volumes, aVolume)
	b.shows(requests, "createVolume")
	assert.Zero(t, server.Stop(syscall.SIGTERM))
	assert.NotContains(t, server.Log(), "did not finish")
	assert.Equal(t, 1, strings.Count(server.Log(), "path=/console/"), server.Log())
	b.shows("#live", "Offline")
}

func TestTheseTestsNoticeAScriptErrorAndAnotherHost(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(other.Close)
	faulty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "style-src 'none'")
		_, _ = w.Write([]byte(`<!doctype html><style>p {}</style><script>missing()</script><img src="` + other.URL + `/pixel">`))
	}))
	t.Cleanup(faulty.Close)
	faults := strings.Join(open(t, faulty.URL, "/").takeFaults(), "\n")
	assert.Contains(t, faults, "missing is not defined")
	assert.Contains(t, faults, "request to another host: "+other.URL)
	assert.Contains(t, faults, "Content Security Policy")
}
