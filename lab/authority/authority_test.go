package authority_test

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/onceplane/onceplane/lab/authority"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestTrustIsAddedAndNoKeyIsWritten(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	root := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("the user's")}))
	users := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(users, []byte(key+root), 0o600))
	t.Setenv("SSL_CERT_FILE", users)
	t.Setenv("NODE_EXTRA_CA_CERTS", "")
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)

	a, err := authority.New()
	require.NoError(t, err)
	_, err = a.Issue("shop.test")
	require.NoError(t, err)

	env := a.TrustEnv()
	own := read(t, env["ONCEPLANE_CA_FILE"])
	assert.Equal(t, own+root, read(t, env["SSL_CERT_FILE"]))
	assert.Equal(t, own, read(t, env["NODE_EXTRA_CA_CERTS"]))
	trusted, err := pkcs12.DecodeTrustStore([]byte(read(t, a.JavaTrustStore())), "") // it refuses a key
	require.NoError(t, err)
	assert.Len(t, trusted, 2)
	files, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	require.Len(t, files, len(env)+1)
	for _, file := range files {
		assert.NotContains(t, read(t, file), " KEY-----")
	}
	require.NoError(t, a.Close())
	assert.NoDirExists(t, filepath.Dir(files[0]))
}

func TestTheSystemsRootsAreKept(t *testing.T) {
	system, err := os.ReadFile("/etc/ssl/certs/ca-certificates.crt")
	if err != nil {
		t.Skip("this system keeps its roots elsewhere")
	}
	first, _ := pem.Decode(system)
	t.Setenv("CURL_CA_BUNDLE", "")

	a, err := authority.New()
	require.NoError(t, err)
	defer a.Close()

	assert.Contains(t, read(t, a.TrustEnv()["CURL_CA_BUNDLE"]), string(pem.EncodeToMemory(first)))
}
