package browser_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const adminToken = "pa_very_private"

func (b *tab) signIn() {
	b.t.Helper()
	b.paste("[name=token]", adminToken)
	b.follow(".sign-in button")
}

// cookie returns the session's.
func (b *tab) cookie() *network.Cookie {
	b.t.Helper()
	jar, err := chromedp.Call(b.ctx, network.GetCookies, network.GetCookiesParams{})
	require.NoError(b.t, err)
	require.Len(b.t, jar.Cookies, 1)
	return jar.Cookies[0]
}

// copyOfCookie sends it from outside the browser.
func (b *tab) copyOfCookie() rig.Option {
	b.t.Helper()
	cookie := b.cookie()
	return rig.Header("Cookie", cookie.Name+"="+cookie.Value)
}

func TestSigningInKeepsTheTokenOutOfAddressesLogsAndScripts(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--admin-token="+adminToken, "--log-level=debug")
	b := open(t, server.URL, "/console/default/keys")
	b.checkLayout("sign-in")
	b.fill("[name=token]", "wrong")
	b.follow(".sign-in button")
	b.shows(".problem", "not this server's admin token")
	b.signIn()
	b.shows("h1", "Idempotency keys")

	server.Client().Post(volumes, aVolume, rig.Key("k-1"))
	b.shows("tbody tr", "k-1")
	assert.NotContains(t, eval[string](b, "location.href + document.cookie + document.documentElement.outerHTML")+server.Log(), adminToken)
	b.back() // to the refusal, whose form must not be sent again
	b.shows("h1", "Idempotency keys")

	copied := b.copyOfCookie()
	assert.Equal(t, http.StatusOK, send(t, http.MethodGet, server.URL, "", copied))
	b.follow("#sign-out button")
	b.shows("h1", "Sign in")
	assert.Equal(t, http.StatusUnauthorized, send(t, http.MethodGet, server.URL, "", copied))
}

// tour signs in on the start page, makes a sandbox, and uses each page on it. It leaves the tab signed in.
func (b *tab) tour() {
	b.t.Helper()
	b.signIn()
	b.follow(`[action$="/sandboxes"] button`)
	name := b.texts("#sandbox b")[0]
	b.paste("[name=find]", name)
	b.shows("#sandboxes tbody th", name)
	pages := "/console/" + eval[string](b, `document.querySelector("#sandbox").title`)

	b.follow(`nav a[href$="/controls"]`)
	b.click("[value=fail_operation]")
	b.follow("[value=arm]")
	b.follow(`.bar a[href*="/docs"]`)
	b.follow(`nav a[href*="api=azure"]`)
	b.try("sendEmail")
	for _, outcome := range []string{"executed", "replayed", "", "executed"} {
		if outcome == "" {
			b.click(".new-key")
			continue
		}
		b.click(".execute")
		b.shows(".outcome .mark", outcome)
	}
	b.follow(".bar .end a:last-child")
	b.shows(attempts, "executed", "its operation failed", "replayed")

	b.visit(pages + "/state")
	b.shows("tbody tr", "email send", "Succeeded", "Failed")
	b.visit(pages + "/operations?status=failed")
	b.shows("tbody tr", "sendEmail ✕ failed")
	b.visit(pages + "/outbox")
	b.shows(".message summary", "Your order")
	b.visit(pages + "/keys")
	key := b.texts("tbody th")[0]
	b.paste("[name=key]", eval[string](b, `document.querySelector("tbody th").innerText.toUpperCase()`))
	b.shows("tbody th", key)

	b.visit(pages + "/controls")
	b.follow(`button[value="86400"]`)
	b.shows("#clock", "moved 24 h ahead")
	b.click("#reset summary")
	b.follow("[value=reset]")
	b.visit(pages + "/keys")
	b.shows(".empty", "No key is listed")
}

func TestTheConsoleWorksOnPostgreSQLAndSignsOutOfEveryReplica(t *testing.T) {
	t.Parallel()
	browser(t) // which may skip, and so spare the database's start
	flags := []string{"--db=" + testenv.Postgres(t), "--admin-token=" + adminToken}
	server := rig.Serve(t, flags...)
	replica := rig.Serve(t, append(flags, "--public-url="+server.URL)...)
	b := open(t, server.URL, "/")
	b.tour()
	b.follow(".brand")
	b.shows("#server", "State is kept in PostgreSQL")

	copied := b.copyOfCookie()
	assert.Equal(t, http.StatusOK, send(t, http.MethodGet, replica.URL, "", copied))
	b.follow("#sign-out button")
	assert.Equal(t, http.StatusUnauthorized, send(t, http.MethodGet, replica.URL, "", copied))
}

func TestTheConsoleWorksOverTLS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(http.NotFoundHandler()) // for its certificate
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	server := rig.Serve(t, "--tls-cert", file, "--tls-key", file, "--admin-token="+adminToken)
	b := newTab(t, server.URL)
	_, err = chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	require.NoError(t, err)
	b.visit("/")
	b.tour()
	b.follow(".brand")
	b.shows("h1", "Running at https://127.0.0.1")
	assert.True(t, b.cookie().Secure)
}

func TestTheConsoleWorksBehindAProxyThatAddsAPath(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewUnstartedServer(nil)
	public := "http://" + proxy.Listener.Addr().String() + "/lab"
	server, err := url.Parse(rig.Serve(t, "--public-url="+public, "--admin-token="+adminToken).URL)
	require.NoError(t, err)
	proxy.Config.Handler = http.StripPrefix("/lab", httputil.NewSingleHostReverseProxy(server))
	proxy.Start()
	t.Cleanup(proxy.Close)
	open(t, public, "/").tour()
}

func TestAPersonGetsAPageAndNeverRawJSON(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--admin-token="+adminToken)
	b := open(t, server.URL, "/console/default/controls")
	b.signIn()
	b.click("#live") // or the page would notice first
	send(t, http.MethodPost, server.URL+"/console/sign-out", "", b.copyOfCookie())
	b.follow("#copy button")
	b.signIn()
	b.shows("#arm h2", "Arm a fault")

	for path, want := range map[string]string{
		"/docs?sandbox=gone":       `There is no sandbox "gone"`,
		"/docs?api=gone":           `There is no API named "gone"`,
		"/console/default/nothing": "There is no route",
		"/console/default/copy":    "This path takes POST",
	} {
		b.visit(path)
		b.shows(".problem", want)
	}
	b.checkLayout("failure")
}
