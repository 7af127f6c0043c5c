package e2e_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane"
	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// outside is a client for what the cloud API's spec does not describe.
func outside(t *testing.T, server *rig.Server) *rig.Client {
	return &rig.Client{T: t, Base: server.URL, HTTP: http.DefaultClient}
}

func TestGreetingsCurlSentTwiceMakesOneVolume(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	server := rig.Serve(t)
	_, arguments, _ := strings.Cut(server.Greeting, "curl ")
	command := "curl " + arguments

	output, err := exec.CommandContext(t.Context(), testenv.Program(t, "sh"), "-c", command+command).Output()

	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(output), `"createVolume"`))
	assert.Equal(t, 1, server.Client().Count(volumes))
}

func TestBareCommandServesByItsVariablesAndDrainsOnASignal(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		cmd := rig.Command(t.Context())
		cmd.Env = append(cmd.Env, "ONCEPLANE_ADDR=127.0.0.1:0", "ONCEPLANE_API_TOKEN=my_own_secret", "ONCEPLANE_LOG_FORMAT=json")
		server := rig.Start(t, cmd)
		server.Client().Get(volumes).Is(http.StatusUnauthorized)
		rig.NewClient(t, server.URL, "demo", "my_own_secret").Create(volumes, aVolume)

		assert.Zero(t, server.Stop(signal))

		lines := strings.Split(strings.TrimSpace(server.Log()), "\n")
		require.Len(t, lines, 2)
		type line struct {
			Operation, Outcome string
			Status             int
		}
		var last line
		require.NoError(t, json.Unmarshal([]byte(lines[1]), &last))
		assert.Equal(t, line{"createVolume", "executed", http.StatusAccepted}, last)
		assert.NotContains(t, server.Log()+server.Greeting, "my_own_secret")
	}
}

func TestSpecAndHealthNeedNoToken(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	c := outside(t, server)

	c.Get("/_onceplane/health").Is(http.StatusOK)
	c.Get("/docs").Is(http.StatusOK)
	assert.Equal(t, onceplane.Spec(), string(c.Get("/openapi.yaml").Body))
	assert.Equal(t, onceplane.Spec(), rig.Run(t, "spec").Stdout)
	assert.Equal(t, rig.Cloud().Spec.Paths.Len(), rig.MustLoad(c.Get("/openapi.json").Body).Spec.Paths.Len())
	assert.Regexp(t, `^onceplane \S+\n$`, rig.Run(t, "version").Stdout)
	assert.Equal(t, rig.Result{Stdout: "ok\n"}, rig.Run(t, "health", "--url", server.URL))

	server.Stop(os.Interrupt)
	assert.Equal(t, 1, rig.Run(t, "health", "--url", server.URL).Exit)
}

func TestHealthPrefersItsFlagsToAClientsVariable(t *testing.T) {
	t.Parallel()
	up, down := rig.Serve(t), rig.Serve(t)
	down.Stop(os.Interrupt)
	health := func(variable string, flags ...string) error {
		cmd := rig.Command(t.Context(), append([]string{"health"}, flags...)...)
		cmd.Env = append(cmd.Env, "ONCEPLANE_URL="+variable)
		return cmd.Run()
	}

	assert.NoError(t, health(up.URL))
	assert.NoError(t, health(down.URL, "--url", up.URL))
	assert.NoError(t, health(down.URL, "--addr", strings.TrimPrefix(up.URL, "http://")))
}

func TestLocalServerRefusesAForeignHost(t *testing.T) {
	t.Parallel()
	c := rig.Serve(t).Client()
	for host, status := range map[string]int{
		"localhost:1": 200, "[::1]:8470": 200, "app.localhost": 200, "127.0.0.2": 200,
		"evil.example": 403, "localhost.evil.example": 403, "127.0.0.1.evil.example": 403,
	} {
		c.Get(volumes, func(r *http.Request) { r.Host = host }).Is(status)
	}
}

func TestExposedServerHasNoWellKnownToken(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "cloud.db")
	rig.Serve(t, "--db", file).Stop(os.Interrupt)

	server := rig.Serve(t, "--db", file, "--public-url", "https://cloud.example/")

	server.Client().Get(volumes).Is(http.StatusUnauthorized)
	assert.Regexp(t, `admin +\S{20,}`, server.Greeting)
	c := rig.NewClient(t, server.URL, "demo", regexp.MustCompile(`token +(\S+)`).FindStringSubmatch(server.Greeting)[1])
	op := c.Post(volumes, aVolume, rig.NewKey(), func(r *http.Request) { r.Host = "cloud.example" }).Operation()
	assert.Equal(t, "https://cloud.example/api/v1/scopes/demo/operations/"+op.ID, op.URL)
}

func TestBrowsersMayCallFromTheAllowedOrigins(t *testing.T) {
	t.Parallel()
	local, listed := rig.Serve(t).Client(), rig.Serve(t, "--cors-origin", "https://app.example").Client()
	preflight := func(c *rig.Client, origin string) string {
		return c.Do(http.MethodOptions, volumes, "", rig.Header("Authorization"), rig.Header("Origin", origin),
			rig.Header("Access-Control-Request-Method", "PATCH"),
			rig.Header("Access-Control-Request-Headers", "authorization,content-type,idempotency-key,if-match"),
		).Header.Get("Access-Control-Allow-Origin")
	}

	assert.Equal(t, "http://localhost:5173", preflight(local, "http://localhost:5173"))
	assert.Empty(t, preflight(local, "https://app.example"))
	assert.Equal(t, "https://app.example", preflight(listed, "https://app.example"))
	assert.Empty(t, preflight(listed, "http://localhost:5173"))
	exposed := local.Post(volumes, aVolume, rig.NewKey(), rig.Header("Origin", "http://localhost")).Header.Get("Access-Control-Expose-Headers")
	assert.Subset(t, strings.Split(exposed, ", "), []string{"Etag", "Location", "Retry-After", "X-Request-Id"})
}

func TestServesHTTPS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(http.NotFoundHandler()) // for its certificate, and a client that trusts it
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	server := rig.Serve(t, "--tls-cert", file, "--tls-key", file)

	c := server.Client()
	c.HTTP.Transport = rig.Cloud().Checking(t, donor.Client().Transport)
	assert.Regexp(t, "^https://", c.Post(volumes, aVolume, rig.NewKey()).Operation().URL)
	assert.Zero(t, rig.Run(t, "health", "--addr", strings.TrimPrefix(server.URL, "https://"), "--tls-cert", file).Exit)
}
