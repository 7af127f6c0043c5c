package testenv

import (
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
