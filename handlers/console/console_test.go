package console_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
)

const controls = "/console/default/controls"

// A site is a server, and a visitor who follows no redirect.
type site struct {
	t testing.TB
	*onceplane.Server
	client *http.Client
}

func start(t testing.TB, cfg onceplane.Config) site {
	server, err := onceplane.New(cfg)
	require.NoError(t, err)
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		require.NoError(t, server.Close())
	})
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return site{t, server, &http.Client{Transport: transport, CheckRedirect: stay}}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send takes headers as names and values in turn.
func (s site) send(method, path, body string, headers ...string) answer {
	s.t.Helper()
	return s.sendTo(s.URL(), method, path, body, headers...)
}

func (s site) sendTo(origin, method, path, body string, headers ...string) answer {
	s.t.Helper()
	r, err := http.NewRequestWithContext(s.t.Context(), method, origin+path, strings.NewReader(body))
	require.NoError(s.t, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(r)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (s site) get(path string, headers ...string) answer {
	s.t.Helper()
	return s.send(http.MethodGet, path, "", headers...)
}

func (s site) post(path, form string, headers ...string) answer {
	s.t.Helper()
	return s.send(http.MethodPost, path, form, headers...)
}

func (s site) createVolume(n int) {
	s.t.Helper()
	a := s.post("/api/v1/scopes/demo/volume/volumes", fmt.Sprintf(`{"name": "volume-%d", "size_gb": 1}`, n),
		"Authorization", "Bearer "+s.APIToken(), "Content-Type", "application/json", "Idempotency-Key", fmt.Sprint("key-", n))
	require.Equal(s.t, http.StatusAccepted, a.status, a.body)
}

// find returns the first group of each match.
func (a answer) find(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(a.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func screens() []string {
	return []string{
		"/", "/console/default/timeline", "/console/default/state", "/console/default/operations",
		"/console/default/keys", "/console/default/outbox",
		"/console/default/topology", "/console/default/contract",
		"/console/default/find?q=small&", "/console/default/resource?id=small&", controls,
	}
}

func TestEveryPageHasAStrictPolicyAndCannotBeFramed(t *testing.T) {
	s := start(t, onceplane.Config{})
	for _, path := range append(screens(), "/docs", "/docs/") {
		a := s.get(path, "Origin", "http://localhost:1")
		policy := a.header.Get("Content-Security-Policy")
		assert.Equal(t, http.StatusOK, a.status, path)
		assert.Contains(t, policy, "default-src 'none'; script-src 'self';", path)
		assert.Contains(t, policy, "frame-ancestors 'none'", path)
		assert.NotContains(t, policy, "unsafe", path)
		assert.Empty(t, a.header.Get("Access-Control-Allow-Origin"), path)
	}
}

func TestAnotherOriginCannotUseTheControls(t *testing.T) {
	s := start(t, onceplane.Config{})
	s.createVolume(1)
	for _, headers := range [][]string{{"Origin", "http://localhost:1"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "null"}} {
		for _, path := range []string{controls, "/console/sandboxes", "/console/sign-in"} {
			assert.Equal(t, http.StatusForbidden, s.post(path, "do=reset", headers...).status, "%s %s", path, headers)
		}
	}
	assert.Contains(t, s.get(controls+"?do=reset").body, "Controls")
	assert.Contains(t, s.get("/console/default/state").body, "volume-1")
	assert.Equal(t, http.StatusSeeOther, s.post(controls, "do=reset", "Origin", s.URL()).status)
	assert.NotContains(t, s.get("/console/default/state").body, "volume-1")
}

func TestWithAnAdminTokenNothingIsShownOrDoneBeforeSignIn(t *testing.T) {
	s := start(t, onceplane.Config{AdminToken: "pa_admin", APIToken: "pc_private"})
	s.createVolume(1)
	for _, path := range screens() {
		a := s.get(path+"?token=pa_admin", "Authorization", "Bearer pc_private")
		assert.Equal(t, http.StatusUnauthorized, a.status, path)
		assert.NotRegexp(t, "pc_private|volume-1|key-1", a.body, path)
	}
	assert.Equal(t, http.StatusUnauthorized, s.post(controls, "do=reset").status)
	assert.Equal(t, http.StatusUnauthorized, s.post("/console/sandboxes", "").status)
	assert.Equal(t, http.StatusUnauthorized, s.post("/console/sign-in?token=pa_admin", "").status)
	assert.Equal(t, http.StatusOK, s.get("/", "Authorization", "Bearer pa_admin").status)

	cookie, err := http.ParseSetCookie(s.post("/console/sign-in", "token=+pa_admin%0A").header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly)
	assert.NotContains(t, cookie.Value, "pa_admin")
	assert.Contains(t, s.get("/console/default/state", "Cookie", cookie.Name+"="+cookie.Value).body, "volume-1")
	assert.Equal(t, http.StatusUnauthorized, s.get("/", "Cookie", cookie.Name+"=9"+cookie.Value).status,
		"a cookie cannot be made up")
}

func TestAFormLeadsOnlyToTheConsole(t *testing.T) {
	s := start(t, onceplane.Config{AdminToken: "pa_admin"})
	for next, want := range map[string]string{
		"/console/default/keys?key=a.b": "/console/default/keys?key=a.b",
		"/?sandbox=default":             "/?sandbox=default",
		"//elsewhere.example":           "/",
		"https://elsewhere.example":     "/",
		`/console/../\elsewhere`:        "/",
	} {
		assert.Equal(t, want, s.post("/console/sign-in", "token=pa_admin&next="+next).header.Get("Location"), next)
		assert.Equal(t, want, s.post("/console/sign-out", "next="+next).header.Get("Location"), next)
		if want == "/" {
			want = controls
		}
		assert.Equal(t, want, s.post(controls, "do=clear&back="+next, "Authorization", "Bearer pa_admin").header.Get("Location"), next)
	}
}

func TestLinksKeepThePathOfThePublicURL(t *testing.T) {
	s := start(t, onceplane.Config{PublicURL: "https://onceplane.example/lab"})
	s.createVolume(1)
	for _, path := range append(screens(), "/docs") {
		links := s.get(path, "Authorization", "Bearer "+s.AdminToken()).find(`(?:href|src|action|data-source)="([^#"][^"]*)"`)
		require.NotEmpty(t, links)
		for _, link := range links {
			assert.Regexp(t, "^/lab/", link, path)
		}
	}
	assert.Contains(t, s.post("/console/sign-in", "token="+s.AdminToken()).header.Get("Set-Cookie"), "; Secure")
}

func TestBadInputIsRefusedByName(t *testing.T) {
	s := start(t, onceplane.Config{})
	for want, a := range map[string]answer{
		"422 .*times.*whole number":  s.post(controls, "do=arm&kind=reject&times=0"),
		`422 .*did you mean .*\?$`:   s.post(controls, "do=arm&kind=rejct"),
		"422 .*delay_ms":             s.post(controls, "do=arm&kind=delay&delay_ms=99999999999999999999"),
		"422 .*takes no status":      s.post(controls, "do=arm&kind=drop_after&status=500"),
		"422 .*seconds":              s.post(controls, "do=advance&seconds=-1"),
		"422 .*ten years":            s.post(controls, "do=advance&seconds=2000000000"),
		"404 .*no fault":             s.post(controls, "do=release&fault=x"),
		"409 .*cannot be deleted":    s.post(controls, "do=delete"),
		"413 .*16 KiB":               s.post(controls, "do=arm&code="+strings.Repeat("x", 17<<10)),
		"400 .*cursor":               s.get("/console/default/keys?cursor=x"),
		"400 .*request must be":      s.get("/console/default/timeline?request=x"),
		"404 .*no type of resource":  s.get("/console/default/state?type=%00"),
		`404 There is no sandbox "x`: s.get("/?sandbox=x"),
	} {
		assert.Regexp(t, want, fmt.Sprint(a.status, " ", strings.Join(a.find(`role="alert">.*?</b> (.*)</p>`), "")))
	}
	assert.Contains(t, s.get(controls).body, "No fault is armed")
}

func TestUnknownRoutesAndMethodsAreProblems(t *testing.T) {
	s := start(t, onceplane.Config{})
	for _, c := range []struct {
		method, path, allow string
		status              int
	}{
		{http.MethodGet, "/console/default/nothing", "", http.StatusNotFound},
		{http.MethodGet, "/docs/assets/nothing.js", "", http.StatusNotFound},
		{http.MethodGet, "/docs?api=nothing", "", http.StatusNotFound},
		{http.MethodDelete, "/", "GET, HEAD", http.StatusMethodNotAllowed},
		{http.MethodPut, controls + "/", "GET, HEAD, POST", http.StatusMethodNotAllowed},
		{http.MethodPost, "/openapi.yaml", "GET, HEAD", http.StatusMethodNotAllowed},
		{"BREW", "/docs", "GET, HEAD", http.StatusMethodNotAllowed},
	} {
		a := s.send(c.method, c.path, "")
		assert.Equal(t, c.status, a.status, c)
		assert.Equal(t, c.allow, a.header.Get("Allow"), c)
		assert.Equal(t, "application/problem+json", a.header.Get("Content-Type"), c)
	}
}

func TestAPageIsSentAgainOnlyOnceItHasChanged(t *testing.T) {
	s := start(t, onceplane.Config{})
	const timeline = "/console/default/timeline"
	for name, change := range map[string]func(){
		"a request": func() { s.createVolume(1) },
		"a fault":   func() { s.post(controls, "do=arm&kind=delay&operation=getVolume") },
		"the clock": func() { s.post(controls, "do=advance&seconds=1") },
		"a reset":   func() { s.post(controls, "do=reset") },
	} {
		version := s.get(timeline).find(`data-version="(\w+)"`)[0]
		assert.Equal(t, http.StatusNoContent, s.get(timeline, "Onceplane-Version", version).status, name)
		change()
		assert.Equal(t, http.StatusOK, s.get(timeline, "Onceplane-Version", version).status, name)
	}
}

func TestEachListPagesThroughEverythingNewestFirst(t *testing.T) {
	s := start(t, onceplane.Config{})
	var want []string
	for n := range 120 {
		s.createVolume(n)
		want = append(want, strconv.Itoa(119-n))
	}
	walk := func(path, pattern string) (all []string) {
		for next := []string{"/console/default/" + path}; next != nil; {
			a := s.get(next[0])
			all = append(all, a.find(pattern)...)
			next = a.find(`href="([^"]+)" rel="next"`)
		}
		return all
	}
	assert.Equal(t, want[:5], walk("state", `<bdi>volume-(\d+)`))
	assert.Equal(t, want, walk("state?type=volume&status=available", `<bdi>volume-(\d+)`))
	assert.Equal(t, []string{"7"}, walk("state?name=volume-7", `<bdi>volume-(\d+)`))
	assert.Equal(t, want, walk("keys", `<code>key-(\d+)`))
	assert.Equal(t, []string{"7"}, walk("keys?key=key-7", `<code>key-(\d+)`))
	assert.Equal(t, want, walk("timeline", `<code title="key-(\d+)`))
	assert.Equal(t, walk("state?type=volume", `resource\?id=([\w-]+)`), walk("operations", `resource\?id=([\w-]+)`))
}

func TestSandboxesAreMadeAndDeleted(t *testing.T) {
	s := start(t, onceplane.Config{})
	home := s.post("/console/sandboxes", "").header.Get("Location")
	id := strings.TrimPrefix(home, "/?sandbox=")
	assert.Contains(t, s.get(home).body, "export ONCEPLANE_SANDBOX="+id)
	assert.Equal(t, "/", s.post("/console/"+id+"/controls", "do=delete").header.Get("Location"))
	assert.Equal(t, http.StatusNotFound, s.get(home).status)
}
