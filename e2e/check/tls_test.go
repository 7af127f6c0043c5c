package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

func TestUnmodifiedClientsConnectOverTLS(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]func(*testing.T) []string{
		"Go":     func(*testing.T) []string { return client("careful") },
		"Python": func(t *testing.T) []string { return []string{testenv.Program(t, "python3"), "testdata/create.py"} },
		"curl": func(t *testing.T) []string {
			testenv.Program(t, "curl")
			return []string{testenv.Program(t, "sh"), "testdata/curl.sh", "outside"}
		},
		"Node": func(t *testing.T) []string {
			return []string{testenv.Node(t, "testdata/node"), "testdata/node/ky.js", "outside"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := check(t, command(t), "--tls", "--fault=error_after")
			assert.Equal(t, map[string]string{"recovered": "error_after"}, got.outcomes(), got.Stdout)
		})
	}
}

func TestTheAuthorityHasNoKeyOnDiskAndIsRemoved(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := rig.Command(t.Context(), "check", "--tls", "--", testenv.Program(t, "sh"), "-c",
		`echo "$ONCEPLANE_URL"; find "$TMPDIR" -type f -exec grep -h BEGIN {} + | sort -u`)
	cmd.Env = append(cmd.Env, "TMPDIR="+dir)
	output, _ := cmd.Output() // the command makes no request, so the report shows what it printed
	assert.Regexp(t, `\| https://127.0.0.1:\d+\s+\| -----BEGIN CERTIFICATE-----\n`, string(output))
	assert.Equal(t, 1, strings.Count(string(output), "BEGIN"))

	left, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}
