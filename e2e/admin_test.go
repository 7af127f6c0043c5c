package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/handlers/admin"
	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/lab/verdict"
	"github.com/onceplane/onceplane/resources/api"
)

func TestTwoHundredSandboxesWorkInParallelAndApart(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	rig.Together(200, func(i int) {
		s, name := server.Sandbox(frozenClock), fmt.Sprint("volume ", i)
		body, key := fmt.Sprintf(`{"name": %q, "size_gb": 1}`, name), rig.Key("the same in all")
		s.Arm("createVolume", "error_after")
		s.Advance(time.Duration(i) * time.Hour)
		s.Cloud.Post(volumes, body, key).Is(http.StatusInternalServerError)
		s.Cloud.Post(volumes, body, key).Operation()

		if listed := rig.Read[api.VolumeList](s.Cloud, volumes).Items; assert.Len(t, listed, 1) {
			assert.Equal(t, name, listed[0].Name)
			assert.Equal(t, time.Duration(i)*time.Hour, listed[0].CreatedAt.Sub(s.CreatedAt))
		}
		assert.Len(t, s.Journal(), 3)
		assert.Equal(t, verdict.Pass, s.Verdict().Result)
	})

	assert.Zero(t, server.Client().Count(volumes))
	first := rig.Read[admin.SandboxList](server.Admin(), "?limit=150")
	rest := rig.Read[admin.SandboxList](server.Admin(), "?limit=150&cursor="+first.NextCursor)
	assert.Len(t, rest.Items, 51)
	assert.Empty(t, rest.NextCursor)
	rig.NewClient(t, server.URL, rest.Items[0].ProjectID, rest.Items[1].Token).Get(volumes).Is(http.StatusNotFound)
}

func TestResetKeepsCredentialsClockAndSettingsAndDeleteKeepsNothing(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	s, key := server.Sandbox(`{"frozen": true, "quotas": {"volumes": 1}}`), rig.NewKey()
	first := s.Cloud.Post(volumes, aVolume, key).Operation()
	s.Cloud.Post(volumes, aVolume, rig.NewKey()).Problem(http.StatusConflict, "quota_exceeded")
	s.Arm("*", "reject")
	s.Advance(time.Hour)

	assert.Equal(t, s.Sandbox, rig.As[admin.Sandbox](s.Admin.Post("/reset", "").Is(http.StatusOK)))
	for _, list := range []string{"/faults", "/journal", "/keys", "/outbox"} {
		assert.Zero(t, s.Admin.Count(list), list)
	}
	assert.Equal(t, s.CreatedAt.Add(time.Hour), rig.Read[admin.Clock](s.Admin, "/clock").Now)
	assert.NotEqual(t, first.ID, s.Cloud.Post(volumes, aVolume, key).Operation().ID)

	s.Admin.Do(http.MethodDelete, "", "").Is(http.StatusNoContent)
	s.Admin.Get("/verdict").Problem(http.StatusNotFound, "NOT_FOUND")
	s.Cloud.Get(volumes).Is(http.StatusUnauthorized)
	server.Admin().Do(http.MethodDelete, "/default", "").Problem(http.StatusConflict, "invalid_state")
}

func TestARateLimitRefillsWithTheClockAndItsRefusalIsNotStored(t *testing.T) {
	t.Parallel()
	s, key := rig.Shared(t).Sandbox(`{"frozen": true, "rate_limit": {"per_second": 0.001, "burst": 2}}`), rig.NewKey()
	s.Cloud.Get(volumes).Is(http.StatusOK)
	s.Cloud.Get(volumes).Is(http.StatusOK)
	refused := s.Cloud.Post(volumes, aVolume, key)
	refused.Problem(http.StatusTooManyRequests, "RATE_LIMITED")
	wait, err := time.ParseDuration(refused.Header.Get("Retry-After") + "s")
	require.NoError(t, err)
	assert.InDelta(t, 1000, wait.Seconds(), 60)

	s.Advance(wait)
	s.Cloud.Post(volumes, aVolume, key).Operation()
	assert.Equal(t, verdict.Pass, s.Verdict().Result)
	s.Cloud.Get(volumes).Is(http.StatusTooManyRequests)
	s.Admin.Post("/reset", "")
	s.Cloud.Get(volumes).Is(http.StatusOK)
}

func TestTheJournalPagesFiltersAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	s := server.Sandbox("")
	keepAlive := rig.NewClient(t, server.URL, s.ProjectID, s.Token)
	secret := rig.As[api.TempURLKey](keepAlive.Post("/storage/temp-url-key/actions/rotate", "").Is(http.StatusOK)).Key
	id := keepAlive.Post(volumes, aVolume, rig.Key(`"quoted"`)).Operation().ResourceID
	keepAlive.Post(volumes, aVolume, rig.Key("quoted"))
	keepAlive.Get("/nothing?access_token=" + s.Token)

	whole := string(s.Admin.Get("/journal").Body)
	assert.NotContains(t, whole, secret)
	assert.NotContains(t, whole, s.Token)
	entries := s.Journal()
	assert.Equal(t, []admin.Outcome{"executed", "executed", "replayed", "rejected"}, outcomes(s))
	assert.Equal(t, []bool{false, true}, []bool{entries[0].ConnectionReused, entries[1].ConnectionReused})
	assert.Equal(t, []admin.Effect{{Kind: "resource", Noun: "volume", ID: id}}, entries[1].Effects)
	assert.Equal(t, aVolume, entries[1].Request.Body)

	page := rig.Read[admin.EntryList](s.Admin, "/journal?key=quoted&limit=1")
	assert.Equal(t, entries[1:2], page.Items)
	assert.Equal(t, admin.EntryList{Items: entries[2:3]}, rig.Read[admin.EntryList](s.Admin, "/journal?key=quoted&limit=1&cursor="+page.NextCursor))
	assert.Equal(t, entries[2:3], rig.Read[admin.EntryList](s.Admin, "/journal?operation=createVolume&outcome=replayed").Items)

	s.Admin.Do(http.MethodDelete, "/journal", "").Is(http.StatusNoContent)
	assert.Equal(t, verdict.Inconclusive, s.Verdict().Result)
	assert.Equal(t, 1, s.Cloud.Count(volumes))
}

