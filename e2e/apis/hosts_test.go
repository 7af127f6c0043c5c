package apis_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

var atHosts = []string{"pay: {MOCK, hosts: api.pay.test}", "mail: {UPSTREAM, hosts: ['*.mail.test']}"}

func TestFaultsActInATunnelAsOnAPort(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	config := configWith(t, atHosts...)
	outcomesAt := func(pay, mail, version string) []string {
		result, got := check(t, config, `
			retry post `+pay+`/orders -H "Idempotency-Key: $(fresh)" `+version+`
			retry post `+mail+`/orders `+version,
			"--fault", "drop_before,drop_after,truncate,error_after,reject,error_during,bad_gateway")
		require.Equal(t, 1, result.Exit, result.Stdout)
		return got.outcomes()
	}

	onPorts := outcomesAt("$ONCEPLANE_API_URL_PAY", "$ONCEPLANE_API_URL_MAIL", "")

	assert.Equal(t, onPorts, outcomesAt("https://api.pay.test", "https://api.mail.test", "--http1.1"))
	assert.Equal(t, onPorts, outcomesAt("https://api.pay.test", "https://api.mail.test", "--http2"))
	assert.Equal(t, onPorts, outcomesAt("http://api.pay.test", "http://api.mail.test", ""))
}

func TestAnAPIWithNoRequestStopsTheCheckAfterOneRun(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"check", "probe"} {
		count := filepath.Join(t.TempDir(), "count")

		result := run(t, method, configWith(t, atHosts...), `echo run >>`+count+`; post https://api.mail.test/orders`)

		assert.Equal(t, 2, result.Exit)
		assert.Contains(t, result.Stdout, "No request reached pay.")
		assert.Regexp(t, `(?s)api\.pay\.test.*HTTPS_PROXY.*Node.*Java.*optional`, result.Stdout)
		ran := rig.ReadFile(t, count)
		assert.Equal(t, "run\n", ran)
	}
}

func TestAnOptionalAPIMayGetNoRequest(t *testing.T) {
	t.Parallel()
	result, _ := check(t, configWith(t, "pay: {MOCK, hosts: api.pay.test, optional: true}", atHosts[1]),
		`retry post https://api.mail.test/orders -H "Idempotency-Key: $(fresh)"`, "--fault=drop_after")

	assert.Equal(t, 0, result.Exit, result.Stdout)
}

func TestAnAPIThatIsCalledOnlyAtItsPortGetsANote(t *testing.T) {
	t.Parallel()
	const order = `/orders -H "Idempotency-Key: $(fresh)"`
	config := configWith(t, atHosts[0])

	atPort, _ := check(t, config, "retry post $ONCEPLANE_API_URL"+order, "--fault=drop_after")
	atHost, _ := check(t, config, "retry post https://api.pay.test"+order, "--fault=drop_after")

	assert.Equal(t, 0, atPort.Exit)
	assert.Contains(t, atPort.Stdout, "Requests came to ONCEPLANE_API_URL_PAY, but none")
	assert.NotContains(t, atHost.Stdout, "Requests came to")
}

func TestAClientThatRejectsTheCertificateIsToldSo(t *testing.T) {
	t.Parallel()
	pin := "sha256//" + strings.Repeat("A", 43) + "="

	result := run(t, "check", configWith(t, atHosts[0]), "post https://api.pay.test/orders --pinnedpubkey "+pin)

	assert.Equal(t, 2, result.Exit)
	assert.Contains(t, result.Stdout, "$ONCEPLANE_CA_FILE")
}

func TestOtherHostsAreRefusedAndListed(t *testing.T) {
	t.Parallel()
	html := filepath.Join(t.TempDir(), "report.html")
	junit := filepath.Join(t.TempDir(), "report.xml")
	result, got := check(t, configWith(t, atHosts[0]), `
		if post https://Telemetry.Pay.test/events || post http://errors.test/; then exit 1; fi
		retry post https://api.pay.test/orders -H "Idempotency-Key: $(fresh)"`, "--fault=drop_after", "--html", html, "--junit", junit)

	assert.Equal(t, 0, result.Exit, result.Stdout)
	assert.Equal(t, []string{"telemetry.pay.test", "errors.test"}, got.RefusedHosts)
	for _, text := range []string{result.Stdout, rig.ReadFile(t, html), rig.ReadFile(t, junit)} {
		assert.Regexp(t, `telemetry\.pay\.test,\s+errors\.test`, text)
	}
}

