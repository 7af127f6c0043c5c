//go:build linux

package install_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
	"github.com/onceplane/onceplane/internal/testenv"
)

// A project has installed the npm packages. Both of its commands run with no Go on PATH, and with npm offline.
type project struct {
	dir string
	// npx runs `npx onceplane`. launcher runs the package's own command, as a script of package.json does.
	npx, launcher string
}

func newProject(t *testing.T, packages string) *project {
	dir := t.TempDir()
	bin := t.TempDir()
	for _, name := range []string{"node", "npm", "npx", "sh", "bash", "curl"} {
		require.NoError(t, os.Symlink(testenv.Program(t, name), filepath.Join(bin, name)))
	}
	cache := t.TempDir()
	script := func(name, command string) string {
		text := fmt.Sprintf("#!/bin/sh\nexport PATH=%q npm_config_cache=%q\n", bin, cache) +
			"export npm_config_offline=true npm_config_update_notifier=false npm_config_audit=false\n" +
			"exec " + command + ` "$@"`
		path := filepath.Join(bin, name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
		return path
	}
	sh(t, dir, `echo '{}' >package.json; cp -r "$PACKAGES" vendor
		"$NPM" install --offline --save-optional ./vendor/onceplane-*.tgz; "$NPM" ci`,
		"PACKAGES="+packages, "NPM="+script("run-npm", "npm"))
	return &project{
		dir:      dir,
		npx:      script("run-npx", fmt.Sprintf("npx --prefix %q onceplane", dir)),
		launcher: script("run-launcher", fmt.Sprintf("%q", filepath.Join(dir, "node_modules/.bin/onceplane"))),
	}
}

func awaitClosedPort(t *testing.T, server *rig.Server) {
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
		if err == nil {
			conn.Close()
		}
		return err != nil
	}, time.Minute, 10*time.Millisecond, "the server still listens")
}

func tryNPM(t *testing.T, packages string) {
	p := newProject(t, packages)

	assert.Equal(t, "onceplane v0.1.0", sh(t, p.dir, `"$NPX" version`, "NPX="+p.npx))
	tryEachJob(t, p.npx)

	t.Run("SIGTERM to npx stops the server", func(t *testing.T) {
		server := serve(t, p.npx)
		assert.Zero(t, server.Client().Count("/volume/volumes"))
		server.Stop(syscall.SIGTERM)
		awaitClosedPort(t, server)
	})

	t.Run("one Ctrl-C lets a running request finish", func(t *testing.T) {
		server := serve(t, p.launcher)
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		responses := bufio.NewReader(conn)
		status := func(send string) int {
			_, err := fmt.Fprint(conn, send)
			require.NoError(t, err)
			response, err := http.ReadResponse(responses, nil)
			require.NoError(t, err)
			defer response.Body.Close()
			return response.StatusCode
		}
		const body = `{"name": "data", "size_gb": 1}`
		require.Equal(t, http.StatusContinue, status(fmt.Sprintf("POST /api/v1/scopes/demo/volume/volumes HTTP/1.1\r\n"+
			"Host: localhost\r\nAuthorization: Bearer pc_local\r\nIdempotency-Key: k\r\nContent-Type: application/json\r\n"+
			"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))))

		// The launcher is stopped for a moment, so that its copy of the signal cannot merge with the terminal's.
		pid := server.Cmd.Process.Pid
		require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
		require.NoError(t, syscall.Kill(-pid, syscall.SIGINT))
		awaitClosedPort(t, server)
		require.NoError(t, syscall.Kill(pid, syscall.SIGCONT))
		time.Sleep(200 * time.Millisecond) // for the copy to arrive; if it is later, the test only shows less

		assert.Equal(t, http.StatusAccepted, status(body))
		assert.NoError(t, server.Cmd.Wait())
	})
}

// TestNPMLauncher needs no compiler: the release of every system gets a shell for its binary.
func TestNPMLauncher(t *testing.T) {
	repo := repository(t)
	compiler := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(compiler, "go"), []byte(`#!/bin/sh
		while [ "$1" != -o ]; do shift; done
		printf '#!/bin/sh\nexec bash -c "$@"\n' >"$2"`), 0o700))
	sh(t, repo, "deploy/release", "PATH="+compiler+":"+os.Getenv("PATH"))
	packages := filepath.Join(repo, "dist", "npm")
	p := newProject(t, packages)
	run := func(script string) string { return sh(t, p.dir, script, "NPX="+p.npx, "LAUNCHER="+p.launcher) }
	system := "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

	t.Run("each system has a package, and only this one's is installed", func(t *testing.T) {
		assert.Equal(t, "darwin-arm64-\ndarwin-x64-\nlinux-arm64-\nlinux-x64-\nwin32-x64-",
			sh(t, packages, `ls | grep -oE '[a-z0-9]+-(arm64|x64)-'`))
		assert.Contains(t, sh(t, packages, "tar -tf onceplane-win32-*"), "package/onceplane.exe")
		assert.Equal(t, system, run("ls node_modules/@onceplane"))
		assert.NotRegexp(t, `hasInstallScript|https?:`, run("cat package-lock.json"))
	})

	t.Run("arguments, streams and the exit code pass through", func(t *testing.T) {
		output := run(`echo in | "$NPX" 'read -r line; echo "$line $0"; echo err >&2; exit 3' 'a "b" $c' 2>stderr || echo "exit $?"`)
		assert.Equal(t, "in a \"b\" $c\nexit 3", output)
		assert.Equal(t, "err", run("cat stderr"))
	})

	t.Run("signals reach the binary", func(t *testing.T) {
		for _, signal := range []string{"INT", "TERM", "HUP", "QUIT"} {
			script := `trap "exit 7" $0; kill -$0 $PPID; while ((SECONDS < 60)) && kill -0 $PPID; do :; done`
			assert.Equal(t, "7", run(`"$LAUNCHER" '`+script+`' `+signal+` || echo $?`), signal)
		}
	})

	t.Run("death by a signal passes through", func(t *testing.T) {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			err := exec.CommandContext(t.Context(), p.launcher, fmt.Sprintf("kill -%d $$", signal)).Run()
			assert.EqualError(t, err, "signal: "+signal.String())
		}
	})

	t.Run("a missing system package is named", func(t *testing.T) {
		output := run(`rm -r node_modules/@onceplane; "$LAUNCHER" true 2>&1 || echo "exit $?"`)
		assert.Regexp(t, `^onceplane: error: the package @onceplane/`+system+`, .* is not installed; .*\nexit 2$`, output)
	})
}
