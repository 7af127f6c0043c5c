package e2e_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

func requireRefusal(t *testing.T, says string, flags ...string) {
	t.Helper()
	result := rig.Run(t, append([]string{"serve"}, rig.WithDefaults(flags, "--addr=127.0.0.1:0")...)...)
	require.NotZero(t, result.Exit, flags)
	assert.Contains(t, result.Stderr, says, flags)
	assert.NotContains(t, result.Stdout, "listening")
}

func TestTakenPortIsRefusedBeforeTheDatabaseIsMade(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "cloud.db")

	requireRefusal(t, "address already in use", "--addr", strings.TrimPrefix(rig.Serve(t).URL, "http://"), "--db", file)

	assert.NoFileExists(t, file)
}

func TestUnwritableDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()

	requireRefusal(t, "no such file or directory", "--db", filepath.Join(dir, "missing", "cloud.db"))
	requireRefusal(t, "is a directory", "--db", dir)
	if os.Geteuid() != 0 { // root may write anything
		file := filepath.Join(dir, "read-only.db")
		require.NoError(t, os.WriteFile(file, nil, 0o400))
		requireRefusal(t, "permission denied", "--db", file)
	}
}

func TestForeignDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	ours := filepath.Join(t.TempDir(), "ours.db")
	rig.Serve(t, "--db", ours).Stop(os.Interrupt)
	another, err := os.ReadFile(ours)
	require.NoError(t, err)
	copy(another[68:72], make([]byte, 4)) // the header's application id, which most programs leave at 0

	for _, content := range [][]byte{another, bytes.Repeat([]byte("my notes\n"), 100), []byte("x")} {
		dir := t.TempDir()
		file := filepath.Join(dir, "other.db")
		require.NoError(t, os.WriteFile(file, content, 0o600))

		requireRefusal(t, "not an Onceplane database", "--db", file)

		after, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(content, after))
		beside, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, beside, 1)
	}
}

func TestBadFlagsAreRefusedByName(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{
		"--addr=8470", "--operation-delay=-1s", "--operation-delay=soon", "--log-level=loud", "--log-format=xml",
		"--public-url=cloud.example", "--cors-origin=app.example", "--webhook-allow=http://localhost:9000",
		"--max-memory=lots", "--tls-cert=missing.pem", "--api-token=two words",
	} {
		name, _, _ := strings.Cut(flag, "=")
		requireRefusal(t, name, flag)
	}
	requireRefusal(t, "only SQLite and PostgreSQL are supported", "--db=mysql://user@127.0.0.1/cloud")
}
