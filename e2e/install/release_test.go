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

// released builds this system's archive, checks its checksum, and returns the folder that it unpacks to.
func released(t *testing.T) string {
	dist := filepath.Join(repository(t), "dist")
	sh(t, filepath.Dir(dist), "git tag v0.1.0; deploy/release linux/"+runtime.GOARCH+"; cd dist; sha256sum -c checksums.txt; tar -xf *.tar.gz")
	return filepath.Join(dist, "onceplane_v0.1.0_linux_"+runtime.GOARCH)
}

func TestReleaseArchiveHoldsAWorkingBinary(t *testing.T) {
	dir := released(t)

	assert.Equal(t, "onceplane v0.1.0", sh(t, dir, "./onceplane version"))
	assert.FileExists(t, filepath.Join(dir, "README.md"))
	assert.Zero(t, serve(t, filepath.Join(dir, "onceplane")).Client().Count("/volume/volumes"))
	tryEachJob(t, filepath.Join(dir, "onceplane"))
}

// The image has nothing but the static binary and /data. As root, this test has no more either.
func TestBinaryWorksWithTheContainersSettings(t *testing.T) {
	image := released(t)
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
	host, file := setting("Dockerfile", `ENV ONCEPLANE_ADDR=(.+):8470`), setting("compose.yaml", `ONCEPLANE_DB: (.+)`)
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
