package testenv

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// installing keeps parallel tests from running npm in one folder.
var installing sync.Mutex

// Node returns the path of node, once dir has the packages of its package-lock.json. It runs `npm ci`
// unless it has done so for this very lockfile. The test is [Slow], since an SDK takes long to install and to load.
func Node(t testing.TB, dir string) string {
	t.Helper()
	Slow(t)
	node := Program(t, "node")
	installing.Lock()
	defer installing.Unlock()

	lockfile, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	require.NoError(t, err)
	sum := sha256.Sum256(lockfile)
	stamp := filepath.Join(dir, "node_modules", ".installed-"+hex.EncodeToString(sum[:8]))
	if _, err := os.Stat(stamp); err == nil {
		return node
	}
	install := exec.CommandContext(t.Context(), Program(t, "npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = dir
	if output, err := install.CombinedOutput(); err != nil {
		Missing(t, "npm ci failed in "+dir+": "+string(output))
	}
	require.NoError(t, os.WriteFile(stamp, nil, 0o600))
	return node
}

// Node24 returns the path of Node 24, the first that can use HTTPS_PROXY. That is the program that
// ONCEPLANE_TEST_NODE24 names, or else the one that .ci/run installs.
func Node24(t testing.TB) string {
	t.Helper()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return Program(t, cmp.Or(os.Getenv("ONCEPLANE_TEST_NODE24"), filepath.Join(cache, "onceplane", "node24", "bin", "node")))
}
