//go:build linux

package install_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/onceplane/onceplane/e2e/internal/rig"
)

// TestRelease builds this system's release once, and tries each thing that is made of it.
func TestRelease(t *testing.T) {
	repo := repository(t)
	sh(t, repo, "git tag v0.1.0; deploy/release linux/"+runtime.GOARCH)
	dist := filepath.Join(repo, "dist")
	sh(t, dist, "sha256sum -c checksums.txt; tar -xf *.tar.gz")
	unpacked := filepath.Join(dist, "onceplane_v0.1.0_linux_"+runtime.GOARCH)

	t.Run("the archive holds a working binary", func(t *testing.T) { tryArchive(t, unpacked) })
	t.Run("the binary works with the container's settings", func(t *testing.T) { tryAsContainer(t, unpacked) })
	t.Run("the npm packages work with no Go", func(t *testing.T) { tryNPM(t, filepath.Join(dist, "npm")) })
}

func tryArchive(t *testing.T, dir string) {
	assert.Equal(t, "onceplane v0.1.0", sh(t, dir, "./onceplane version"))
	assert.FileExists(t, filepath.Join(dir, "README.md"))
	assert.Zero(t, serve(t, filepath.Join(dir, "onceplane")).Client().Count("/volume/volumes"))
	tryEachJob(t, filepath.Join(dir, "onceplane"))
}

// The image has nothing but the static binary and /data. As root, this test has no more either.
func tryAsContainer(t *testing.T, image string) {
	if os.Geteuid() != 0 {
		t.Skip("only root can take the container's user and root folder")
	}
	setting := func(file, pattern string) string {
		text, err := os.ReadFile("../../" + file)
		require.NoError(t, err)
		found := regexp.MustCompile(pattern).FindStringSubmatch(string(text))
		require.NotNil(t, found, "%s has no %s", file, pattern)
		return found[1]
	}
	host := setting("Dockerfile", `ENV ONCEPLANE_ADDR=(.+):8470`)
	file := setting("compose.yaml", `ONCEPLANE_DB: (.+)`)
	probe := setting("Dockerfile", `(?s)USER 65532:65532.*HEALTHCHECK .* CMD \["onceplane", "(\w+)"\]`)
	sh(t, image, "chmod 755 . onceplane; install -d -o 65532 -g 65532 data")
	inside := func(port string, args ...string) *exec.Cmd {
		return &exec.Cmd{
			Path: "/onceplane", Args: append([]string{"onceplane"}, args...), Dir: "/",
			Env:         []string{"ONCEPLANE_ADDR=" + host + ":" + port, "ONCEPLANE_DB=" + file, "ONCEPLANE_API_TOKEN=pc_local", "ONCEPLANE_ADMIN_TOKEN=mine"},
			SysProcAttr: &syscall.SysProcAttr{Chroot: image, Credential: &syscall.Credential{Uid: 65532, Gid: 65532}},
		}
	}

	server := rig.Start(t, inside("0"))

	listening, err := url.Parse(server.URL)
	require.NoError(t, err)
	output, err := inside(listening.Port(), probe).CombinedOutput()
	require.NoError(t, err, "%s", output)
	rig.NewClient(t, "http://127.0.0.1:"+listening.Port(), "demo", "pc_local").Create("/volume/volumes", `{"name": "data", "size_gb": 1}`)
	assert.Zero(t, server.Stop(syscall.SIGTERM))
	assert.Error(t, inside(listening.Port(), probe).Run())
	assert.FileExists(t, filepath.Join(image, file))
}