func TestAJournalThatMissedWritesIsInconclusiveUntilItIsCleared(t *testing.T) {
	t.Parallel()
	file := "--db=" + filepath.Join(t.TempDir(), "cloud.db")
	before := rig.Serve(t, file)
	before.Client().Create(volumes, aVolume)
	before.Stop(os.Interrupt)

	after := rig.Serve(t, file)
	after.Client().Create(volumes, aVolume)
	v := rig.Read[admin.Verdict](after.Admin(), "/default/verdict")
	assert.Equal(t, verdict.Inconclusive, v.Result)
	assert.Contains(t, v.Reasons[0], "restart")

	after.Admin().Do(http.MethodDelete, "/default/journal", "")
	after.Client().Create(volumes, aVolume)
	assert.Equal(t, verdict.Pass, rig.Read[admin.Verdict](after.Admin(), "/default/verdict").Result)
}

func TestABadAdminRequestNamesItsCause(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Admin()
	for _, bad := range []struct {
		path, body string
		status     int
		want       string
	}{
		{"", `{"froze": true}`, 422, "froze"},
		{"", `{"quotas": {"instance": 1}}`, 422, "did you mean instances"},
		{"", `{"rate_limit": {"per_second": 0}}`, 422, "rate_limit.per_second"},
		{"", `{`, 400, "not valid JSON"},
		{"", strings.Repeat(" ", 65<<10), 413, "64 KiB"},
		{"/default/clock/advance", `{"seconds": -1}`, 422, "seconds"},
		{"/default/clock/advance", `{"seconds": 1e12}`, 422, "seconds"},
		{"/default/faults", `{"operation": "createVolumes", "kind": "hold"}`, 422, "did you mean createVolume"},
		{"/default/faults", `{"operation": "*", "kind": "drop-after"}`, 422, "did you mean drop_after"},
		{"/default/faults", `{"operation": "*", "kind": "hold", "times": 0}`, 422, "times"},
		{"/default/faults/none/release", "", 404, "no fault"},
		{"/none/reset", "", 404, "no sandbox"},
		{"/default/verdict", "", 405, "takes GET"},
	} {
		assert.Contains(t, rig.As[refusal.Problem](c.Post(bad.path, bad.body).Is(bad.status)).Detail, bad.want)
	}
	for path, meant := range map[string]string{
		"verdict?ignore=key-mising": "key-missing", "verdict?ignore=gave-up:createVolumes": "createVolume",
		"journal?operation=CreateVolume": "createVolume", "journal?fault=drop-after": "drop_after", "outbox?operation=sendMail": "sendEmail",
	} {
		assert.Contains(t, string(c.Get("/default/"+path).Is(422).Body), "did you mean "+meant)
	}
	c.Get("/default/keys?cursor=x").Is(http.StatusBadRequest)
	assert.Zero(t, c.Count("/default/faults"))
	assert.Equal(t, 1, c.Count(""))
}

func TestAPageOfAnotherOriginCannotResetASandbox(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	s := server.Sandbox("")
	s.Cloud.Create(volumes, aVolume)

	for _, browser := range [][]rig.Option{
		{rig.Header("Origin", "https://other.example"), rig.Header("Sec-Fetch-Site", "cross-site")},
		{rig.Header("Origin", "http://127.0.0.1:1"), rig.Header("Sec-Fetch-Site", "same-site")},
		{rig.Header("Origin", server.URL[:len(server.URL)-1])},
		{rig.Header("Origin", "null")},
		{rig.Header("Sec-Fetch-Site", "cross-site")},
	} {
		refused := s.Admin.Post("/reset", "", browser...)
		refused.Problem(http.StatusForbidden, "FORBIDDEN")
		read := s.Admin.Get("", browser...)
		assert.Empty(t, read.Header.Get("Access-Control-Allow-Origin"))
		assert.Equal(t, "DENY", read.Header.Get("X-Frame-Options"))
	}
	assert.Equal(t, 1, s.Cloud.Count(volumes))

	s.Admin.Post("/reset", "", rig.Header("Origin", server.URL), rig.Header("Sec-Fetch-Site", "same-origin")).Is(http.StatusOK)
	assert.Zero(t, s.Cloud.Count(volumes))
}

func TestAnExposedServerRefusesTheAdminAPIWithoutItsToken(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--public-url=https://cloud.example")
	c := server.Admin()
	for _, c.Token = range []string{"", "pc_local", "pa_"} {
		c.Get("/default").Problem(http.StatusUnauthorized, "UNAUTHENTICATED")
		c.Post("", "").Problem(http.StatusUnauthorized, "UNAUTHENTICATED")
	}

	c.Token = regexp.MustCompile(`pa_\w+`).FindString(server.Greeting)
	made := rig.As[admin.Sandbox](c.Post("", "", rig.Header("Origin", "https://cloud.example")).Is(http.StatusCreated))
	assert.Equal(t, "https://cloud.example", made.Env["ONCEPLANE_URL"])
}
