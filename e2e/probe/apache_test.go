//go:build unix

package probe_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

const apacheConfig = `
ServerName localhost
ServerRoot %[1]s
Listen %[2]s
PidFile pid
ErrorLog errors
LoadModule mpm_event_module %[3]s/mod_mpm_event.so
LoadModule authz_core_module %[3]s/mod_authz_core.so
LoadModule dav_module %[3]s/mod_dav.so
LoadModule dav_fs_module %[3]s/mod_dav_fs.so
User nobody
DocumentRoot %[1]s
DavLockDB %[1]s/files/locks
<Directory %[1]s/files>
  Dav On
</Directory>
`

// startApache runs Debian's build with mod_dav on loopback, and returns its URL.
func startApache(t *testing.T) string {
	apache := testenv.Program(t, "/usr/sbin/apache2")
	root, err := os.MkdirTemp("", "dav") //nolint:usetesting // t.TempDir is closed to the user that root's Apache becomes
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	require.NoError(t, os.Mkdir(filepath.Join(root, "files"), 0o700))
	require.NoError(t, os.Chmod(root, 0o755))
	require.NoError(t, os.Chmod(filepath.Join(root, "files"), 0o777))

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	addr := listener.Addr().String()
	require.NoError(t, listener.Close())
	config := filepath.Join(root, "config")
	rig.WriteFile(t, config, fmt.Sprintf(apacheConfig, root, addr, "/usr/lib/apache2/modules"))

	cmd := exec.CommandContext(t.Context(), apache, "-f", config, "-DFOREGROUND")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // it signals its whole group when it stops
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stderr = t.Output()
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	require.Eventually(t, func() bool {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr)
		return err == nil && connection.Close() == nil
	}, time.Minute, 20*time.Millisecond)
	return "http://" + addr
}

// The manual's results are what this test expects. ONCEPLANE_TEST_TIMES has it count how often each race is found.
func TestPublishedApacheHasBothRaces(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	upstream := startApache(t)
	var flags []string
	if times(1) == 1 {
		flags = []string{"--rounds=60"} // so that one probe is enough, on a machine with few cores too
	}
	found := map[string]int{}
	for range times(1) {
		got := probe(t, upstream, createAndEdit, flags...)

		require.Contains(t, got.with("held"), "stale-tag", got.Stdout)
		for _, experiment := range got.with("broken") {
			found[experiment]++
		}
		t.Logf("\n%s", got.Stdout)
	}
	t.Logf("of %d probes: %v", times(1), found)
	assert.GreaterOrEqual(t, 10*found["tag-race"], 9*times(1))
	assert.GreaterOrEqual(t, 10*found["create-race"], 9*times(1))
}
