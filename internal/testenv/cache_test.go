package testenv_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/internal/testenv"
)

func goCommand(t *testing.T, args ...string) string {
	testenv.NeverCache()
	output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// NeverCache relies on how the go command works today, so this test watches each new Go.
func TestNeverCacheMakesTheSecondRunRunAgain(t *testing.T) {
	testenv.Slow(t)
	t.Setenv("GOFLAGS", "") // a flag such as -count would turn the cache off
	for test, cached := range map[string]bool{"TestPlain": true, "TestNeverCached": false} {
		goCommand(t, "test", "-run", test, "./testdata/child")
		second := goCommand(t, "test", "-run", test, "./testdata/child")
		assert.Equal(t, cached, strings.Contains(second, "(cached)"), "%s: %s", test, second)
	}
}

func TestNoSuiteThatStartsAProcessIsCached(t *testing.T) {
	startsProcess := regexp.MustCompile(`"os/exec"|/e2e/internal/rig"`)
	uncached := regexp.MustCompile(`rig\.Main\(|testenv\.(NeverCache|Program|Node)\(`)
	var suites []string
	for dir := range strings.Lines(goCommand(t, "list", "-find", "-f", "{{.Dir}}", "../../...")) {
		dir = strings.TrimSpace(dir)
		files, err := os.ReadDir(dir)
		require.NoError(t, err)
		var source []byte
		for _, file := range files {
			if strings.HasSuffix(file.Name(), "_test.go") {
				text, err := os.ReadFile(filepath.Join(dir, file.Name()))
				require.NoError(t, err)
				source = append(source, text...)
			}
		}
		if startsProcess.Match(source) {
			suites = append(suites, filepath.Base(dir))
			assert.True(t, uncached.Match(source), "the tests in %s start a process, so they must call testenv.NeverCache", dir)
		}
	}
	assert.Contains(t, suites, "e2e")
}
