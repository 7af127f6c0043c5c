package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Spec returns the path of a published OpenAPI document in the folder that ONCEPLANE_TEST_SPECS names. Without that
// folder it skips the test, in CI too, since the documents are not ours to keep. For a .tar.gz it returns the one
// document at the top of the archive's folder.
func Spec(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("ONCEPLANE_TEST_SPECS")
	if dir == "" {
		t.Skip("set ONCEPLANE_TEST_SPECS to a folder with " + name + "; docs/figures.md says where it is published")
	}
	file, err := filepath.Abs(filepath.Join(dir, name))
	require.NoError(t, err)
	if !strings.HasSuffix(name, ".tar.gz") {
		return file
	}
	unpacked := t.TempDir()
	out, err := exec.CommandContext(t.Context(), Program(t, "tar"), "-xzf", file, "-C", unpacked).CombinedOutput()
	require.NoError(t, err, "%s", out)
	found, err := filepath.Glob(filepath.Join(unpacked, "*", "*.yaml"))
	require.NoError(t, err)
	require.Len(t, found, 1)
	return found[0]
}