func TestTheVariablesAddToWhatTheUserHasSet(t *testing.T) {
	t.Parallel()
	trusted := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer trusted.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: trusted.Certificate().Raw}), 0o600))
	cmd := rig.Command(t.Context(), append([]string{
		"check", "--config", configWith(t, atHosts[0]), "--fault=drop_after", "--env=NO_PROXY=db.test,.pay.test", "--",
	}, script(t, `
		env | grep -i -e no_proxy -e java_tool
		test "$NO_PROXY" = localhost,127.0.0.1,::1,db.test,queue.test
		test "$no_proxy" = "$NO_PROXY"
		test "${JAVA_TOOL_OPTIONS%% *}" = -Xmx1g
		curl -fsS `+trusted.URL+`
		retry post https://api.pay.test/orders -H "Idempotency-Key: $(fresh)"`)...)...)
	cmd.Env = append(cmd.Env, "no_proxy=queue.test,*", "JAVA_TOOL_OPTIONS=-Xmx1g", "CURL_CA_BUNDLE="+roots)

	output, err := cmd.CombinedOutput()

	assert.NoError(t, err, string(output))
}

func TestTheProbeWorksThroughAFixedHost(t *testing.T) {
	t.Parallel()
	result := run(t, "probe", configWith(t, atHosts[1]), `post https://api.mail.test/orders -H "Idempotency-Key: $(fresh)"`,
		"--experiment", "replay,race")

	assert.Equal(t, 0, result.Exit, result.Stdout+result.Stderr)
	assert.Contains(t, result.Stdout, "2 held")
}

// clientOf does what a client's runtime would with a sandbox's variables.
func clientOf(t *testing.T, env map[string]string) *http.Client {
	proxy, err := url.Parse(env["https_proxy"])
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM([]byte(rig.ReadFile(t, env["SSL_CERT_FILE"]))))
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	return &http.Client{Transport: transport}
}

func TestLinksKeepTheFixedHost(t *testing.T) {
	t.Parallel()
	client := clientOf(t, envOf(t, rig.Serve(t, "--config", configWith(t, atHosts...))))
	for _, origin := range []string{
		"https://api.pay.test", "http://api.pay.test:8080", "https://api.mail.test", "https://eu.mail.test:8443",
	} {
		made, body := send(t, client, "POST", origin+"/orders", `{"item": "tea"}`, "User-Agent", "azsdk-java")

		assert.Regexp(t, "^"+origin+"/orders/[^/]+$", made.Header.Get("Location"))
		assert.NotContains(t, body, "127.0.0.1")
	}
}

func TestEachSandboxOfAServerHasItsOwnProxy(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--config", configWith(t, atHosts...))
	one := server.Sandbox("")
	other := server.Sandbox("")

	send(t, clientOf(t, one.Env), "POST", "https://api.pay.test/orders", "{}")

	require.Len(t, one.Journal(), 1)
	assert.Equal(t, "pay", one.Journal()[0].API)
	assert.Empty(t, other.Journal())
	for _, format := range []string{"shell", "dotenv"} {
		printed := rig.Run(t, "env", "--url", server.URL, "--sandbox", other.ID, "--format", format)
		assert.Contains(t, printed.Stdout, "https_proxy="+other.Env["HTTPS_PROXY"]+"\n", printed.Stderr)
	}

	require.NoError(t, server.Cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(t, server.Cmd.Wait())
	assert.NoDirExists(t, filepath.Dir(one.Env["ONCEPLANE_CA_FILE"]))
}

func TestAHostThatCannotWorkIsRefused(t *testing.T) {
	t.Parallel()
	for want, apis := range map[string][]string{
		"line 2: apis.pay: --host takes a host name alone":                {"pay: {MOCK, hosts: 'https://api.pay.test/v1'}"},
		"line 3: apis.mail: --host \"API.pay.test\" is another API's too": {atHosts[0], "mail: {MOCK, hosts: API.pay.test}"},
	} {
		result := run(t, "check", configWith(t, apis...), "true")
		assert.Equal(t, 2, result.Exit)
		assert.Contains(t, result.Stderr, want)
	}
	assert.Contains(t, rig.Run(t, "check", "--host=api.pay.test", "--", "true").Stderr, "--host needs --upstream or --spec")
}
